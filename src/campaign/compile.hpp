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

/// The status must have an unfinished configuration. Throws InputError if no order of contraction
/// fits the memory.
[[nodiscard]] study::Compiled compile(study::Study const& study, CampaignStatus const& status,
                                      study::Options const& options,
                                      exec::Constraints const& constraints);
}  // namespace quarkloom::campaign
