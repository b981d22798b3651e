// core/bytes.hpp: memory sizes as people write and read them.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace quarkloom {
/// Reads "512MiB", "8GB", "1.5GiB" or plain bytes, to the nearest byte. Units may have any case.
/// "8G" is 8 GiB, as it is to Slurm. Anything else gives nothing.
[[nodiscard]] std::optional<std::size_t> parse_bytes(std::string_view text);

/// "17 B", "512 MiB" or "1.5 GiB": binary units, with at most one decimal.
[[nodiscard]] std::string format_bytes(std::size_t bytes);
}  // namespace quarkloom
