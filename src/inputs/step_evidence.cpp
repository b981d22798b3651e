#include "inputs/step_evidence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
// Deviations of one cosine of unrelated data, times TimeStep::size().
constexpr double pion_noise = 0.7;
constexpr double current_noise = 0.5;
constexpr double baryon_noise = 1.3;

// A pion's cosine is at least about this times the root of |Phi|^2 / n, the share of a vector that
// the momentum leaves among the vectors. With a smaller share than the second, it says nothing.
constexpr double pion_scale = 0.7;
constexpr double least_share = 0.01;

// A baryon's cosine is about twice this limit, given a few vectors. It falls where they are so few
// for the volume that each has a place of its own: |Phi|^2 / n^2 is 0.025 times the vectors per
// site.
constexpr double least_baryon = 0.25;
constexpr double fewest_for_baryon = 4;
// With five or six vectors, right data can fall below the limit, and even change their sign.
constexpr std::size_t fewest_vectors = 8;
constexpr double dilute = 1e-4;

constexpr std::array<char const*, readings.size()> reading_names{
    "", "complex conjugated", "transposed, with sink and source vector swapped",
    "conjugated and transposed"};

std::size_t count_readings(bool all) { return all ? readings.size() : 1; }
}  // namespace

bool Agreement::is_clear() const { return least > 0 && cosines[0] > std::max(least, 3 * noise); }

std::optional<Misfit> Agreement::misfit(char const* hadron) const {
  std::size_t const best = std::ranges::max_element(cosines) - cosines.begin();
  bool const is_unrelated = cosines[0] < least && least > 0;
  bool const is_better = cosines[best] > std::max(0.2, 4 * noise) &&
                         cosines[best] - cosines[0] > std::max(0.15, 4 * noise);
  if (!is_unrelated && !is_better) return {};
  auto const found =
      fmt::format("over one time step, {} has the cosine {:.2f}", hadron, cosines[0]);
  if (is_better || cosines[best] > std::max(1.5 * least, 3 * noise)) {
    return Misfit{fmt::format("seem to be {}: {}, but {:.2f} when that is undone",
                              reading_names.at(best), found, cosines[best]),
                  "store V^dagger D^-1 V as [sink vector, source vector], and the elementals as "
                  "docs/files.md defines them; either file may be the one that differs"};
  }
  return Misfit{fmt::format("seem to come from another configuration or other eigenvectors: {}, "
                            "where right data have more than {:.2f}",
                            found, least),
                "make both files from the same eigenvectors, whose phases matter too, and check "
                "that row r has the sink time t0 + r"};
}

void SpinEvidence::add(TimeStep const& step) {
  right_ += step.weight(Projector::right);
  reversed_ += step.weight(Projector::reversed);
  ++count_;
  chiral_ += std::max(step.weight(Projector::chiral), step.weight(Projector::other_chiral));
}

// The weights of the two directions are as E + m to E - m, and light quarks reach 1 to 2 by chance.
// The wrong basis gives 4 or more.
// Zero modes are chiral too, but give g5 less than a quarter of the norm.
std::optional<Misfit> SpinEvidence::misfit(bool known_wrong) const {
  bool const is_reversed = reversed_ > (known_wrong ? 2.5 : 5) * right_;
  bool const is_chiral =
      chiral_ > (known_wrong ? 1.2 * right_ : std::max(2.5 * right_, 0.28 * count_));
  if (!is_reversed && !is_chiral) return {};
  if (chiral_ > reversed_) {
    return Misfit{"seem to be in the other gamma basis: one time step has g5 in the place of g4",
                  "check that the data are in the basis that gamma_basis names"};
  }
  return Misfit{"seem to run backwards in time: a forward step has 1 - g4 in the place of 1 + g4",
                "check that row r has the sink time t0 + r, and that g4 has the sign of "
                "docs/deck.md"};
}

void PionEvidence::add(TimeStep const& step, physics::Momentum p, HadronEnds phi, std::size_t n) {
  double const share =
      std::min(squared_norm(phi.sink), squared_norm(phi.source)) / static_cast<double>(n);
  if (share < least_share || !could_be_local(phi.sink, n, 2) || !could_be_local(phi.source, n, 2))
    return;
  for (std::size_t k = 0; k < count_readings(all_readings_); ++k)
    sums_.at(k) += step.pion(phi, readings.at(k));
  variance_ += std::pow(pion_noise / step.size(), 2);
  expected_ += pion_scale * std::sqrt(share);
  ++count_;
  if (!all_readings_) return;
  auto& current = currents_[p];
  std::ranges::transform(current.sum, step.pion_current(phi), current.sum.begin(), std::plus{});
  current.variance += std::pow(current_noise / step.size(), 2);
  ++current.count;
}

