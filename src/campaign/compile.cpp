#include "campaign/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "comm/together.hpp"
#include "core/bytes.hpp"
#include "core/machine.hpp"
#include "graph/plan.hpp"

namespace quarkloom::campaign {
namespace {
// The rest is for the libraries, the plan and the results, and on a CPU for host copies too.
constexpr double share_of_device = 0.9;
constexpr double share_of_host = 0.9;
constexpr double share_of_host_for_pool = 0.75;

Problem too_little(exec::BudgetError const& error, exec::Constraints const& constraints) {
  std::string const needed = fmt::format("{} ({} bytes)", format_bytes(error.needed), error.needed);
  if (error.on_host) {
    return {"--host-memory",
            fmt::format("this run needs {} of host memory, but has {}", needed,
                        format_bytes(constraints.host_bytes)),
            "give it more memory, or use fewer vectors or operators"};
  }
  return {"--memory",
          fmt::format("even with its steps sliced, this run needs {} for tensors, but has {}",
                      needed, format_bytes(constraints.device_bytes)),
          "give it at least that much"};
}

}  // namespace

std::unique_ptr<kernels::Device> open_device(study::Options const& options, comm::Job& job) {
  int const cores = comm::share_of_cores(job);
  kernels::DeviceOptions const choice{options.threads.value_or(cores), options.three_products,
                                      comm::neighbours(job, {}).turn};
  std::unique_ptr<kernels::Device> device;
  comm::together(job, [&] { device = kernels::make_device(choice); });
  return device;
}

exec::Constraints share_out(study::Options const& options, comm::Job& job,
                            kernels::Device const& device) {
  int const on_node = comm::neighbours(job, {}).count;
  int const on_device = comm::neighbours(job, device.address()).count;
  std::size_t free = 0;
  comm::together(job, [&] { free = device.free_bytes(); });
  double const share = device.is_host() ? share_of_host_for_pool : share_of_device;
  auto const device_bytes = static_cast<std::size_t>(share * free);
  auto const host_bytes =
      static_cast<std::size_t>(share_of_host * (device.is_host() ? free : available_memory()));
  return {device.batch_limits(),
          std::min(options.memory.value_or(device_bytes / on_device), device_bytes),
          options.host_memory.value_or(host_bytes / on_node),
          device.is_host(),
          options.policy,
          options.ordering};
}

std::vector<Task> make_tasks(study::Study const& study, CampaignStatus const& status,
                             graph::Savings savings, exec::Constraints const& constraints) {
  std::vector<Task> tasks;
  for (auto const& stage : study.stages()) {
    tasks.push_back({*stage.study, status.lattice,
                     stage.times(status.unfinished.front().times).pairs(status.lattice.geometry.nt),
                     savings, constraints});
  }
  return tasks;
}

tensor::Expressions needed_networks(study::Study const& study,
                                    std::optional<std::span<std::size_t const>> quantities,
                                    study::Compiled& compiled) {
  auto const& matrices = study.method().networks().matrices;
  tensor::Expressions networks = study.method().networks();
  if (auto const* currents = study.currents()) {
    networks.matrices.clear();
    for (auto const matrix : compiled.insertions.emplace(*currents, quantities).matrices())
      networks.matrices.push_back(matrices[matrix]);
    return networks;
  }
  std::vector<std::size_t> all(study.quantities().sums.size());
  std::iota(all.begin(), all.end(), 0);
  compiled.sums =
      study.quantities().sums.narrowed(quantities.value_or(all), matrices, networks.matrices);
  return networks;
}

study::Compiled compile(Task const& task, std::optional<std::span<std::size_t const>> quantities) {
  auto const& [study, lattice, pairs, savings, constraints] = task;
  int const nt = lattice.geometry.nt;
  try {
    study::Compiled compiled;
    auto dag = study.method().plan(needed_networks(study, quantities, compiled), lattice, savings);
    if (auto& plan = compiled.insertions)
      dag = study.method().with_insertions(std::move(dag), *plan,
                                           study::InsertionRun(*plan, pairs, nt).most_steps());
    auto fitted = study.method().fit(dag, lattice, compiled.steps(pairs, nt), constraints);
    compiled.program = std::move(fitted.program);
    compiled.slicing = fitted.slicing;
    return compiled;
  } catch (graph::RankError const& error) {
    throw InputError(Problem{study.place(), fmt::format("the correlators need {}", error.what()),
                             "use fewer baryons in an operator"});
  } catch (wick::LimitError const& error) {
    throw InputError(Problem{study.place(), fmt::format("the correlators need {}", error.what()),
                             "split the correlators over several decks"});
  } catch (graph::SizeError const& error) {
    throw InputError(Problem{study.place(), fmt::format("the correlators need {}", error.what()),
                             study.pools().empty()
                                 ? "use fewer momenta, or split the correlators over several decks"
                                 : "give the kinds of line smaller pools of their own, or split "
                                   "the correlators over several decks"});
  } catch (exec::BudgetError const& error) {
    throw InputError(too_little(error, constraints));
  }
}
}  // namespace quarkloom::campaign
