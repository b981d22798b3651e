// core/text.hpp: short, terminal-safe descriptions of what files hold.
#pragma once
#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quarkloom {
/// Writes every byte outside printable ASCII as \xNN, so that a file cannot steer the terminal.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] std::string lower_case(std::string text);

/// "a, b, c and 7 more", made printable; "none" if there are no items.
[[nodiscard]] std::string list_words(std::vector<std::string> const& items, std::size_t most = 12);

/// "0 to 3, 8, 16 to 40 by 8", in the order given.
[[nodiscard]] std::string list_integers(std::vector<int> const& values);

/// "(0,0,1), (0,0,-1)".
[[nodiscard]] std::string list_momenta(std::vector<std::array<int, 3>> const& momenta,
                                       std::size_t most = 12);

/// "[8, 4, 4, 12, 12]".
[[nodiscard]] std::string describe_shape(std::span<std::size_t const> shape);

/// "light_1.h5:/perambulator/t0_0".
[[nodiscard]] std::string place_in(std::filesystem::path const& file, std::string_view object);
}  // namespace quarkloom
