#include "files/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quarkloom::files {
Problem not_finite(std::string const& place, std::string_view axis, int index) {
  return {
      place,
      fmt::format("{} {} holds a NaN, an infinity or a number too large to square", axis, index),
      "check the job that wrote the file, and generate the file again"};
}

void DatasetFaults::add(Problem const& problem) {
  auto const same = std::ranges::find_if(
      faults_, [&](Fault const& fault) { return fault.first.cause == problem.cause; });
  if (same == faults_.end()) {
    faults_.push_back({problem});
  } else {
    ++same->repeats;
  }
}

void DatasetFaults::report(Problems& problems) const {
  for (auto [problem, repeats] : faults_) {
    if (repeats > 0) {
      problem.cause += fmt::format("; likewise in {} more of the file's datasets", repeats);
    }
    problems.add(problem);
  }
}
}  // namespace quarkloom::files
