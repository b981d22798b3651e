// kernels/contraction/gpu/site_teams.hpp: runs a site program, with a thread for each site.
//
// A file has the numbers of one site together, and threads need one number of all their sites
// together. So a team first transposes its propagators through scratch memory.
#pragma once
#include "kernels/contraction/gpu/teams.hpp"
#include "kernels/contraction/site_bodies.hpp"

namespace quarkloom::kernels {
class SiteColumns {
  static constexpr int at_once = 8;          // numbers of each site
  static constexpr int pitch = at_once + 1;  // so that the sites lie in different banks
  static_assert(site_components % at_once == 0);

 public:
  static constexpr int team_size = 64;
  static constexpr std::size_t scratch_bytes() {
    return bytes_of_scratch<Number>(team_size * pitch);
  }

  SiteColumns(SiteSums const& work, std::size_t first, std::size_t sites)
      : work_(work), first_(first), sites_(sites) {}

  [[nodiscard]] std::size_t teams() const { return count_parts<std::size_t>(sites_, team_size); }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    std::size_t const start = std::size_t{team_size} * team.league_rank();
    int const sites = int(lesser<std::size_t>(sites_ - start, team_size));
    auto const tile = take_scratch<Number>(team, team_size * pitch);
    auto const columns = [&](int site) {
      return SiteRows<double>{work_.scratch + start + site, work_.chunk};
    };
    auto const slots = [&](int site) {
      return SiteRows<double>{columns(site).number(work_.code.columns), work_.chunk};
    };
    for (unsigned slot = 0; slot < work_.code.quarks * site_components; slot += at_once) {
      unsigned const quark = slot / site_components;
      bool const single_precision = ((work_.slab.single_precision >> quark) & 1U) != 0;
      for_team(team, sites * at_once, [&](int at) {
        auto const site = Offset(first_ + start + at / at_once);
        tile(at / at_once * pitch + at % at_once) =
            load_raw(work_.slab.data + quark * work_.slab.pitch, single_precision,
                     site * site_components + slot % site_components + at % at_once);
      });
      team.team_barrier();
      for_team(team, sites, [&](int site) {
        for (int k = 0; k < at_once; ++k) {
          Number const value = tile(site * pitch + k);
          SiteNumber<double, 1>{{value.re}, {value.im}}.store(slots(site), slot + k);
        }
      });
      team.team_barrier();
    }
    for_team(team, sites,
             [&](int site) { run_site_code<1>(work_.code, slots(site), columns(site)); });
  }

 private:
  SiteSums work_;
  std::size_t first_, sites_;
};
}  // namespace quarkloom::kernels
