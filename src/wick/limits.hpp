// wick/limits.hpp: bounds on the expansion, which grows with the factorial of the quark count.
#pragma once
#include <stdexcept>

namespace quarkloom::wick {
/// Pairings of quarks, counted once for each two products of flavors.
inline constexpr double max_pairings = 4e6;

/// Diagrams with their flavors and spins, before equal ones merge. Momenta do not count.
inline constexpr double max_terms = 1e8;

/// A lower bound on the memory that one of those takes until the plan is made.
inline constexpr double bytes_per_term = 100;

/// The size of a term's coefficient with its spin matrices, and of its inverse.
inline constexpr double max_coefficient = 1e50;

/// what() completes the sentence "The correlators need ...".
class LimitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};
}  // namespace quarkloom::wick
