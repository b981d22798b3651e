// core/duration.hpp: lengths of time, as users write them and as threads spend them.
#pragma once
#include <chrono>
#include <optional>
#include <string_view>

namespace quarkloom {
using Seconds = std::chrono::duration<double>;

/// The processor time that the calling thread has used.
[[nodiscard]] double thread_seconds();

/// Reads 90s, 30m, 1.5h and plain seconds, and Slurm's MM:SS, HH:MM:SS, D-HH, D-HH:MM and
/// D-HH:MM:SS.
[[nodiscard]] std::optional<Seconds> parse_duration(std::string_view text);
}  // namespace quarkloom
