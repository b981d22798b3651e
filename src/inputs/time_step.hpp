// inputs/time_step.hpp: what hadrons do over one time step, as cosines that need no normalisation.
//
// Over one step a quark is mostly (1 + g4)/2 times a matrix W between the vectors, which is close
// to the time-like links. W moves a hadron's elemental from one slice to the next, if both come
// from the same vectors and are read rightly. Otherwise the two are as good as random.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/complex.hpp"
#include "physics/spin.hpp"

namespace quarkloom::inputs {
using Values = std::vector<Complex>;

/// Ways to read the vector indices of a perambulator.
enum class Reading : std::uint8_t { as_stored, conjugated, transposed, adjoint };
inline constexpr std::array readings{Reading::as_stored, Reading::conjugated, Reading::transposed,
                                     Reading::adjoint};

/// Spin structures that can dominate a step: the right one, that of the other direction in time,
/// and those with g5 in the place of g4, as in the other basis.
enum class Projector : std::uint8_t { right, reversed, chiral, other_chiral };

/// The elemental of one hadron on the two time slices of a step.
struct HadronEnds {
  std::span<Complex const> sink, source;
};

class TimeStep {
 public:
  /// `line` is tau(t0 + direction, t0) for n vectors, with direction 1 or -1.
  TimeStep(std::span<Complex const> line, std::size_t n, physics::GammaBasis basis, int direction);

  /// Whether the spins are those of a quark, which no misreading hides, and not those of random
  /// numbers, of a single near-zero mode, or of a stochastic estimate from a few sources.
  [[nodiscard]] bool is_physical() const { return is_physical_; }

  /// The share of the line's squared norm.
  [[nodiscard]] double weight(Projector projector) const {
    return weights_.at(static_cast<std::size_t>(projector));
  }

  /// The cosines of unrelated data fall as one over this. It is n if all vectors take equal part.
  [[nodiscard]] double size() const { return size_; }

  /// Re <Phi W, W Phi> over the two norms.
  [[nodiscard]] double pion(HadronEnds phi, Reading reading) const;

  /// The like with the part of g_k in one line, which points along the pion's momentum.
  [[nodiscard]] std::array<double, 3> pion_current(HadronEnds phi) const;

  /// Phi W W W Phi^* over the two norms.
  [[nodiscard]] Complex baryon(HadronEnds phi, Reading reading) const;

 private:
  [[nodiscard]] Values transport(Reading reading) const;

  std::size_t n_;
  Values transport_;               // W
  std::array<Values, 3> spatial_;  // the parts of g1, g2 and g3
  std::array<double, 4> weights_{};
  double size_ = 0;
  bool is_physical_ = false;
};

/// Whether a time slice keeps the bound that a local elemental of n orthonormal vectors has.
/// Random numbers of order one do not.
[[nodiscard]] bool could_be_local(std::span<Complex const> slice, std::size_t n, int rank);
}  // namespace quarkloom::inputs
