// inputs/elemental_gaps.hpp: finds what was never written in one time slice of an elemental.
#pragma once
#include <cstddef>
#include <span>
#include <string>

#include "files/gaps.hpp"
#include "physics/operator.hpp"

namespace quarkloom::inputs {
/// With normalised vectors, an elemental whose entries are all below this may be rounding noise.
inline constexpr double elemental_noise = 1e-6;

/// What is known of an elemental before its values are seen.
struct ElementalKind {
  physics::Elemental elemental;
  files::Fill fill;
  bool on_gauge_field = false;  // then no selection rule makes it vanish
  bool may_vanish = false;      // on any field; see physics::vanishes_on()
};

/// Why a slice of finite values for n vectors must not be zero, or null if it may be or is not.
[[nodiscard]] char const* forbidden_vanishing(std::span<Complex const> slice, std::size_t n,
                                              ElementalKind const& kind);

/// The words for partly_written(), or "" if the slice is whole. Allocates only for those words.
[[nodiscard]] std::string find_elemental_gap(std::span<Complex const> slice, std::size_t n,
                                             ElementalKind const& kind);

/// Whether a tensor::Survey shows that both of those would find nothing.
[[nodiscard]] bool is_plainly_whole(double norm, double oddities, ElementalKind const& kind);
}  // namespace quarkloom::inputs
