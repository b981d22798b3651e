#include "sample/markov_chain.hpp"

#include <cmath>

#include "core/in_parallel.hpp"
#include "core/signals.hpp"
#include "sample/random.hpp"

namespace quarkloom::sample {
namespace {
constexpr int reflections_per_update = 3;

/// [[a, b], [-b*, a*]]
struct Su2 {
  Complex a, b;
};

Su2 operator*(Su2 const& x, Su2 const& y) {
  return {x.a * y.a - x.b * std::conj(y.b), x.a * y.b + x.b * std::conj(y.a)};
}

void multiply_rows(Su2 const& x, int i, int j, gauge::ColourMatrix& matrix) {
  for (int c = 0; c < gauge::colours; ++c) {
    Complex const upper = x.a * matrix(i, c) + x.b * matrix(j, c);
    matrix(j, c) = std::conj(x.a) * matrix(j, c) - std::conj(x.b) * matrix(i, c);
    matrix(i, c) = upper;
  }
}

std::array<double, 3> random_direction(Random& random) {
  for (;;) {
    std::array const v{random.symmetric(), random.symmetric(), random.symmetric()};
    double const length = std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    if (length > 0 && length <= 1) return {v[0] / length, v[1] / length, v[2] / length};
  }
}

/// With weight exp(strength Re a), by the method of Kennedy and Pendleton.
Su2 random_su2(double strength, Random& random) {
  for (;;) {
    auto const axis = random_direction(random);
    double const cosine_squared = axis[0] * axis[0] / (axis[0] * axis[0] + axis[1] * axis[1]);
    double const first = random.exponential();
    double const distance = (first * cosine_squared + random.exponential()) / strength;
    double const threshold = random.uniform();
    if (threshold * threshold <= 1 - distance / 2) {
      auto const [x, y, z] = random_direction(random);
      double const radius = std::sqrt(distance * (2 - distance));
      return {{1 - distance, radius * z}, {radius * y, radius * x}};
    }
  }
}

/// Changes the link in each of three SU(2) subgroups, after Cabibbo and Marinari.
void update_link(gauge::ColourMatrix& link, gauge::ColourMatrix const& staple, double beta,
                 bool heat_bath, Random random) {
  gauge::ColourMatrix loops = link * staple;
  for (int i = 0; i < gauge::colours; ++i) {
    int const j = (i + 1) % gauge::colours;
    Complex const a = loops(i, i) + std::conj(loops(j, j));
    Complex const b = loops(i, j) - std::conj(loops(j, i));
    double const size = std::sqrt((a * std::conj(a) + b * std::conj(b)).real());
    Su2 const to_least_action{std::conj(a) / size, -b / size};
    Su2 const change =
        (heat_bath ? random_su2(beta * size / gauge::colours, random) : to_least_action) *
        to_least_action;
    multiply_rows(change, i, j, link);
    multiply_rows(change, i, j, loops);
  }
  if (heat_bath) link = gauge::unitarised(link);
}
}  // namespace

void MarkovChain::advance(int updates, int threads) {
  for (int update = 0; update < updates; ++update) {
    sweep(true, threads);
    for (int k = 0; k < reflections_per_update; ++k) sweep(false, threads);
  }
}

void MarkovChain::sweep(bool heat_bath, int threads) {
  int const volume = field_.lattice.slice_sites();
  // The links that start on a time slice see only the two slices next to it.
  for (int first = 0; first < 2; ++first) {
    in_parallel(threads, field_.lattice.nt() / 2, [&](int pair) {
      throw_if_stopped();
      int const t = 2 * pair + first;
      for (int site = t * volume; site < (t + 1) * volume; ++site) {
        for (int mu = 0; mu < gauge::dimensions; ++mu) {
          update_link(field_.links[site][mu], gauge::staples(field_, site, mu, gauge::dimensions),
                      beta_, heat_bath,
                      {seed_, sweeps_, static_cast<std::uint64_t>(gauge::dimensions * site + mu)});
        }
      }
    });
  }
  ++sweeps_;
}
}  // namespace quarkloom::sample
