#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace quarkloom {
std::string printable(std::string_view text) {
  std::string safe;
  for (char const c : text) {
    if (c >= ' ' && c <= '~') {
      safe += c;
    } else {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return safe;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string list_words(std::vector<std::string> const& items, std::size_t most) {
  if (items.empty()) return "none";
  auto const shown = std::span(items).first(std::min(items.size(), most));
  std::string text = printable(fmt::format("{}", fmt::join(shown, ", ")));
  if (shown.size() < items.size()) text += fmt::format(" and {} more", items.size() - shown.size());
  return text;
}

std::string list_integers(std::vector<int> const& values) {
  constexpr std::size_t shortest_run = 4;
  auto const step_after = [&](std::size_t k) { return std::int64_t{values[k + 1]} - values[k]; };
  std::vector<std::string> runs;
  for (std::size_t first = 0; first < values.size();) {
    std::size_t last = first;
    while (last + 1 < values.size() && step_after(last) == step_after(first)) ++last;
    if (last - first + 1 < shortest_run) {
      runs.push_back(std::to_string(values[first++]));
      continue;
    }
    runs.push_back(fmt::format("{} to {}", values[first], values[last]));
    if (step_after(first) != 1) runs.back() += fmt::format(" by {}", step_after(first));
    first = last + 1;
  }
  return list_words(runs, 24);
}

std::string list_momenta(std::vector<std::array<int, 3>> const& momenta, std::size_t most) {
  std::vector<std::string> words;
  words.reserve(momenta.size());
  for (auto const& p : momenta) words.push_back(fmt::format("({})", fmt::join(p, ",")));
  return list_words(words, most);
}

std::string describe_shape(std::span<std::size_t const> shape) {
  return fmt::format("[{}]", fmt::join(shape, ", "));
}

std::string place_in(std::filesystem::path const& file, std::string_view object) {
  return fmt::format("{}:{}", file.string(), printable(object));
}
}  // namespace quarkloom