Agreement PionEvidence::agreement() const {
  if (count_ == 0) return {};
  Agreement found{.noise = std::sqrt(variance_) / count_};
  std::ranges::transform(sums_, found.cosines.begin(), [&](double sum) { return sum / count_; });
  double const expected = expected_ / count_;
  if (expected > 6 * found.noise) found.least = expected / 3;
  return found;
}

std::optional<Misfit> PionEvidence::wrong_direction(bool has_directions) const {
  std::string example;
  int reversed = 0;
  bool is_spin_swap = true;  // g1 and g3 are antisymmetric in both bases, and g2 is symmetric
  for (auto const& [p, current] : currents_) {
    auto const& j = current.sum;
    double const size = std::hypot(j[0], j[1], j[2]);
    if (size < std::max(0.25 * current.count, 6 * std::sqrt(current.variance))) continue;
    double const norms = size * std::sqrt(physics::squared(p));
    double const along = std::inner_product(j.begin(), j.end(), p.begin(), 0.0) / norms;
    is_spin_swap = is_spin_swap && (p[1] * j[1] - p[0] * j[0] - p[2] * j[2]) / norms > 0.5;
    if (along > 0.4) continue;
    if (along < -0.5) ++reversed;
    example = fmt::format("the pion with momentum ({}) moves along ({:.1f}, {:.1f}, {:.1f})",
                          fmt::join(p, ", "), j[0] / size, j[1] / size, j[2] / size);
  }
  if (example.empty() || (!has_directions && !is_spin_swap)) return {};
  bool const has_y = std::ranges::any_of(currents_, [](auto const& c) { return c.first[1] != 0; });
  if (is_spin_swap && has_y) {
    return Misfit{"seem to have sink and source spin swapped: " + example,
                  "store the spins as [sink spin, source spin]"};
  }
  if (reversed > 0) {
    return Misfit{"show a reversed sign of momentum: " + example,
                  "project with exp(-ip.x), or list the momenta as the generator was given them; "
                  "else check the signs of g1 to g3 and the order of the two spins"};
  }
  return Misfit{"show exchanged axes: " + example,
                "store eigenvectors as [t, vector, z, y, x, colour], and list momenta in the "
                "file's order; else check the order of g1 to g3"};
}

void BaryonEvidence::add(TimeStep const& step, bool crosses_boundary, HadronEnds phi,
                         std::size_t n) {
  // Real entries are above 1e-6 on the largest lattices.
  auto const is_data = [n](std::span<Complex const> slice) {
    return squared_norm(slice) > 1e-14 * static_cast<double>(slice.size()) &&
           could_be_local(slice, n, 3);
  };
  if (n < fewest_vectors || step.size() < fewest_for_baryon || !is_data(phi.sink) ||
      !is_data(phi.source))
    return;
  auto& steps = crosses_boundary ? across_ : inside_;
  for (std::size_t k = 0; k < count_readings(all_readings_); ++k)
    steps.sums.at(k) += step.baryon(phi, readings.at(k));
  ++steps.count;
  least_ +=
      least_baryon * std::min(1.0, squared_norm(phi.sink) / static_cast<double>(n * n) / dilute);
  variance_ += std::pow(baryon_noise / step.size(), 2);
}

// The phase is left open, since it depends on the boundary and on the solver's normalisation.
Agreement BaryonEvidence::agreement() const {
  int const count = inside_.count + across_.count;
  if (count == 0) return {};
  Agreement found{.noise = std::sqrt(variance_) / count, .least = least_ / count};
  for (std::size_t k = 0; k < readings.size(); ++k)
    found.cosines.at(k) = (std::abs(inside_.sums.at(k)) + std::abs(across_.sums.at(k))) / count;
  return found;
}

std::optional<Misfit> BaryonEvidence::wrong_boundary(physics::Boundary boundary) const {
  auto const is_clear = [](Steps const& steps) {
    return std::abs(steps.sums[0]) > 1.4 * least_baryon * steps.count;
  };
  if (!is_clear(inside_) || !is_clear(across_)) return {};
  bool const antiperiodic = boundary == physics::Boundary::antiperiodic;
  double const sign = std::cos(std::arg(across_.sums[0] / inside_.sums[0]));
  if ((antiperiodic ? sign : -sign) < 0.8) return {};
  return Misfit{
      fmt::format("seem not to be {}: a baryon {} its sign across the time boundary",
                  antiperiodic ? "antiperiodic" : "periodic", antiperiodic ? "keeps" : "changes"),
      "give time_boundary as in the solver, and store the solution with no further sign "
      "where it wraps round"};
}
}  // namespace quarkloom::inputs
