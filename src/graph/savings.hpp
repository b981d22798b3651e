// graph/savings.hpp: the planner's rules. Each can be turned off, to test it or to see its worth.
#pragma once
#include <cstdint>

namespace quarkloom::graph {
struct Savings {
  bool sharing = true;         // compute what several diagrams have in common once
  bool projection = true;      // project many operators out of the amplitudes of single momenta
  bool joint_spins = true;     // plan networks together that differ in their spin tables alone
  bool joint_sums = true;      // likewise in the length of their sums over momenta
  bool spin_sums = true;       // choose when to sum over spins; otherwise once a vertex is complete
  bool momentum_sums = true;   // likewise for momenta and elementals
  bool meet_in_middle = true;  // join two large parts; otherwise add one tensor at a time
  bool hoisting = true;        // compute what depends on one time alone once for that time
  bool symmetry = true;        // use antisymmetry, hermiticity and complex conjugation
  bool layouts = true;         // let products read and write transposes, rather than copy
  bool fusion = true;          // do linear combinations that follow each other in one pass
  bool trace_tables = true;    // take the traces of several tensors with several others together

  /// Where stochastic lines are contracted.
  enum class Space : std::uint8_t { cheapest, dilution, mixed, vectors };
  Space space = Space::cheapest;
};
}  // namespace quarkloom::graph
