#include "kernels/elementals/at_rest.hpp"

#include <algorithm>

#include "kernels/contraction/panels.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t sites_at_once = 32;
}  // namespace

SumAtRest::SumAtRest(std::size_t most_rights)
    : left_(sites_at_once * colour_rows * lanes),
      left_panels_(panel_doubles(lanes, 3 * sites_at_once)),
      right_panels_(panel_doubles(most_rights, 3 * sites_at_once)) {}

void SumAtRest::operator()(Factors factors, std::size_t sites, std::span<Strip const> strips,
                           std::size_t first_right, std::vector<Complex>& sums) {
  std::size_t const rights = strips.front().end - first_right;
  sums.assign(strips.size() * lanes * rights, 0.0);
  Lookahead next;
  for (std::size_t done = 0; done < sites; done += sites_at_once) {
    std::size_t const count = std::min(sites_at_once, sites - done);
    std::size_t const inner = 3 * count;
    pack_planes(factors.right + first_right, factors.stride, rights, inner, right_panels_.data());
    // Each product fetches its share of the next sites.
    std::size_t const ahead = std::min(sites_at_once, sites - done - count);
    std::size_t const share = 3 * ahead * factors.stride / strips.size();
    for (std::size_t s = 0; s < strips.size(); ++s) {
      next.clear();
      for (auto const* field :
           {factors.right, factors.first == factors.right ? nullptr : factors.first}) {
        if (field != nullptr && share > 0)
          next.add(reinterpret_cast<Complex const*>(field) + inner * factors.stride + s * share,
                   share);
      }
      make_left_factors(left_.data(), factors, count, strips[s]);
      pack_planes(left_.data(), lanes, lanes, inner, left_panels_.data());
      std::size_t const skipped = (strips[s].begin - first_right) / 8 * 8;
      PanelPair const pair{left_panels_.data(),
                           right_panels_.data() + panel_doubles(skipped, inner)};
      Complex* const result = &sums[s * lanes * rights + skipped];
      multiply({lanes, rights - skipped, inner, {&pair, 1}, result, result, rights}, next);
    }
    factors.advance(count);
  }
}
}  // namespace quarkloom::kernels
