// comm/launcher.hpp: what the environment tells of the launcher that started this process.
#pragma once
#include "comm/job.hpp"

namespace quarkloom::comm {
/// Whether there may be other ranks. Not so for a plain command in a batch script.
[[nodiscard]] bool is_launched();

/// Throws InputError if a launcher started several tasks, and yet `job` holds this one alone. Each
/// would then do all the work, and all of a node on its first GPU.
void require_joined(Job const& job);
}  // namespace quarkloom::comm
