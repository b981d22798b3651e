#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace quarkloom {
namespace {
// A campaign with one mistake per configuration must not bury the first message.
constexpr std::size_t most_problems_shown = 100;

std::string describe(std::vector<Problem> const& problems) {
  std::string text;
  std::size_t const shown = std::min(problems.size(), most_problems_shown);
  for (std::size_t k = 0; k < shown; ++k) {
    auto const& [place, cause, remedy] = problems[k];
    text += fmt::format("{}{}: error: {}\n  fix: {}", k == 0 ? "" : "\n", place, cause, remedy);
  }
  if (shown < problems.size()) text += "\nFurther problems are not shown.";
  return text;
}
}  // namespace

std::string as_warning(Problem const& problem) {
  return fmt::format("{}: warning: {}\n  fix: {}\n", problem.place, problem.cause, problem.remedy);
}

InputError::InputError(Problem const& problem) : InputError(std::vector{problem}) {}

InputError::InputError(std::vector<Problem> problems)
    : std::runtime_error(describe(problems)), problems_(std::move(problems)) {}

bool Problems::is_full() const { return problems_.size() > most_problems_shown; }

void Problems::add(Problem problem) {
  if (is_full()) return;
  if (std::ranges::find(problems_, problem) == problems_.end()) {
    problems_.push_back(std::move(problem));
  }
}

void Problems::add(InputError const& error) {
  for (auto const& problem : error.problems()) add(problem);
}

void Problems::throw_if_any() const {
  if (!empty()) throw InputError(problems_);
}
}  // namespace quarkloom
