#include "graph/plan.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "graph/costs.hpp"
#include "graph/fusion.hpp"
#include "graph/lowering.hpp"
#include "graph/search.hpp"
#include "graph/targets.hpp"

namespace quarkloom::graph {
namespace {
// Bounds the search's memory, at about 20 bytes each. Further families are searched in a later
// round, which sees what earlier rounds made.
constexpr std::size_t most_options_at_once = 10'000'000;

// The effort of planning, in multiply-adds.
constexpr double cost_of_lowering = 3e5;  // one term of a table or entry of a coupling
constexpr double cost_of_a_family = 1e7;
constexpr std::size_t most_candidates = 12;

/// The most promising first. They differ in the families of the last round.
std::vector<Orders> choose_orders(std::vector<Family>& families, SearchContext context) {
  // Small networks have few orders to choose from, and large ones can build on them.
  std::ranges::stable_sort(families, {},
                           [](Family const& family) { return family.network.slots(); });
  std::vector<Orders> candidates(1);
  Search search(context.keys);
  for (std::size_t first = 0; first < families.size();) {
    std::vector<Space> spaces;
    std::size_t options = 0;
    while (first + spaces.size() < families.size() && options < most_options_at_once)
      options += spaces.emplace_back(families[first + spaces.size()], context).size();
    auto const choices = search.choose(spaces);
    if (first + spaces.size() == families.size())
      candidates.resize(std::min(choices.size(), most_candidates), Orders(candidates.front()));
    for (std::size_t choice = 0; choice < candidates.size(); ++choice) {
      for (std::size_t k = 0; k < spaces.size(); ++k) {
        candidates[choice].add(families[first + k], spaces[k], choices[choice][k],
                               *context.canonicaliser);
      }
    }
    first += spaces.size();
  }
  return candidates;
}

/// What it would take to plan each choice of spin tables as a family of its own, or 0 if they are.
double effort_of_parting(std::vector<Family> const& families, SpinContext& spins) {
  double effort = 0;
  bool has_several = false;
  for (auto const& family : families) {
    tensor::SetId all = tensor::IdSets::empty;
    for (tensor::SumId id = 0; id < family.targets.size(); ++id) {
      all = spins.sets.join(all, family.targets[id].spins);
      effort += most_candidates * cost_of_lowering * family.labels[id].size() *
                spins.sets[family.targets[id].spins].size();
    }
    effort += cost_of_a_family * spins.sets[all].size();
    has_several = has_several || spins.sets[all].size() > 1;
  }
  return has_several ? effort : 0;
}

struct Planned {
  Dag dag;
  double cost = std::numeric_limits<double>::infinity();
  double effort_apart = 0;  // see effort_of_parting()
};

/// The search only estimates spins and sharing, and knows no layouts. So the DAG is the judge.
Planned plan_families(tensor::Expressions const& expressions, std::span<std::size_t const> extents,
                      Savings savings, std::span<int const> noises) {
  Dag blank{.has_trace_tables = savings.trace_tables};
  SpinContext spins(expressions.spins);
  tensor::Canonicaliser canonicaliser(expressions.catalog, savings.symmetry);
  auto families = find_targets(expressions, canonicaliser, spins, savings, blank);
  if (!savings.joint_sums) families = by_length_of_sums(families);
  Planned best{.effort_apart = effort_of_parting(families, spins)};
  double effort = 0;
  for (auto const& orders : choose_orders(
           families, {&expressions.catalog, extents, savings, &canonicaliser, &spins, noises})) {
    Dag dag = blank;
    SpinAlgebra algebra(orders, spins, dag);
    Tables const tables =
        find_tables(orders, dag.values.size(), canonicaliser, spins, algebra, savings.sharing);
    lower(orders, tables, algebra, expressions.catalog, extents, savings, dag);
    if (savings.fusion) fuse_combinations(dag);
    double own_effort = cost_of_lowering * tables.terms.size();
    for (auto const& coupling : dag.couplings)
      own_effort += cost_of_lowering / 4 * coupling->entries.size();
    if (double const cost = cost_of(dag); cost < best.cost) {
      best.cost = cost;
      best.dag = std::move(dag);
    }
    effort += own_effort;
    // This cost lacks the members for sets of noises, which the search has counted.
    if (effort + own_effort > allowed_effort(best.cost) || !noises.empty()) break;
  }
  return best;
}

/// Prices single pieces, by planning expressions that hold nothing else.
class PiecePrices {
 public:
  PiecePrices(tensor::Expressions const& expressions, std::span<std::size_t const> extents)
      : expressions_(&expressions),
        extents_(extents),
        single_{expressions.catalog, expressions.spins, {}, expressions.variants} {
    single_.diagrams[{0, 0}] = {{1, single_.products.intern(std::array{0U}).id}};
    single_.matrices = {{{0}, {1}}};
  }

