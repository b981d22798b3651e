#include "ensemble/equal_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/text.hpp"

namespace quarkloom::ensemble {
namespace {
namespace fs = std::filesystem;

/// Each separation is compared on its own scale, since correlators fall by many orders.
bool agree(std::span<Complex const> a, std::span<Complex const> b, std::size_t separations,
           double tolerance) {
  for (std::size_t t = 0; t < separations; ++t) {
    double size = 0;
    double miss = 0;
    for (std::size_t k = t; k < a.size(); k += separations) {
      size += std::abs(a[k]);
      miss += std::abs(a[k] - b[k]);
    }
    if (miss > tolerance * size) return false;
  }
  return true;
}

/// Pairs of members with equal values of one correlator. Those have nearly equal sums of moduli,
/// so only neighbours in the order of that sum need be compared.
std::vector<std::pair<Config, Config>> equal_members(results::Ensemble const& ensemble,
                                                     std::size_t correlator) {
  std::size_t const separations =
      ensemble.correlators[correlator].separations(ensemble.separations).size();
  // Among thousands of true samples, one or two numbers can agree to many digits by chance.
  double const tolerance = separations < 3 ? 1e-13 : separations < 6 ? 1e-8 : 1e-6;
  std::vector<std::pair<double, results::Member const*>> sorted;
  for (auto const& member : ensemble.members) {
    auto const& values = member.correlators[correlator];
    double const size = std::accumulate(values.begin(), values.end(), 0.0,
                                        [](double sum, Complex z) { return sum + std::abs(z); });
    if (size > 0) sorted.emplace_back(size, &member);
  }
  std::ranges::sort(sorted);
  std::vector<std::pair<Config, Config>> pairs;
  for (auto own = sorted.begin(); own != sorted.end(); ++own) {
    for (auto next = own + 1; next != sorted.end() && next->first <= own->first * (1 + tolerance);
         ++next) {
      if (!agree(own->second->correlators[correlator], next->second->correlators[correlator],
                 separations, tolerance))
        continue;
      pairs.emplace_back(std::minmax(own->second->config, next->second->config));
      break;
    }
  }
  return pairs;
}

constexpr auto equal_remedy =
    "equal data are one sample: check whether an input was copied or linked, and leave one out";
}  // namespace

void RepeatedInputs::add(fs::path const& path, results::Output const& output) {
  for (auto const& [name, fingerprint] : output.fingerprints) {
    // A meson at rest has the same elemental on every configuration, and a noise may repeat.
    if (name.kind == provenance::ArrayName::Kind::elemental ||
        name.kind == provenance::ArrayName::Kind::noise)
      continue;
    std::uint64_t sum = 0;
    for (auto const& [row, hash] : fingerprint.rows) sum += hash;
    auto const& config = configs_.try_emplace(sum, output.config).first->second;
    if (config == output.config) continue;
    throw InputError(Problem{path.string(),
                             fmt::format("configurations {} and {} have equal values in {}",
                                         name_of(config), name_of(output.config), describe(name)),
                             equal_remedy});
  }
}

void find_equal_samples(results::Ensemble const& ensemble,
                        std::map<Config, fs::path> const& origins, Problems& problems) {
  for (std::size_t k = 0; k < ensemble.correlators.size(); ++k) {
    auto const pairs = equal_members(ensemble, k);
    for (auto const& [first, second] : pairs) {
      problems.add(
          {origins.at(second).string(),
           fmt::format("configurations {} and {} have equal values in the correlator {}",
                       name_of(first), name_of(second), printable(ensemble.correlators[k].name)),
           equal_remedy});
    }
    if (!pairs.empty()) return;
  }
}
}  // namespace quarkloom::ensemble
