// deck/integers.hpp: decimal integers, and lists of them.
#pragma once
#include <limits>
#include <optional>
#include <string_view>

#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
inline constexpr int any_integer = -std::numeric_limits<int>::max();

/// Decimal digits after an optional sign, so that "0100" is 100. Nothing if it does not fit an int.
[[nodiscard]] std::optional<int> to_integer(std::string_view text);

[[nodiscard]] std::optional<int> read_integer(YamlEntry const& entry, int least, Faults& faults);

/// Reads [0, 4] or {first: 0, last: 12, step: 4}. A faulty list is left without values.
[[nodiscard]] IntegerList read_integers(YamlEntry const& entry, int least, Faults& faults);
}  // namespace quarkloom::deck
