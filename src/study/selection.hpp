// study/selection.hpp: the configurations that --configs picks from a deck's.
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace quarkloom::study {
/// Both ends are included.
struct ConfigRange {
  int first = 0, last = 0;

  [[nodiscard]] bool holds(int config) const { return first <= config && config <= last; }
};
using Selection = std::vector<ConfigRange>;

/// Reads "1000,1020" and "1000:1100", and mixtures of them.
[[nodiscard]] std::optional<Selection> parse_selection(std::string_view text);

/// In the deck's order. Adds a problem for each entry that picks nothing.
[[nodiscard]] std::vector<int> select(std::vector<int> const& configs, Selection const& selection,
                                      Problems& problems);
}  // namespace quarkloom::study
