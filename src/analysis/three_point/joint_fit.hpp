// analysis/three_point/joint_fit.hpp: fits a three-point function together with its two-point
// functions.
#pragma once
#include "analysis/three_point/element.hpp"

namespace quarkloom::analysis {
/// Sets the observable, the summary and the ratios' model, which must follow add_ratios(). Returns
/// false if too few times lie between source and sink.
[[nodiscard]] bool fit_jointly(Element const& element, Options const& options,
                               MatrixElement& result);
}  // namespace quarkloom::analysis
