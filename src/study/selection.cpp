#include "study/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "deck/integers.hpp"

namespace quarkloom::study {
namespace {
constexpr int every_number = std::numeric_limits<int>::max();
}  // namespace

std::string ConfigRange::describe() const {
  if (last == every_number && !stream.empty()) return "stream " + printable(stream);
  if (first == last) return "configuration " + name_of({first, stream});
  return fmt::format("configuration from {} to {}", name_of({first, stream}), last);
}

std::optional<Selection> parse_selection(std::string_view text) {
  Selection selection;
  for (std::size_t start = 0; start <= text.size();) {
    auto entry = text.substr(start, text.find(',', start) - start);
    start += entry.size() + 1;
    auto const slash = entry.find('/');
    std::string const stream(entry.substr(0, slash == std::string_view::npos ? 0 : slash));
    if (!stream.empty()) entry.remove_prefix(slash + 1);
    if (!stream.empty() && entry.empty()) {
      selection.push_back({0, every_number, stream});
      continue;
    }
    auto const colon = entry.find(':');
    auto const first = deck::to_integer(entry.substr(0, colon));
    auto const last =
        colon == std::string_view::npos ? first : deck::to_integer(entry.substr(colon + 1));
    if (!first || !last) return {};
    selection.push_back({*first, *last, stream});
  }
  return selection;
}

std::vector<Config> select(std::vector<Config> const& configs, Selection const& selection,
                           Problems& problems) {
  for (auto const& range : selection) {
    if (configs.empty() ||
        std::ranges::any_of(configs, [&](Config const& config) { return range.holds(config); }))
      continue;
    problems.add({"--configs", "the deck has no " + range.describe(),
                  "add it to the deck's `configs`, or pick among those"});
  }
  std::vector<Config> picked;
  std::ranges::copy_if(configs, std::back_inserter(picked), [&](Config const& config) {
    return std::ranges::any_of(selection,
                               [&](ConfigRange const& range) { return range.holds(config); });
  });
  return picked;
}
}  // namespace quarkloom::study
