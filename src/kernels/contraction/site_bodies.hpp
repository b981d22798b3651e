// kernels/contraction/site_bodies.hpp: the loops that run a site program. A CPU worker
// calls them for several packs of sites, each a vector register; a GPU thread calls them for one
// site.
#pragma once
#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/site_work.hpp"

// std::array cannot be indexed on a device.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace quarkloom::kernels {
/// Complex numbers at neighbouring sites: number k has its real parts in row 2 k, and its imaginary
/// parts in the next.
template <class Pack>
struct SiteRows {
  Pack* data;
  std::size_t stride;

  [[nodiscard]] QUARKLOOM_BODY Pack* number(std::size_t k) const { return data + 2 * k * stride; }
};

template <class Pack, int Packs>
struct SiteNumber {
  Pack re[Packs]{}, im[Packs]{};

  QUARKLOOM_BODY void store(SiteRows<Pack> to, std::size_t number) const {
    for (int k = 0; k < Packs; ++k) {
      to.number(number)[k] = re[k];
      to.number(number)[to.stride + k] = im[k];
    }
  }

  template <TermKind Kind, bool Subtract>
  QUARKLOOM_BODY void add(SiteTerm const*& term, std::uint32_t count, SiteRows<Pack> slots) {
    constexpr bool negate_im = Subtract != (Kind == TermKind::conjugate_left_times_right);
    for (SiteTerm const* const end = term + count; term != end; ++term) {
      Pack const* const a = slots.number(term->left);
      Pack const* const b = slots.number(term->right);
      for (int k = 0; k < Packs; ++k) {
        Pack const a_re = Subtract ? -a[k] : a[k];
        Pack const a_im = negate_im ? -a[slots.stride + k] : a[slots.stride + k];
        if constexpr (Kind == TermKind::left) {
          re[k] += a_re;
          im[k] += a_im;
        } else {
          re[k] = re[k] + a_re * b[k] - a_im * b[slots.stride + k];
          im[k] = im[k] + a_re * b[slots.stride + k] + a_im * b[k];
        }
      }
    }
  }

  template <TermKind Kind>
  QUARKLOOM_BODY void add(SiteGroup const*& group, std::uint32_t groups, SiteTerm const*& term,
                          SiteRows<Pack> slots) {
    add<Kind, false>(term, group->added, slots);
    add<Kind, true>(term, group->subtracted, slots);
    for (SiteGroup const* const end = group + groups; ++group != end;) {
      SiteNumber part;
      part.add<Kind, false>(term, group->added, slots);
      part.add<Kind, true>(term, group->subtracted, slots);
      for (int k = 0; k < Packs; ++k) {
        re[k] = re[k] + group->re * part.re[k] - group->im * part.im[k];
        im[k] = im[k] + group->re * part.im[k] + group->im * part.re[k];
      }
    }
  }
};

/// From the propagators in the first slots to the columns.
template <int Packs, class Pack>
QUARKLOOM_BODY void run_site_code(SiteCode const& code, SiteRows<Pack> slots,
                                  SiteRows<Pack> columns) {
  SiteGroup const* group = code.groups;
  SiteTerm const* term = code.terms;
  for (std::uint32_t k = 0; k < code.value_count; ++k) {
    SiteValue const value = code.values[k];
    SiteNumber<Pack, Packs> sum;
    if (value.kind == TermKind::left) {
      sum.template add<TermKind::left>(group, value.groups, term, slots);
    } else if (value.kind == TermKind::left_times_right) {
      sum.template add<TermKind::left_times_right>(group, value.groups, term, slots);
    } else {
      sum.template add<TermKind::conjugate_left_times_right>(group, value.groups, term, slots);
    }
    if (value.slot != SiteValue::nowhere) sum.store(slots, value.slot);
    if (value.column != SiteValue::nowhere) sum.store(columns, value.column);
  }
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
