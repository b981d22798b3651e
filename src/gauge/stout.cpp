#include "gauge/stout.hpp"

#include "core/in_parallel.hpp"
#include "core/signals.hpp"

namespace quarkloom::gauge {
namespace {
/// exp of the traceless antihermitian part A of `a`. By Cayley and Hamilton, A^3 = p A + q, so each
/// term of the series is three numbers times 1, A and A^2.
ColourMatrix rotation(ColourMatrix const& a) {
  constexpr int most_terms = 60;
  ColourMatrix generator = 0.5 * (a + -1.0 * adjoint(a));
  Complex const mean = trace(generator) / double{colours};
  for (int c = 0; c < colours; ++c) generator(c, c) -= mean;
  ColourMatrix const square = generator * generator;
  double const p = trace(square).real() / 2;
  Complex q;
  for (int k = 0; k < colours * colours; ++k)
    q += square.entries.at(k) * generator(k % colours, k / colours) / 3.0;

  std::array<Complex, 3> term{1, 0, 0};
  auto sum = term;
  for (int k = 1; k < most_terms; ++k) {
    double const share = 1.0 / k;
    term = {share * q * term[2], share * (term[0] + p * term[2]), share * term[1]};
    double size = 0;
    for (std::size_t power = 0; power < term.size(); ++power) {
      sum.at(power) += term.at(power);
      size += std::abs(term.at(power).real()) + std::abs(term.at(power).imag());
    }
    if (size < 1e-19) break;
  }
  ColourMatrix result;
  for (std::size_t k = 0; k < result.entries.size(); ++k) {
    result.entries.at(k) = sum[0] * unit_link.entries.at(k) + sum[1] * generator.entries.at(k) +
                           sum[2] * square.entries.at(k);
  }
  return result;
}
}  // namespace

GaugeField smeared(GaugeField field, Stout stout, int threads) {
  int const plane = field.lattice.extents()[0] * field.lattice.extents()[1];
  auto next = stout.steps > 0 ? field.links : std::vector<SiteLinks>{};
  for (int step = 0; step < stout.steps; ++step) {
    in_parallel(threads, field.lattice.sites() / plane, [&](int k) {
      throw_if_stopped();
      for (int site = k * plane; site < (k + 1) * plane; ++site) {
        for (int mu = 0; mu < time_axis; ++mu) {
          ColourMatrix const& link = field.links[site][mu];
          next[site][mu] =
              rotation(-stout.rho * (link * staples(field, site, mu, time_axis))) * link;
        }
      }
    });
    field.links.swap(next);
  }
  return field;
}
}  // namespace quarkloom::gauge
