#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/host_loops.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/back_end/transpose.hpp"
#include "kernels/contraction/site_bodies.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels {
namespace {
/// Calls load(first real of the site, first row) for each quark, in the precision of its file.
template <class Pack, class Load>
[[gnu::always_inline]] inline void load_quarks(SiteSums const& work, std::size_t site,
                                               SiteRows<Pack> slots, Load load) {
  for (std::size_t quark = 0; quark < work.code.quarks; ++quark) {
    std::byte const* const from = work.slab.data + quark * work.slab.pitch;
    SiteRows<Pack> const to{slots.number(quark * site_components), slots.stride};
    if (((work.slab.single_precision >> quark) & 1U) != 0) {
      load(reinterpret_cast<float const*>(from) + site * site_reals, to);
    } else {
      load(reinterpret_cast<double const*>(from) + site * site_reals, to);
    }
  }
}

/// Transposes `count` sites into rows, in square blocks that stay in registers. Further lanes
/// repeat the last site.
template <class Pack>
struct LoadSites {
  static constexpr std::size_t width = sizeof(Pack) / sizeof(double);
  std::size_t count;

  template <class Real>
  [[gnu::always_inline]] void operator()(Real const* from, SiteRows<Pack> to) const {
    for (std::size_t pack = 0; pack < site_lanes / width; ++pack) {
      Real const* sites[width];
      for (std::size_t k = 0; k < width; ++k)
        sites[k] = from + site_reals * std::min(pack * width + k, count - 1);
      for (std::size_t first = 0; first < site_reals; first += width) {
        Pack rows[width];
#pragma GCC unroll 8
        for (std::size_t k = 0; k < width; ++k) {
          double widened[width];
          std::copy_n(sites[k] + first, width, widened);
          std::memcpy(&rows[k], widened, sizeof(Pack));
        }
        transpose(rows);
#pragma GCC unroll 8
        for (std::size_t k = 0; k < width; ++k) to.data[(first + k) * to.stride + pack] = rows[k];
      }
    }
  }
};

template <class Pack>
[[gnu::always_inline]] inline void fill_with(SiteSums const& work, std::size_t first,
                                             std::size_t end) {
  constexpr std::size_t width = LoadSites<Pack>::width;
  constexpr std::size_t packs = site_lanes / width;
  SiteRows<Pack> columns{reinterpret_cast<Pack*>(work.scratch), work.chunk / width};
  SiteRows<Pack> const slots{columns.number(work.code.columns), packs};
  for (std::size_t site = first; site < end; site += site_lanes, columns.data += packs) {
    load_quarks(work, site, slots, LoadSites<Pack>{end - site});
    run_site_code<packs>(work.code, slots, columns);
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void fill_columns(SiteSums const& work, std::size_t first, std::size_t end) {
  if (has_wide_registers()) {
    fill_with<WidePack>(work, first, end);
  } else {
    fill_with<NarrowPack>(work, first, end);
  }
}
}  // namespace

void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t end) {
  fill_columns(work, first, end);
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
