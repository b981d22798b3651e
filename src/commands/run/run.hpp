// commands/run/run.hpp: the command `run`. It throws InputError for anything that the user can
// mend.
#pragma once
#include <filesystem>

#include "campaign/report.hpp"
#include "campaign/stop_monitor.hpp"
#include "comm/job.hpp"
#include "kernels/contraction/device.hpp"
#include "study/options.hpp"

namespace quarkloom::commands {
/// Collective. Does the work that is not on disk yet, and writes each configuration's output as
/// soon as it is complete. The report says which configurations were bad, and which are left.
campaign::Report run(std::filesystem::path const& deck, study::Options const& options,
                     comm::Job& job, kernels::Device& device, campaign::Console const& console);
}  // namespace quarkloom::commands
