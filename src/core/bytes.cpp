#include "core/bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/text.hpp"

namespace quarkloom {
namespace {
struct Unit {
  std::string_view name;
  std::size_t bytes;
};

constexpr std::array<Unit, 6> binary_units{{{"B", 1},
                                            {"KiB", 1ULL << 10},
                                            {"MiB", 1ULL << 20},
                                            {"GiB", 1ULL << 30},
                                            {"TiB", 1ULL << 40},
                                            {"PiB", 1ULL << 50}}};
constexpr std::array<Unit, 6> decimal_units{{{"", 1},
                                             {"kB", 1'000},
                                             {"MB", 1'000'000},
                                             {"GB", 1'000'000'000},
                                             {"TB", 1'000'000'000'000},
                                             {"PB", 1'000'000'000'000'000}}};

std::optional<std::size_t> bytes_in_unit(std::string name) {
  if (name.size() == 1 && lower_case(name) != "b") name += "iB";
  for (auto const& units : {binary_units, decimal_units}) {
    for (auto const& unit : units) {
      if (lower_case(name) == lower_case(std::string(unit.name))) return unit.bytes;
    }
  }
  return std::nullopt;
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}
}  // namespace

std::optional<std::size_t> parse_bytes(std::string_view text) {
  constexpr auto largest = std::numeric_limits<std::size_t>::max();
  auto const digits = text.substr(0, text.find_first_not_of("0123456789."));
  text.remove_prefix(digits.size());
  if (text.starts_with(' ')) text.remove_prefix(1);
  auto const unit = bytes_in_unit(std::string(text));
  if (!unit) return std::nullopt;

  if (auto const count = parse_whole<std::size_t>(digits)) {
    if (*count > largest / *unit) return std::nullopt;
    return *count * *unit;
  }
  auto const fraction = parse_whole<double>(digits);
  if (!fraction || *unit == 1) return std::nullopt;
  double const bytes = std::round(*fraction * static_cast<double>(*unit));
  if (bytes >= static_cast<double>(largest)) return std::nullopt;
  return static_cast<std::size_t>(bytes);
}

std::string format_bytes(std::size_t bytes) {
  auto const rounded = [bytes](Unit const& unit) {
    return std::round(10 * static_cast<double>(bytes) / static_cast<double>(unit.bytes)) / 10;
  };
  std::size_t k = 0;
  while (k + 1 < binary_units.size() && rounded(binary_units[k]) >= 1024) ++k;
  return fmt::format("{:g} {}", rounded(binary_units[k]), binary_units[k].name);
}
}  // namespace quarkloom
