#include "analysis/three_point/blocks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/three_point/element.hpp"

namespace quarkloom::analysis {
namespace {
constexpr double sigmas_of_a_link = 5;
constexpr std::size_t separations_tried = 4;

// So few that they are independent.
constexpr int bins_of_a_link = 25;

// Of the diagonal: what single precision leaves of a zero.
constexpr double rounding_of_a_link = 1e-5;

/// The size of a mean, and its error.
Estimate size_of(Data const& data, std::size_t sink, std::size_t source, std::size_t separation) {
  Rows rows;
  for (std::size_t config = 0; config < data.configs.size(); ++config) {
    Complex const value = data.values[data.index(config, sink, source, separation)];
    rows.push_back({value.real(), value.imag()});
  }
  Chain const chain{.bin_size = std::max(1, static_cast<int>(rows.size()) / bins_of_a_link)};
  auto const real = mean_of(rows, 0);
  auto const imaginary = mean_of(rows, 1);
  return {std::hypot(real.value, imaginary.value),
          std::hypot(chain.binned_error(real), chain.binned_error(imaginary))};
}

bool are_linked(Data const& data, std::size_t a, std::size_t b,
                std::map<int, std::size_t> const& separations) {
  return std::ranges::any_of(separations, [&](auto const& separation) {
    std::size_t const at = separation.second;
    double const round_off = rounding_of_a_link * std::sqrt(size_of(data, a, a, at).value *
                                                            size_of(data, b, b, at).value);
    return std::ranges::any_of(
        std::array{size_of(data, a, b, at), size_of(data, b, a, at)},
        [&](Estimate each) { return !(each.value <= sigmas_of_a_link * each.error + round_off); });
  });
}
}  // namespace

std::vector<std::vector<std::string>> blocks_of(
    Data const& data, std::span<std::optional<physics::Momentum> const> momenta) {
  std::map<int, std::size_t> separations;
  for (std::size_t k = 0; k < data.separations.size(); ++k) {
    if (data.separations[k] >= 0) separations[data.separations[k]] = k;
  }
  while (separations.size() > separations_tried) separations.erase(separations.rbegin()->first);

  std::vector<std::size_t> first(data.sinks.size());  // of each operator's block
  std::iota(first.begin(), first.end(), 0);
  for (std::size_t b = 0; b < first.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      if (first[a] == first[b] || momenta[a] != momenta[b] || !are_linked(data, a, b, separations))
        continue;
      std::size_t const kept = std::min(first[a], first[b]);
      std::size_t const merged = std::max(first[a], first[b]);
      std::ranges::replace(first, merged, kept);
    }
  }
  std::vector<std::vector<std::string>> blocks(first.size());
  for (std::size_t k = 0; k < first.size(); ++k) blocks[first[k]].push_back(data.sinks[k]);
  std::erase_if(blocks, [](auto const& block) { return block.empty(); });
  return blocks;
}
}  // namespace quarkloom::analysis
