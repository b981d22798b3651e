#include "schedule/schedule.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "schedule/blocks.hpp"
#include "schedule/passes.hpp"
#include "support/project.hpp"

namespace quarkloom::schedule::schedule_tests {
namespace {
using namespace support;
using tensor::Scope;

/// Each node is made once, after its operands, in a batch of one shape that fits its bound.
void expect_sound(Schedule const& schedule, std::size_t batch_bytes) {
  auto const& dag = schedule.dag;
  std::vector<bool> made;
  for (auto const& node : dag.nodes) made.push_back(node.is_input());
  std::size_t traces = 0;
  for (Scope const scope : scopes) {
    for (auto const& batch : schedule.batches(scope)) {
      std::size_t bytes = 0;
      for (auto const& use : batch.results) bytes += schedule.units[use.unit].bytes;
      for (auto const& use : batch.operands) {
        bytes += schedule.units[use.unit].bytes;
        EXPECT_TRUE(made[schedule.units[use.unit].node]);
      }
      EXPECT_LE(bytes, batch_bytes);
      for (auto const id : batch.members)
        traces += batch.kind == Batch::Kind::traces ? schedule.traces.all[id].cells.size() : 0;
      if (batch.kind != Batch::Kind::steps) continue;
      for (auto const id : batch.members) {
        EXPECT_FALSE(made[id]);
        made[id] = true;
        EXPECT_EQ(dag.nodes[id].scope, scope);
        EXPECT_EQ(dag.nodes[id].shape, dag.nodes[batch.members[0]].shape);
      }
    }
  }
  EXPECT_EQ(std::ranges::count(made, false), 0);
  EXPECT_EQ(traces, dag.traces.size());
}

TEST(Schedule, EveryHeuristicGivesASoundOrder) {
  for (auto const& dag : {dag_of({"rho(0,0,0)", back_to_back("pip", "pi0")}, 16),
                          dag_of({"delta(0,0,0)", back_to_back("proton", "pip")}, 16)}) {
    for (auto const heuristic : heuristics) {
      expect_sound(make_schedule(dag, {.heuristic = heuristic}), unlimited);
      std::size_t const least = least_step_bytes(dag);
      expect_sound(
          make_schedule(dag, {.heuristic = heuristic, .batch_bytes = least, .whole_inputs = false}),
          least);
    }
  }
}

TEST(Schedule, PeaksFarBelowLevelOrder) {
  for (auto const& op :
       {back_to_back("pip", "pip", "pip(0,0,0)"), back_to_back("proton", "neutron")}) {
    auto const dag = dag_of({op}, 32);
    auto const levels = make_schedule(dag, {.window_bytes = unlimited, .window_share = 1e9});
    EXPECT_LT(2 * peak_bytes(make_schedule(dag, {}), 1, 1), peak_bytes(levels, 1, 1)) << op;
  }
}

TEST(Schedule, OnlyALargeStepIsSplitAmongWorkers) {
  auto const most_parts = [](std::size_t extent) {
    auto const schedule = make_schedule(dag_of({"proton(0,0,0)"}, extent), {.most_parts = 8});
    return std::ranges::max(schedule.batches(Scope::pair), {}, &Batch::parts).parts;
  };
  EXPECT_EQ(most_parts(8), 1);
  EXPECT_EQ(most_parts(128), 8);
}

TEST(Schedule, SmallProductsOfOneLargeFactorAreMadeTogether) {
  auto const schedule =
      make_schedule(dag_of({back_to_back("proton", "neutron")}, 32), {.grain = 1});
  std::size_t most = 0;
  for (auto const& batch : schedule.batches(Scope::pair)) {
    if (batch.kind == Batch::Kind::steps && schedule.dag.nodes[batch.members[0]].shape.inner > 32)
      most = std::max(most, batch.members.size());
  }
  EXPECT_EQ(most, 6);  // the momenta
}

TEST(Blocks, KeepTheWorkAndBoundEachNode) {
  auto const dag = dag_of({"rho(0,0,0)", back_to_back("pip", "pi0")}, 16);
  EXPECT_FALSE(cut_into_blocks(dag, [](std::size_t) { return 16; }));
  for (std::size_t const most : {0, 3, 4}) {
    auto const cut = cut_into_blocks(dag, [&](std::size_t) { return most; }).value();
    EXPECT_EQ(std::ranges::max(cut.nodes, {}, &graph::Node::members).members,
              std::max<std::size_t>(most, 1));
    EXPECT_NEAR(count_work(cut).total() / count_work(dag).total(), 1, 0.01);
  }
}

TEST(Passes, VisitEachPairOnceAndShareSinkTimes) {
  std::vector<TimePair> const pairs{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {5, 2}};
  for (int const lanes : {1, 2}) {
    for (auto const& [sources, sink_times] : {std::pair{1, 5}, {2, 4}, {3, 3}}) {
      std::multiset<std::size_t> visited;
      std::size_t sinks = 0;
      for (auto const& pass : make_passes(pairs, sources, lanes)) {
        if (pass.scope == Scope::sink) sinks += pass.lanes.size();
        if (pass.scope != Scope::pair) continue;
        for (auto const& lane : pass.lanes) {
          EXPECT_EQ(lane.times, pairs[lane.pair]);
          visited.insert(lane.pair);
        }
      }
      EXPECT_EQ(visited, (std::multiset<std::size_t>{0, 1, 2, 3, 4}));
      EXPECT_EQ(sinks, sink_times);
    }
  }
}
}  // namespace
}  // namespace quarkloom::schedule::schedule_tests
