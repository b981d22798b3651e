// plot/figures.hpp: the plots of an analysis.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "analysis/results.hpp"
#include "plot/gnuplot.hpp"

namespace quarkloom::plot {
struct Analysed {
  std::string name;
  std::vector<Config> configs;
  analysis::Results results;
};

/// Correlators, effective masses, the spectrum, the convergence of Lanczos and the history.
[[nodiscard]] std::vector<Figure> figures_of(Analysed const& one);

/// The fitted energies, with a column for each correlator.
[[nodiscard]] Figure spectrum_of(std::span<Analysed const> all);
}  // namespace quarkloom::plot
