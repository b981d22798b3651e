// plot/figures.hpp: the plots of an analysis.
#pragma once
#include <string>
#include <vector>

#include "analysis/scattering/kinematics.hpp"
#include "plot/gnuplot.hpp"

namespace quarkloom::plot {
struct Analysed {
  std::string name;
  std::vector<Config> configs;
  analysis::Results results;
};

/// Every kind of plot of one correlator. Those with nothing to show are empty.
[[nodiscard]] std::vector<Figure> figures_of(Analysed const& one,
                                             analysis::Scales const& scales = {});
}  // namespace quarkloom::plot
