#include "support/correlators.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "results/output.hpp"

namespace quarkloom::support {
Correlators read_correlators(std::filesystem::path const& output) {
  Correlators result;
  for (auto const& correlator : results::read_output(output).correlators) {
    result[correlator.name] = correlator.per_source;
  }
  return result;
}

namespace {
constexpr double infinity = std::numeric_limits<double>::infinity();
}  // namespace

double largest_magnitude(Values const& values) {
  double largest = 0;
  for (Complex const value : values) {
    if (std::isnan(std::abs(value))) return infinity;
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

double largest_difference(Values const& a, Values const& b) {
  if (a.size() != b.size()) return infinity;
  Values difference = a;
  for (std::size_t k = 0; k < difference.size(); ++k) difference[k] -= b[k];
  return largest_magnitude(difference);
}

double relative_error(Values const& actual, Values const& expected) {
  double const error = largest_difference(actual, expected);
  return error == infinity ? infinity : error / std::max(largest_magnitude(expected), 0.01);
}

double relative_error(Correlators const& actual, Correlators const& expected) {
  if (actual.size() != expected.size()) return infinity;
  double largest = 0;
  for (auto const& [name, values] : expected) {
    if (!actual.contains(name)) return infinity;
    largest = std::max(largest, relative_error(actual.at(name), values));
  }
  return largest;
}
}  // namespace quarkloom::support
