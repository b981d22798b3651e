#include "deck/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "deck/limits.hpp"

namespace quarkloom::deck {
namespace {
using physics::SpinMatrix;

constexpr char const* give_momentum =
    "give each hadron a momentum under operators, like pip(0,0,1)";

bool is_broken(Value const& value) { return std::holds_alternative<Broken>(value); }

Complex finite(Complex number) {
  if (std::isfinite(number.real()) && std::isfinite(number.imag())) return number;
  throw Refusal("the result is not a finite number", "keep coefficients below 1e308");
}

SpinMatrix finite(SpinMatrix const& matrix) {
  for (auto const entry : matrix.entries) finite(entry);
  return matrix;
}

std::optional<SpinMatrix> as_matrix(Value const& value) {
  if (auto const* number = std::get_if<Complex>(&value)) return *number * physics::unit_matrix();
  if (auto const* matrix = std::get_if<SpinMatrix>(&value)) return *matrix;
  return std::nullopt;
}

bool is_odd(HadronProduct const& term) {
  std::size_t fields = 0;
  for (auto const& factor : term.factors) fields += factor.vertex->fields.size();
  return fields % 2 != 0;
}

void check_term_count(std::size_t terms) {
  if (terms <= limits::terms_per_definition) return;
  throw Refusal(fmt::format("this multiplies out to more than the limit of {} terms",
                            limits::terms_per_definition),
                "split it into several operators");
}

void drop_zeros(Sum& sum) {
  std::erase_if(sum.terms, [](HadronProduct const& term) { return term.coefficient == 0.0; });
}
}  // namespace

std::size_t Sum::factor_count() const {
  std::size_t count = 0;
  for (auto const& term : terms) count += term.factors.size();
  return count;
}

std::string_view describe(Value const& value) {
  if (auto const* sum = std::get_if<Sum>(&value)) {
    return sum->has_momentum ? "an operator" : "a hadron without momentum";
  }
  return std::holds_alternative<Complex>(value) ? "a number" : "a spin matrix";
}

Value Algebra::add(Value a, Value b) {
  if (is_broken(a) || is_broken(b)) return Broken{};
  auto* const left = std::get_if<Sum>(&a);
  auto* const right = std::get_if<Sum>(&b);
  bool const both_sums = left != nullptr && right != nullptr;
  if (both_sums && left->has_momentum == right->has_momentum) {
    return add_sums(std::move(*left), std::move(*right));
  }
  if (std::holds_alternative<Complex>(a) && std::holds_alternative<Complex>(b)) {
    return finite(std::get<Complex>(a) + std::get<Complex>(b));
  }
  if (auto const x = as_matrix(a), y = as_matrix(b); x && y) return finite(*x + *y);
  throw Refusal(fmt::format("cannot add or subtract {} and {}", describe(a), describe(b)),
                both_sums ? give_momentum : "every term needs a hadron; look for a missing *");
}

Value Algebra::multiply(Value a, Value b) {
  if (is_broken(a) || is_broken(b)) return Broken{};
  if (std::holds_alternative<Complex>(b)) std::swap(a, b);
  if (auto const* number = std::get_if<Complex>(&a)) {
    if (auto* sum = std::get_if<Sum>(&b)) return scale(std::move(*sum), *number);
    if (auto const* matrix = std::get_if<SpinMatrix>(&b)) return finite(*number * *matrix);
    return finite(*number * std::get<Complex>(b));
  }
  if (auto const x = as_matrix(a), y = as_matrix(b); x && y) return finite(*x * *y);
  auto const* const left = std::get_if<Sum>(&a);
  auto const* const right = std::get_if<Sum>(&b);
  bool const both_sums = left != nullptr && right != nullptr;
  if (both_sums && left->has_momentum && right->has_momentum) return multiply_sums(*left, *right);
  throw Refusal(fmt::format("cannot multiply {} by {}", describe(a), describe(b)),
                both_sums ? give_momentum : "put spin matrices inside meson(...) or baryon(...)");
}

Value Algebra::divide(Value a, Value const& b) {
  if (is_broken(b)) return Broken{};
  auto const* divisor = std::get_if<Complex>(&b);
  if (divisor == nullptr) {
    throw Refusal(fmt::format("cannot divide by {}", describe(b)), "divide by numbers only");
  }
  if (*divisor == 0.0) throw Refusal("division by zero", "correct the divisor");
  if (auto const* number = std::get_if<Complex>(&a)) return finite(*number / *divisor);
  return multiply(std::move(a), finite(1.0 / *divisor));
}

Value Algebra::square_root(Value const& a) {
  if (is_broken(a)) return Broken{};
  auto const* number = std::get_if<Complex>(&a);
  if (number == nullptr) {
    throw Refusal(fmt::format("cannot take the square root of {}", describe(a)),
                  "give sqrt a number");
  }
  // A negated real number has imaginary part -0, which would choose the root -i.
  return std::sqrt(number->imag() == 0 ? Complex{number->real(), 0} : *number);
}

Value Algebra::at_momentum(Value hadron, physics::Momentum momentum) {
  if (is_broken(hadron)) return Broken{};
  auto* const sum = std::get_if<Sum>(&hadron);
  if (sum == nullptr || sum->has_momentum) {
    throw Refusal(fmt::format("cannot give a momentum to {}", describe(hadron)),
                  "only a hadron takes (px,py,pz), and only once");
  }
  for (auto& term : sum->terms) term.factors.front().momentum = momentum;
  sum->has_momentum = true;
  return hadron;
}

Value Algebra::copy(Value const& a) {
  if (auto const* sum = std::get_if<Sum>(&a)) spend(sum->factor_count());
  return a;
}

Value Algebra::hadron(std::vector<physics::Field> fields, Value const& matrix, int free_spin,
                      std::string_view elemental, std::string label) {
  if (is_broken(matrix)) return Broken{};
  auto const pair = as_matrix(matrix);
  if (!pair) {
    throw Refusal(fmt::format("the second argument is {}, not a spin matrix", describe(matrix)),
                  "build it from numbers and g1, g2, g3, g4, g5, C, Pp and Pm");
  }
  if (*pair == SpinMatrix{}) return Sum{};

  int const rank = static_cast<int>(fields.size());
  std::size_t const stride = rank == 3 ? physics::spins : 1;
  std::vector<Complex> spin(pair->entries.size() * stride);
  for (std::size_t k = 0; k < pair->entries.size(); ++k) {
    spin[k * stride + free_spin] = pair->entries[k];
  }
  spend(spin.size());
  vertices_.push_back({.fields = std::move(fields),
                       .spin = std::move(spin),
                       .elemental = {.rank = rank, .name = std::string(elemental)}});
  Sum sum{.terms = {{.coefficient = 1, .factors = {{.vertex = &vertices_.back()}}}}};
  relabel(sum, std::move(label));
  return sum;
}

void Algebra::relabel(Sum& hadron, std::string label) {
  labels_.push_back(std::move(label));
  for (auto& term : hadron.terms) term.factors.front().label = &labels_.back();
}

void Algebra::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > limits::expansion_steps) throw TooManySteps{};
}

