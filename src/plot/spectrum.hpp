// plot/spectrum.hpp: the plots of a whole study.
#pragma once
#include <span>

#include "plot/figures.hpp"

namespace quarkloom::plot {
/// A column for each correlator, by frame, with its free levels and thresholds. Single hadrons are
/// left out where there are such levels. Energies are centre-of-mass ones if all are known.
[[nodiscard]] Figure spectrum_of(std::span<Analysed const> all,
                                 analysis::Scales const& scales = {});

[[nodiscard]] Figure dispersion_of(std::span<analysis::Dispersion const> dispersions);
}  // namespace quarkloom::plot
