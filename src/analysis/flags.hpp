// analysis/flags.hpp: finds exceptional configurations by the median and the median absolute
// deviation.
#pragma once
#include <span>
#include <vector>

#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
/// `threshold` is in robust standard deviations. It is raised for small ensembles, whose median
/// absolute deviation may be far too small by chance.
[[nodiscard]] std::vector<Flag> exceptional_configs(std::span<Series const> series,
                                                    std::span<Config const> configs,
                                                    double threshold);
}  // namespace quarkloom::analysis
