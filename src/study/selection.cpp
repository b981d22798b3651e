#include "study/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/integers.hpp"

namespace quarkloom::study {
std::optional<Selection> parse_selection(std::string_view text) {
  Selection selection;
  for (std::size_t start = 0; start <= text.size();) {
    auto const entry = text.substr(start, text.find(',', start) - start);
    auto const colon = entry.find(':');
    auto const first = deck::to_integer(entry.substr(0, colon));
    auto const last =
        colon == std::string_view::npos ? first : deck::to_integer(entry.substr(colon + 1));
    if (!first || !last) return {};
    selection.push_back({*first, *last});
    start += entry.size() + 1;
  }
  return selection;
}

std::vector<int> select(std::vector<int> const& configs, Selection const& selection,
                        Problems& problems) {
  for (auto const range : selection) {
    if (configs.empty() ||
        std::ranges::any_of(configs, [&](int config) { return range.holds(config); }))
      continue;
    problems.add(
        {"--configs",
         range.first == range.last
             ? fmt::format("the deck has no configuration {}", range.first)
             : fmt::format("the deck has no configuration from {} to {}", range.first, range.last),
         "add it to the deck's `configs`, or pick among those"});
  }
  std::vector<int> picked;
  std::ranges::copy_if(configs, std::back_inserter(picked), [&](int config) {
    return std::ranges::any_of(selection, [&](ConfigRange range) { return range.holds(config); });
  });
  return picked;
}
}  // namespace quarkloom::study
