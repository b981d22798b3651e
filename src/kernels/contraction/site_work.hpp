// kernels/contraction/site_work.hpp: sums over lattice sites, as plain data.
//
// The same short program runs at every site. It turns the propagators there into columns of
// complex numbers, and one real matrix product then weights the sites with all phases at once.
#pragma once
#include <cstddef>
#include <cstdint>

namespace quarkloom::kernels {
/// The complex numbers of a propagator at one site. Quark q's fill the slots from q times this.
inline constexpr int site_components = 144;
inline constexpr std::size_t site_reals = 2 * std::size_t{site_components};
inline constexpr int most_site_quarks = 64;

/// A CPU runs this many sites side by side.
inline constexpr int site_lanes = 16;

enum class TermKind : std::uint8_t { left, left_times_right, conjugate_left_times_right };

struct SiteTerm {
  std::uint32_t left = 0, right = 0;  // slots
};

/// coefficient * (the next `added` terms - the next `subtracted` terms).
struct SiteGroup {
  double re = 1, im = 0;
  std::uint32_t added = 0, subtracted = 0;
};

/// The sum of the next `groups` groups, of which the first has the coefficient 1.
struct SiteValue {
  static constexpr std::int32_t nowhere = -1;

  TermKind kind{};
  std::uint32_t groups = 0;
  std::int32_t slot = nowhere, column = nowhere;
};

/// The lists are in device memory.
struct SiteCode {
  SiteValue const* values = nullptr;
  SiteGroup const* groups = nullptr;
  SiteTerm const* terms = nullptr;
  std::uint32_t value_count = 0, quarks = 0, slots = 0, columns = 0;
};

/// Consecutive sites of each quark's propagator, in the precision of its file.
struct SiteSlab {
  std::byte const* data = nullptr;
  std::size_t pitch = 0;  // bytes from one quark to the next
  std::size_t sites = 0;
  std::uint64_t single_precision = 0;  // a bit for each quark
};

/// sums[phase][column][re or im] (+)= the sum over sites of column(site) phases[phase][site].
struct SiteSums {
  SiteCode code;
  SiteSlab slab;
  double const* phases = nullptr;
  std::size_t phase_count = 0, phase_stride = 0;
  std::size_t chunk = 0;      // sites in one product; a multiple of site_lanes
  double* scratch = nullptr;  // of scratch_doubles(), from the start of a cache line
  double* sums = nullptr;
  bool accumulate = false;
};

/// The columns of one chunk, then the slots of the sites that run side by side.
[[nodiscard]] constexpr std::size_t scratch_doubles(SiteCode const& code, std::size_t chunk,
                                                    bool on_host) {
  return 2 * (code.columns * chunk + code.slots * (on_host ? site_lanes : chunk));
}
}  // namespace quarkloom::kernels
