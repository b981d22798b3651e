#include "operators/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "deck/integers.hpp"
#include "deck/limits.hpp"

namespace quarkloom::operators {
std::optional<physics::Momentum> parse_momentum(std::string_view text) {
  auto const parts = split_at_commas(text);
  physics::Momentum momentum{};
  if (parts.size() != momentum.size()) return {};
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    auto const component = deck::to_integer(parts[axis]);
    if (!component || std::abs(*component) > deck::limits::momentum_component) return {};
    momentum.at(axis) = *component;
  }
  return momentum;
}

std::string half_integer(int twice) {
  return twice % 2 == 0 ? std::to_string(twice / 2) : fmt::format("{}/2", twice);
}

std::string half_integer_in_name(int twice) {
  std::string text = half_integer(std::abs(twice));
  std::ranges::replace(text, '/', 'o');
  return text;
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    std::size_t const end = std::min(text.find(',', start), text.size());
    std::string part(text.substr(start, end - start));
    part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
    parts.push_back(std::move(part));
    start = end + 1;
  }
  return parts;
}
}  // namespace quarkloom::operators
