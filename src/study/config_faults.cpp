#include "study/config_faults.hpp"

#include <algorithm>
#include <charconv>

#include "deck/integers.hpp"
#include "deck/names.hpp"

namespace quarkloom::study {
namespace {
/// Removes and returns the number that `text` starts with, as 12 or 1.5e-03.
std::string_view take_number(std::string_view& text) {
  double ignored = 0;
  auto number = text.substr(
      0, std::from_chars(text.data(), text.data() + text.size(), ignored).ptr - text.data());
  if (number.find_first_of("+-") == std::string_view::npos)
    number = number.substr(0, number.find_first_not_of("0123456789"));
  text.remove_prefix(number.size());
  return number;
}

bool read_alike(std::string_view a, Config const& of_a, std::string_view b, Config const& of_b) {
  while (!a.empty() && !b.empty()) {
    if (of_a.stream != of_b.stream && a.starts_with(of_a.stream) && b.starts_with(of_b.stream)) {
      a.remove_prefix(of_a.stream.size());
      b.remove_prefix(of_b.stream.size());
    } else if (deck::is_digit(a.front()) && deck::is_digit(b.front())) {
      auto const first = deck::to_integer(take_number(a));
      auto const second = deck::to_integer(take_number(b));
      if (first != second && (first != of_a.number || second != of_b.number)) return false;
    } else if (a.front() == b.front()) {
      a.remove_prefix(1);
      b.remove_prefix(1);
    } else {
      return false;
    }
  }
  return a.empty() && b.empty();
}
}  // namespace

bool ConfigFaults::add(Config const& config, Problem const& problem) {
  for (auto& [known, configs] : faults_) {
    auto const agrees = [&, &first = known,
                         &its_config = configs.front()](std::string Problem::* part) {
      return read_alike(first.*part, its_config, problem.*part, config);
    };
    if (!agrees(&Problem::place) || !agrees(&Problem::cause) || !agrees(&Problem::remedy)) continue;
    if (configs.back() != config) configs.push_back(config);
    return false;
  }
  if (!is_full()) faults_.push_back({problem, {config}});
  distinct_.add(problem);
  return true;
}

void ConfigFaults::report(Problems& problems) const {
  for (auto [problem, configs] : faults_) {
    if (configs.size() > 1) {
      problem.cause += configs.size() > 2 ? "\n  likewise in the configurations "
                                          : "\n  likewise in configuration ";
      problem.cause += list_configs(std::span(configs).subspan(1));
    }
    problems.add(problem);
  }
}
}  // namespace quarkloom::study
