#include "results/data_set.hpp"

#include <fmt/format.h>

namespace quarkloom::results {
void Samples::append(std::span<Complex const> more, std::size_t each, std::string const& where) {
  if (length == 0) {
    place = where;
    length = each;
  }
  if (each != length) {
    throw InputError(
        Problem{where,
                fmt::format("this sample has {} values, but the first of its key, at {}, has {}",
                            each, place, length),
                "give each sample of a key the same number of values, on one line in a text file"});
  }
  values.insert(values.end(), more.begin(), more.end());
}

void Samples::read(std::function<void()> const& action) {
  if (fault) return;
  try {
    action();
  } catch (InputError const& error) {
    fault = error.problems().front();
  }
}
}  // namespace quarkloom::results
