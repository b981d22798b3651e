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

/// Twice the value of "3/2", "-0.5" or "1".
[[nodiscard]] std::optional<int> parse_half_integer(std::string_view text);

/// 1 or -1, from that number or from its sign alone.
[[nodiscard]] std::optional<int> parse_sign(std::string_view text);

/// A list that may hold repeats. Empty if it is faulty.
[[nodiscard]] std::vector<int> read_tuple(YamlEntry const& entry, int least,
                                          std::string_view example, Faults& faults);

inline constexpr std::string_view momenta_example = "[[0, 0, 0], [0, 0, 1]]";

/// `if_repeated` is the remedy for that fault.
[[nodiscard]] std::vector<physics::Momentum> read_momenta(YamlEntry const& entry,
                                                          std::string const& if_repeated,
                                                          Faults& faults);

/// Reads [0, 4] or {first: 0, last: 12, step: 4, except: [8]}. A faulty list is left without
/// values.
[[nodiscard]] IntegerList read_integers(YamlEntry const& entry, int least, Faults& faults);

/// [nt, vectors], or nothing if it is faulty.
[[nodiscard]] std::vector<std::size_t> read_time_and_vectors(YamlEntry const& entry,
                                                             Faults& faults);
}  // namespace quarkloom::deck
