#include "analysis/scattering/singles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "analysis/notation.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
namespace {
/// Another direction of the same p^2 serves if there is no better.
Single const* find_single(Hadron const& hadron, std::span<Single const> singles) {
  auto const rank = [&](Single const& single) {
    return std::tuple(single.hadron.species != hadron.species || single.hadron.p2() != hadron.p2(),
                      !single.hadron.is_like(hadron), single.level.is_upper_bound,
                      single.hadron.label != hadron.label, single.level.energy.error);
  };
  auto const best = std::ranges::min_element(singles, {}, rank);
  return best == singles.end() || std::get<0>(rank(*best)) ? nullptr : &*best;
}

std::vector<Single const*> find_all(Product const& product, std::span<Single const> singles) {
  std::vector<Single const*> found;
  for (auto const& hadron : product) found.push_back(find_single(hadron, singles));
  if (found.size() < 2 || std::ranges::count(found, nullptr) > 0) found.clear();
  return found;
}

Observable sum_of(std::vector<Single const*> const& singles) {
  Observable sum;
  for (auto const* single : singles) sum.add(1, single->level.observable);
  return sum;
}

std::optional<Estimate> thermal_energy(std::vector<Single const*> const& singles) {
  auto const backward = std::ranges::min_element(singles, {}, [](Single const* single) {
    return std::pair(!single->goes_backward, single->level.energy.value);
  });
  if (backward == singles.end() || !(*backward)->goes_backward) return {};
  return (*backward)->chain.estimate(sum_of(singles).add(-2, (*backward)->level.observable));
}

void add_threshold(Product product, std::span<Single const> singles, Results& results) {
  std::vector<std::string> species;
  for (auto& hadron : product) {
    hadron.momentum = {};
    species.push_back(hadron.species);
  }
  auto const name = fmt::format("{}", fmt::join(species, " "));
  auto const at_rest = find_all(product, singles);
  if (!at_rest.empty() && std::ranges::count(results.thresholds, name, &Threshold::name) == 0)
    results.thresholds.push_back({name, results.chain.estimate(sum_of(at_rest))});
}

void note_doubts(Single const& used, std::span<Single const> singles,
                 std::set<std::string>& notes) {
  auto const [value, error] = used.level.energy;
  if (used.level.is_upper_bound)
    notes.insert(fmt::format(
        "Free levels rest on {}, which is only an upper bound, so shifts may be too low.",
        used.correlator));
  for (auto const& other : singles) {
    auto const energy = other.level.energy;
    if (!other.hadron.is_like(used.hadron) ||
        std::abs(energy.value - value) < 3 * std::hypot(energy.error, error))
      continue;
    notes.insert(fmt::format("Free levels take {} from {}, but {} gives {} for the same hadron.",
                             with_error(used.level.energy), used.correlator, other.correlator,
                             with_error(energy)));
  }
}
}  // namespace

std::optional<Single> single_of(Data const& data, Series const& lowest, Results const& results) {
  if (data.products.empty() ||
      std::ranges::any_of(data.products, [](Product const& each) { return each.size() != 1; }))
    return {};
  auto const& level = results.fit.front();
  return Single{
      data.name,     data.products[level.leading].front(),  lowest.shape().mirror != 0, level,
      results.chain, std::make_shared<Series const>(lowest)};
}

std::vector<Single const*> singles_of(Data const& data, std::size_t sink,
                                      std::span<Single const> singles) {
  return data.products.empty() ? std::vector<Single const*>{}
                               : find_all(data.products[sink], singles);
}

std::optional<FreeLevel> free_level(Data const& data, std::size_t sink,
                                    std::span<Single const> singles) {
  auto const found = singles_of(data, sink, singles);
  if (found.empty()) return {};
  FreeLevel level{.name = data.sinks[sink], .observable = sum_of(found)};
  for (auto const* single : found) level.singles.push_back(single->correlator);
  return level;
}

std::vector<Estimate> thermal_energies(Data const& data, std::size_t sink,
                                       std::span<Single const> singles) {
  std::vector<Single const*> lightest;
  for (std::size_t other = 0; other < data.sinks.size(); ++other) {
    auto found = singles_of(data, other, singles);
    if (!found.empty() && (lightest.empty() || sum_of(found).value < sum_of(lightest).value))
      lightest = std::move(found);
  }
  std::vector<Estimate> energies;
  for (auto const& product : {singles_of(data, sink, singles), lightest}) {
    auto const energy = thermal_energy(product);
    // No fit could tell apart two terms that stay within a fifth of each other.
    if (energy && (energies.empty() ||
                   std::abs(energy->value - energies[0].value) * data.separations.back() > 0.2))
      energies.push_back(*energy);
  }
  return energies;
}

void add_free_levels(Data const& data, std::span<Single const> singles, Results& results) {
  std::set<std::string> missing;
  std::set<std::string> doubts;
  auto& levels = results.free_levels;
  for (std::size_t sink = 0; sink < data.products.size(); ++sink) {
    auto const& product = data.products[sink];
    add_threshold(product, singles, results);
    for (auto const& hadron : product) {
      if (product.size() > 1 && find_single(hadron, singles) == nullptr)
        missing.insert(fmt::format("{} at p^2 = {}", hadron.label, hadron.p2()));
    }
    for (auto const* single : singles_of(data, sink, singles))
      note_doubts(*single, singles, doubts);
    auto level = free_level(data, sink, singles);
    if (!level || std::ranges::count(levels, level->singles, &FreeLevel::singles) > 0) continue;
    level->energy = results.chain.estimate(level->observable);
    levels.push_back(std::move(*level));
  }
  std::ranges::sort(levels, {}, [](FreeLevel const& level) { return level.energy.value; });
  results.notes.insert(results.notes.end(), doubts.begin(), doubts.end());
  if (missing.empty()) return;
  results.notes.push_back(
      fmt::format("Shifts need the energies of single hadrons, but no fit gives that of {}.",
                  fmt::join(missing, ", ")));
}
}  // namespace quarkloom::analysis
