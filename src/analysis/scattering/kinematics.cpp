#include "analysis/scattering/kinematics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/notation.hpp"

namespace quarkloom::analysis {
namespace {
constexpr double hbar_c = 197.3269804;  // MeV fm
/// On lattices that are fine enough for a study, artefacts move the speed of light by less.
constexpr double largest_artefact = 0.1;

Observable squared(Observable const& x) { return x.mapped(x.value * x.value, 2 * x.value); }

Observable root(Observable const& x) {
  double const value = std::sqrt(x.value);
  return x.mapped(value, 0.5 / value);
}

using ByMomentum = std::map<int, Single const*>;

/// A straight line by least squares. Its errors allow for the points' correlation. Returns the
/// slope.
std::optional<Observable> fit_line(ByMomentum const& singles, Dispersion& dispersion) {
  auto const& chain = singles.begin()->second->chain;
  double total = 0;
  double centre = 0;
  for (auto const& [p2, single] : singles) {
    auto const [energy, error] = single->level.energy;
    double const weight = std::pow(
        dispersion.points.emplace_back(Point{p2, energy * energy, 2 * energy * error}).error, -2);
    total += weight;
    centre += weight * p2;
  }
  centre /= total;
  double spread = 0;
  for (auto const& [p2, value, error] : dispersion.points)
    spread += std::pow((p2 - centre) / error, 2);
  Observable slope;
  Observable intercept;
  for (auto const& [p2, value, error] : dispersion.points) {
    auto const square = squared(singles.at(p2)->level.observable);
    slope.add((p2 - centre) / (error * error * spread), square);
    intercept.add(1 / (error * error * total), square);
  }
  intercept.add(-centre, slope);
  if (!(slope.value > 0) || !(intercept.value > 0)) return {};
  for (auto const& [p2, value, error] : dispersion.points)
    dispersion.chi2 += std::pow((value - intercept.value - slope.value * p2) / error, 2);
  dispersion.mass = chain.estimate(root(intercept));
  dispersion.slope = chain.estimate(slope);
  return slope;
}

std::optional<Observable> centre_of_mass(Observable const& energy, Results const& results,
                                         Kinematics const& kinematics) {
  if (!results.momentum) return {};
  int const p2 = physics::squared(*results.momentum);
  if (p2 == 0) return energy;
  if (!kinematics.unit_p2) return {};
  auto square = squared(energy);
  if (!(square.add(-p2, *kinematics.unit_p2).value > 0)) return {};
  return root(square);
}
}  // namespace

void Scales::check() const {
  Problems problems;
  for (auto const& [name, value] : {std::pair{"--extent", 1.0 * extent.value_or(1)},
                                    {"--anisotropy", anisotropy.value_or(1)},
                                    {"--spacing", spacing.value_or(1)}}) {
    if (!(value > 0) || !std::isfinite(value))
      problems.add({name, fmt::format("{} is out of range", value), "give a positive number"});
  }
  if (anisotropy && !extent)
    problems.add({"--anisotropy", "it fixes the momenta only together with the extent",
                  "give --extent too"});
  problems.throw_if_any();
}

Estimate Scales::in_mev(Estimate energy) const {
  return {energy.value * hbar_c / spacing.value(), energy.error * hbar_c / spacing.value()};
}

Kinematics kinematics_of(std::span<Single const> singles, Scales const& scales) {
  std::map<std::string, ByMomentum> by_species;
  for (auto const& single : singles) {
    if (single.level.is_upper_bound) continue;
    auto& best = by_species[single.hadron.species][single.hadron.p2()];
    if (best == nullptr || single.level.energy.error < best->level.energy.error) best = &single;
  }
  Kinematics kinematics;
  double const xi = scales.anisotropy.value_or(1);
  double const unit = 2 * std::numbers::pi / (xi * scales.extent.value_or(1));
  std::optional<Dispersion> best;
  for (auto const& [species, by_momentum] : by_species) {
    Dispersion dispersion{species};
    auto const slope = by_momentum.size() > 1 ? fit_line(by_momentum, dispersion) : std::nullopt;
    if (!slope) continue;
    if (scales.extent) {
      double const speed = std::sqrt(slope->value) / unit;
      double const relative = dispersion.slope.error / (2 * slope->value);
      dispersion.speed_of_light = {speed, relative * speed};
      dispersion.anisotropy = {xi / speed, relative * xi / speed};
    }
    if (!best || dispersion.slope.error < best->slope.error) {
      best = dispersion;
      kinematics.unit_p2 = slope;
    }
    kinematics.dispersions.push_back(std::move(dispersion));
  }
  auto const speed = best ? best->speed_of_light : std::nullopt;
  bool const is_contradicted =
      speed && std::abs(speed->value - 1) > std::max(largest_artefact, 3 * speed->error);
  if (is_contradicted) {
    kinematics.notes.push_back(
        fmt::format("The speed of light of {} is {}, as for an anisotropy of {}. Check --extent "
                    "and --anisotropy.",
                    best->species, with_error(*speed), with_error(*best->anisotropy)));
  }
  if (scales.anisotropy || (scales.extent && !is_contradicted)) {
    kinematics.unit_p2 = {unit * unit};
  } else if (best) {
    kinematics.notes.push_back(
        fmt::format("Momenta are measured by the dispersion relation of {}; {} fixes them.",
                    best->species, scales.extent ? "--anisotropy" : "--extent"));
  }
  return kinematics;
}

void add_centre_of_mass(Kinematics const& kinematics, Results& results) {
  auto const add = [&](auto& level) {
    if (auto const energy = centre_of_mass(level.observable, results, kinematics))
      level.centre_of_mass = results.chain.estimate(*energy);
  };
  for (auto& level : results.fit) add(level);
  for (auto& level : results.free_levels) add(level);
  if (results.momentum && kinematics.unit_p2 &&
      !std::ranges::all_of(results.fit,
                           [](Level const& level) { return level.centre_of_mass.has_value(); }))
    results.notes.emplace_back(
        "A level lies below its momentum, and so has no centre-of-mass energy.");
}
}  // namespace quarkloom::analysis
