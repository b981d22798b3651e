// analysis/three_point/ratios.hpp: the estimates of a matrix element that need no model.
#pragma once
#include "analysis/three_point/element.hpp"

namespace quarkloom::analysis {
/// What turns an element's value at this time into the usual ratio, in which the ground states'
/// exponentials cancel. Nothing if a two-point function is lacking.
[[nodiscard]] std::optional<Observable> ratio_factor(Element const& element, InsertionTime time);

/// Sets the ratios and the slopes, and the estimates from them.
void add_ratios(Element const& element, MatrixElement& result);
}  // namespace quarkloom::analysis
