#include "driver/compile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "comm/together.hpp"
#include "core/bytes.hpp"
#include "core/machine.hpp"

#include "driver/results.hpp"
#include "graph/plan.hpp"
#include "graph/subsets.hpp"

namespace quarkloom::driver {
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

/// The sums over sites get up to three quarters of the memory, and the DAG what they leave.
Compiled fit_with_site_sums(graph::Dag const& dag, point::Reduction const& reduction,
                            Feed const& feed, exec::Constraints rest) {
  auto const slicing =
      point::slice(reduction, feed.lattice().box, rest.appetite, rest.pool_is_on_host,
                   rest.device_bytes / 4 * 3, rest.host_bytes / 4 * 3);
  std::size_t const on_host =
      slicing.host_bytes + (rest.pool_is_on_host ? slicing.device_bytes : 0);
  rest.device_bytes -= std::min(rest.device_bytes, slicing.device_bytes);
  rest.host_bytes -= std::min(rest.host_bytes, on_host);
  try {
    return {exec::fit(dag, std::array<schedule::TimePair, 1>{}, feed, rest), slicing};
  } catch (exec::BudgetError const& error) {
    throw exec::BudgetError(error.on_host,
                            error.needed + (error.on_host ? on_host : slicing.device_bytes));
  }
}
}  // namespace

std::unique_ptr<kernels::Device> open_device(Options const& options, comm::Job& job) {
  int const cores = comm::share_of_cores(job);
  kernels::DeviceOptions const choice{options.threads.value_or(cores), options.three_products,
                                      comm::neighbours(job, {}).turn};
  std::unique_ptr<kernels::Device> device;
  comm::together(job, [&] { device = kernels::make_device(choice); });
  return device;
}

exec::Constraints share_out(Options const& options, comm::Job& job, kernels::Device const& device) {
  int const on_node = comm::neighbours(job, {}).count;
  int const on_device = comm::neighbours(job, device.address()).count;
  std::size_t free = 0;
  comm::together(job, [&] { free = device.free_bytes(); });
  double const share = device.is_host() ? share_of_host_for_pool : share_of_device;
  auto const device_bytes = static_cast<std::size_t>(share * free);
  auto const host_bytes =
      static_cast<std::size_t>(share_of_host * (device.is_host() ? free : available_memory()));
  return {device.appetite(),
          std::min(options.memory.value_or(device_bytes / on_device), device_bytes),
          options.host_memory.value_or(host_bytes / on_node),
          device.is_host(),
          options.policy,
          options.ordering};
}

Compiled compile(Study const& study, Survey const& survey, Options const& options,
                 exec::Constraints const& constraints) {
  try {
    auto const& [geometry, box] = survey.lattice;
    auto const feed = Feed::reopen(study, survey.unfinished.front().config, survey.lattice);
    auto const pairs = time_pairs(study, geometry.nt);
    if (!study.deck().point_to_all) {
      return {exec::fit(graph::plan(study.networks(), geometry.vectors, options.savings), pairs,
                        *feed, constraints)};
    }
    return fit_with_site_sums(
        graph::plan(study.networks(), study.reduction().extent, options.savings), study.reduction(),
        *feed, constraints);
  } catch (graph::RankError const& error) {
    throw InputError(Problem{study.deck().correlators.front().place,
                             fmt::format("the correlators need {}", error.what()),
                             "use fewer baryons in an operator"});
  } catch (exec::BudgetError const& error) {
    throw InputError(too_little(error, constraints));
  }
}
}  // namespace quarkloom::driver