Sum Algebra::add_sums(Sum a, Sum b) {
  if (!a.terms.empty() && !b.terms.empty() && is_odd(a.terms.front()) != is_odd(b.terms.front())) {
    throw Refusal("this sum mixes odd and even numbers of quark fields",
                  "give every term an odd number of baryons, or every term an even number");
  }
  check_term_count(a.terms.size() + b.terms.size());
  spend(b.terms.size());
  std::ranges::move(b.terms, std::back_inserter(a.terms));
  return a;
}

Sum Algebra::scale(Sum sum, Complex factor) {
  spend(sum.terms.size());
  for (auto& term : sum.terms) term.coefficient = finite(term.coefficient * factor);
  drop_zeros(sum);
  return sum;
}

Sum Algebra::multiply_sums(Sum const& a, Sum const& b) {
  check_term_count(a.terms.size() * b.terms.size());
  spend(a.factor_count() * b.terms.size() + b.factor_count() * a.terms.size());
  Sum product{.has_momentum = true};
  product.terms.reserve(a.terms.size() * b.terms.size());
  for (auto const& left : a.terms) {
    for (auto const& right : b.terms) {
      std::size_t const hadrons = left.factors.size() + right.factors.size();
      if (hadrons > limits::hadrons_per_term) {
        throw Refusal(
            fmt::format("a term has more than the limit of {} hadrons", limits::hadrons_per_term),
            "look for a * that should be a +");
      }
      std::vector<Factor> factors(hadrons);
      std::ranges::copy(right.factors, std::ranges::copy(left.factors, factors.begin()).out);
      product.terms.push_back({finite(left.coefficient * right.coefficient), std::move(factors)});
    }
  }
  drop_zeros(product);
  return product;
}
}  // namespace quarkloom::deck
