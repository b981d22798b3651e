#include "ensemble/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "deck/config_table.hpp"

namespace quarkloom::ensemble {
std::vector<double> read_weights(std::filesystem::path const& path,
                                 std::span<Config const> configs) {
  auto const table = deck::read_config_table(path, {"weight"});
  bool const has_streams =
      std::ranges::adjacent_find(configs, std::not_equal_to{}, &Config::stream) != configs.end();
  if (has_streams && !table.empty() && table.begin()->first.stream.empty()) {
    throw InputError(Problem{path.string(),
                             "the ensemble has several streams, but the lines name none",
                             "write the stream, the configuration and its weight on each line"});
  }
  std::vector<double> weights;
  std::vector<Config> lacking;
  for (auto const& config : configs) {
    auto const weight = deck::look_up(table, config);
    if (!weight) lacking.push_back(config);
    weights.push_back(weight.value_or(0));
  }
  if (!lacking.empty()) {
    throw InputError(Problem{path.string(),
                             "these configurations have no weight: " + list_configs(lacking),
                             "write a configuration and its weight on each line, after the stream "
                             "if there is one; a data set's samples count from 1"});
  }
  return weights;
}

void require_usable(std::span<double const> weights, std::string const& place) {
  constexpr double least_samples = 4;
  double const largest =
      std::abs(std::ranges::max(weights, {}, [](double weight) { return std::abs(weight); }));
  double sum = 0;
  double squares = 0;
  for (double const weight : weights) {
    sum += weight / largest;
    squares += weight / largest * (weight / largest);
  }
  double const samples = largest > 0 ? sum * sum / squares : 0;
  constexpr auto remedy =
      "check that the column holds the factors themselves, and not their logarithms";
  bool const are_enough =
      samples >= std::min(least_samples, 0.5 * static_cast<double>(weights.size()));
  if (are_enough && sum > 0) return;
  if (are_enough) throw InputError(Problem{place, "the mean of the weights is negative", remedy});
  throw InputError(
      Problem{place,
              fmt::format("the weights cancel, or a few outweigh the rest: they leave {:.1f} "
                          "effective samples of {}",
                          samples, weights.size()),
              remedy});
}
}  // namespace quarkloom::ensemble
