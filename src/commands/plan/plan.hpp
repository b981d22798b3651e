// commands/plan/plan.hpp: the command `plan`. It throws InputError for anything that the user can
// mend.
#pragma once
#include <filesystem>
#include <ostream>

#include "campaign/report.hpp"
#include "kernels/contraction/device.hpp"
#include "study/options.hpp"

namespace quarkloom::commands {
/// Checks the inputs, and prints what run() would do on one rank from scratch. Reads no tensor.
campaign::Report plan(std::filesystem::path const& deck, study::Options const& options,
                      kernels::Device const& device, std::ostream& out, std::ostream& warnings);
}  // namespace quarkloom::commands
