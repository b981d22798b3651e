// study/selection.hpp: the configurations that --configs picks from a deck's.
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/config.hpp"
#include "core/error.hpp"

namespace quarkloom::study {
/// Both ends are included.
struct ConfigRange {
  int first = 0, last = 0;
  std::string stream;  // any, if it is empty

  [[nodiscard]] bool holds(Config const& config) const {
    return first <= config.number && config.number <= last &&
           (stream.empty() || stream == config.stream);
  }
  /// "configuration 17", or "configuration from 1 to 5".
  [[nodiscard]] std::string describe() const;
};
using Selection = std::vector<ConfigRange>;

/// Reads "1000,1020" and "1000:1100", and mixtures of them. "r0/17" and "r0/1:100" are in one
/// stream, and "r0/" is all of it.
[[nodiscard]] std::optional<Selection> parse_selection(std::string_view text);

/// In the deck's order. Adds a problem for each entry that picks nothing.
[[nodiscard]] std::vector<Config> select(std::vector<Config> const& configs,
                                         Selection const& selection, Problems& problems);
}  // namespace quarkloom::study