  double of(tensor::Piece piece, tensor::Monomial sink, tensor::Monomial source) {
    auto const& shape = expressions_->shapes[piece.shape];
    std::vector<std::size_t> key;
    for (auto const table : std::span(piece.spins).first(shape.vertices()))
      key.push_back(expressions_->spins[table].size());
    std::ranges::sort(key);
    key.push_back(piece.shape);
    auto const [at, is_new] = prices_.try_emplace(std::move(key));
    if (!is_new) return at->second;
    piece.shape = sink.pattern = source.pattern = 0;
    single_.shapes = {shape};
    single_.pieces = {piece};
    single_.operators = {{sink}, {source}};
    return at->second =
               count_work(plan(single_, extents_, {.sharing = false, .hoisting = false})).total();
  }

 private:
  tensor::Expressions const* expressions_;
  std::span<std::size_t const> extents_;
  tensor::Expressions single_;
  std::map<std::vector<std::size_t>, double> prices_;
};
}  // namespace

Dag plan(tensor::Expressions const& expressions, std::span<std::size_t const> extents,
         Savings savings, std::span<int const> noises) {
  auto [dag, cost, effort_apart] = plan_families(expressions, extents, savings, noises);
  // One order must suit all spin tables of a family. If a few decidedly different ones meet there,
  // each does better with its own.
  if (effort_apart == 0 || effort_apart > 4 * std::min(allowed_effort(cost), brief_effort))
    return std::move(dag);
  savings.joint_spins = false;
  auto apart = plan_families(expressions, extents, savings, noises);
  return std::move(apart.cost < cost ? apart.dag : dag);
}

double multiply_adds_unshared(tensor::Expressions const& expressions,
                              std::span<std::size_t const> extents) {
  PiecePrices prices(expressions, extents);
  std::map<tensor::PatternPair, double> of_pairs;
  std::vector<double> of_pieces(expressions.pieces.size());
  auto const price_of = [&](tensor::PatternPair patterns, std::uint32_t sink,
                            std::uint32_t source) {
    auto const [at, is_new] = of_pairs.try_emplace(patterns);
    if (!is_new) return at->second;
    auto const example = [&](std::uint32_t op, std::uint32_t pattern) {
      return *std::ranges::find(expressions.operators[op], pattern, &tensor::Monomial::pattern);
    };
    for (auto const& diagram : expressions.diagrams.at(patterns)) {
      for (auto const piece : expressions.products[diagram.product]) {
        if (of_pieces[piece] == 0) {
          of_pieces[piece] = prices.of(expressions.pieces[piece], example(sink, patterns.first),
                                       example(source, patterns.second));
        }
        at->second += of_pieces[piece];
      }
    }
    return at->second;
  };
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  double total = 0;
  for (auto const& [sinks, sources] : expressions.matrices) {
    for (auto const sink : sinks) {
      for (auto const source : sources) {
        if (!seen.emplace(sink, source).second) continue;
        for (auto const& [patterns, uses] : expressions.uses_in(sink, source))
          total += uses * price_of(patterns, sink, source);
      }
    }
  }
  return total;
}
}  // namespace quarkloom::graph
