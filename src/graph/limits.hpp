// graph/limits.hpp: what the planner refuses. Each what() completes "The correlators need ...".
#pragma once
#include <stdexcept>

namespace quarkloom::graph {
/// Every order needs an intermediate of more than the allowed rank.
class RankError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// There are too many networks with their labels, or too many amplitudes. Spins do not count for
/// the first.
class SizeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws SizeError if `count` of `what` are more than can be planned, or than the free memory
/// holds.
void check_size(double count, char const* what);
}  // namespace quarkloom::graph
