// plot/matrix_elements.hpp: the plots of one matrix element.
#pragma once
#include <vector>

#include "analysis/three_point/matrix_elements.hpp"
#include "plot/gnuplot.hpp"

namespace quarkloom::plot {
/// `number` is its row in the correlator's table. Those with nothing to show are empty.
[[nodiscard]] std::vector<Figure> figures_of(analysis::MatrixElement const& element,
                                             std::size_t number);
}  // namespace quarkloom::plot
