// campaign/compile.hpp: from a study to a program for a device.
#pragma once
#include <memory>

#include "campaign/status.hpp"
#include "exec/program.hpp"
#include "kernels/contraction/device.hpp"
#include "study/options.hpp"

namespace quarkloom::campaign {
/// Collective. The ranks of a node take its GPUs in turn, and share out the cores that they have in
/// common.
[[nodiscard]] std::unique_ptr<kernels::Device> open_device(study::Options const& options,
                                                           comm::Job& job);

/// Collective. By default, ranks share out the memory of their node and of their device.
[[nodiscard]] exec::Constraints share_out(study::Options const& options, comm::Job& job,
                                          kernels::Device const& device);

/// The work of a study's stage on one lattice.
struct Task {
  study::Study const& study;
  study::Lattice lattice;
  std::vector<schedule::TimePair> pairs;  // those of a typical configuration
  graph::Savings savings;
  exec::Constraints constraints;
};

/// One for each stage, with the pairs of the first unfinished configuration.
[[nodiscard]] std::vector<Task> make_tasks(study::Study const& study, CampaignStatus const& status,
                                           graph::Savings savings,
                                           exec::Constraints const& constraints);

/// Only the networks that these quantities need, or that all do. Sets the sums or the insertions
/// that give them.
[[nodiscard]] tensor::Expressions needed_networks(
    study::Study const& study, std::optional<std::span<std::size_t const>> quantities,
    study::Compiled& compiled);

/// A program for these quantities, or for all. Throws InputError if no order of contraction fits
/// the memory.
[[nodiscard]] study::Compiled compile(Task const& task,
                                      std::optional<std::span<std::size_t const>> quantities = {});
}  // namespace quarkloom::campaign
