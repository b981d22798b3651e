#include "sample/solver.hpp"

#include <algorithm>
#include <stdexcept>

#include "sample/random.hpp"

namespace quarkloom::sample {
namespace {
using Single = Pack<float, quark_lanes>;
using Double = Pack<double, quark_lanes>;
using Half = HalfField<float>;
using Shadow = std::vector<std::complex<float>>;
template <class Real>
using PerLane = std::array<Real, quark_lanes>;

constexpr int even = 0;
constexpr int odd = 1;
constexpr double reach_of_single = 2e-6;
constexpr int most_iterations = 300;
constexpr int most_corrections = 12;

/// Calls action(k, lane) for each entry of a field.
void for_each_entry(std::size_t size, auto const& action) {
  for (std::size_t k = 0; k < size; ++k) {
    QUARKLOOM_INDEPENDENT_LANES
    for (int lane = 0; lane < quark_lanes; ++lane) action(k, lane);
  }
}

QUARKLOOM_PACKED_LOOP Single overlap(Shadow const& shadow, Half const& field) {
  Single sum{};
  for (std::size_t k = 0; k < field.size(); ++k) sum.add(shadow[k], field[k]);
  return sum;
}

QUARKLOOM_PACKED_LOOP void subtract(Single const& alpha, Half const& v, Half& r) {
  for_each_entry(r.size(), [&](std::size_t k, int lane) {
    r[k].set(lane, plus_product(r[k].get(lane), -alpha.get(lane), v[k].get(lane)));
  });
}

struct Products {
  Single tr, shadow_r, shadow_t;
  PerLane<float> tt;
};

QUARKLOOM_PACKED_LOOP Products multiply(Shadow const& shadow, Half const& t, Half const& r) {
  Products sums{};
  for_each_entry(r.size(), [&](std::size_t k, int lane) {
    auto const add = [&](Single& sum, auto a, auto b) {
      sum.set(lane, plus_product(sum.get(lane), a, b));
    };
    add(sums.tr, std::conj(t[k].get(lane)), r[k].get(lane));
    add(sums.shadow_r, shadow[k], r[k].get(lane));
    add(sums.shadow_t, shadow[k], t[k].get(lane));
    sums.tt[lane] += std::norm(t[k].get(lane));
  });
  return sums;
}

struct Step {
  Single alpha, omega, beta;
};

/// All that ends an iteration, in one pass through memory. Gives the squared residuals.
QUARKLOOM_PACKED_LOOP PerLane<float> take(Step const& step, Half const& v, Half const& t, Half& x,
                                          Half& r, Half& p) {
  PerLane<float> squares{};
  for_each_entry(r.size(), [&](std::size_t k, int lane) {
    auto const omega = step.omega.get(lane);
    auto const half_way = plus_product(x[k].get(lane), step.alpha.get(lane), p[k].get(lane));
    auto const residual = plus_product(r[k].get(lane), -omega, t[k].get(lane));
    auto const direction = plus_product(p[k].get(lane), -omega, v[k].get(lane));
    x[k].set(lane, plus_product(half_way, omega, r[k].get(lane)));
    r[k].set(lane, residual);
    p[k].set(lane, plus_product(residual, step.beta.get(lane), direction));
    squares[lane] += std::norm(residual);
  });
  return squares;
}

/// Turns b + kappa H x into the residual, and gives its largest norm, or a NaN.
QUARKLOOM_PACKED_LOOP double finish_residual(QuarkField<double> const& x,
                                             QuarkField<double>& residual) {
  PerLane<double> squares{};
  for (int const parity : {even, odd}) {
    for_each_entry(x[parity].size(), [&](std::size_t k, int lane) {
      Complex const value = residual[parity][k].get(lane) - x[parity][k].get(lane);
      residual[parity][k].set(lane, value);
      squares[lane] += std::norm(value);
    });
  }
  double largest = 0;
  for (double const square : squares) {
    if (std::isnan(square) || square > largest) largest = square;
  }
  return std::sqrt(largest);
}

QUARKLOOM_PACKED_LOOP void round_scaled(double factor, HalfField<double> const& from, Half& to) {
  for_each_entry(to.size(), [&](std::size_t k, int lane) {
    to[k].set(lane, Single::Number(factor * from[k].get(lane)));
  });
}

QUARKLOOM_PACKED_LOOP void add_scaled(double factor, Half const& from, HalfField<double>& to) {
  for_each_entry(to.size(), [&](std::size_t k, int lane) {
    to[k].set(lane, to[k].get(lane) + factor * Complex(from[k].get(lane)));
  });
}

/// Zero where the method breaks down, which the next correction makes up for.
Single::Number ratio(Complex a, Complex b) {
  return Single::Number(b == Complex{} ? Complex{} : a / b);
}
}  // namespace

Solver::Solver(gauge::Lattice const& lattice)
    : x_(zero_field<double>(lattice)),
      residual_(x_),
      correction_(zero_field<float>(lattice)),
      r_(correction_[even]),
      p_(r_),
      v_(r_),
      t_(r_),
      odd_(r_),
      shadow_(r_.size()) {
  // The usual shadow residual, the source itself, breaks down on the free field.
  Random random{0};
  for (auto& entry : shadow_) entry = Complex{random.symmetric(), random.symmetric()};
}

QuarkField<double> const& Solver::solve(WilsonOperator const& wilson, QuarkField<double> const& b,
                                        double tolerance) {
  for (auto& half : x_) std::ranges::fill(half, Double{});
  double norm = 1;
  for (int pass = 0; pass < most_corrections; ++pass) {
    for (int const parity : {even, odd}) {
      round_scaled(1 / norm, (pass == 0 ? b : residual_)[parity], correction_[parity]);
    }
    solve_roughly(wilson, std::max(0.8 * tolerance / norm, reach_of_single));
    for (int const parity : {even, odd}) add_scaled(norm, correction_[parity], x_[parity]);
    for (int const parity : {even, odd}) {
      wilson.exact.apply(parity, residual_[parity], &b[parity], wilson.kappa, x_[1 - parity]);
    }
    norm = finish_residual(x_, residual_);
    if (norm <= tolerance) return x_;
  }
  throw std::runtime_error("a quark solve did not converge\n  fix: choose another --seed");
}

void Solver::solve_roughly(WilsonOperator const& wilson, double tolerance) {
  auto const kappa = static_cast<float>(wilson.kappa);
  auto const apply_schur = [&](Half const& in, Half& out) {
    wilson.rounded.apply(odd, odd_, nullptr, kappa, in);
    wilson.rounded.apply(even, out, &in, -kappa, odd_);
  };
  Half& x = correction_[even];
  wilson.rounded.apply(even, r_, &x, kappa, correction_[odd]);
  std::ranges::fill(x, Single{});
  p_ = r_;
  Single rho = overlap(shadow_, r_);

  // A lane whose rho is zero rests.
  for (int iteration = 0, open = quark_lanes; open > 0 && iteration < most_iterations;
       ++iteration) {
    Step step{};
    apply_schur(p_, v_);
    Single const shadow_v = overlap(shadow_, v_);
    for (int lane = 0; lane < quark_lanes; ++lane) {
      step.alpha.set(lane, ratio(rho.get(lane), shadow_v.get(lane)));
    }
    subtract(step.alpha, v_, r_);

    apply_schur(r_, t_);
    Products const products = multiply(shadow_, t_, r_);
    for (int lane = 0; lane < quark_lanes; ++lane) {
      if (rho.get(lane) == 0.0F) continue;
      auto const omega = ratio(products.tr.get(lane), products.tt[lane]);
      rho.set(lane, products.shadow_r.get(lane) - omega * products.shadow_t.get(lane));
      step.omega.set(lane, omega);
      step.beta.set(lane, ratio(rho.get(lane), omega * shadow_v.get(lane)));
    }
    auto const squares = take(step, v_, t_, x, r_, p_);

    open = 0;
    for (int lane = 0; lane < quark_lanes; ++lane) {
      if (squares[lane] <= tolerance * tolerance) rho.set(lane, 0);
      if (rho.get(lane) != 0.0F) ++open;
    }
  }
  wilson.rounded.apply(odd, correction_[odd], &correction_[odd], kappa, x);
}
}  // namespace quarkloom::sample
