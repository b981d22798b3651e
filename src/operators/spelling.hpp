// operators/spelling.hpp: quark content as a deck's expression.
//
// Each term has one of 16 spin matrices. A deck then has few patterns of spins, however many
// hadrons it has, and its Wick expansion stays short.
#pragma once
#include <string>

#include "operators/coefficients.hpp"
#include "operators/quark_content.hpp"
#include "physics/spin.hpp"

namespace quarkloom::operators {
/// The value of a deck's expression that is a spin matrix or a number.
[[nodiscard]] physics::SpinMatrix spin_matrix_of(std::string_view expression);

/// Leaves out what cancels to rounding.
[[nodiscard]] std::string spell(QuarkContent const& content, Coefficients& coefficients);
}  // namespace quarkloom::operators
