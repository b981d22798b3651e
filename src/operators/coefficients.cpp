#include "operators/coefficients.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <utility>

namespace quarkloom::operators {
namespace {
constexpr double rounding = 1e-13;
constexpr double largest_denominator = 1e5;

/// From the continued fraction.
std::optional<std::string> fraction(double x) {
  std::pair<double, double> numerator{1, 0};
  std::pair<double, double> denominator{0, 1};
  for (double rest = x; denominator.first < largest_denominator;) {
    double const whole = std::floor(rest + 1e-9);
    for (auto* each : {&numerator, &denominator})
      *each = {whole * each->first + each->second, each->first};
    if (std::abs(numerator.first / denominator.first - x) <= rounding * x &&
        denominator.first < largest_denominator) {
      return denominator.first == 1 ? fmt::format("{}", numerator.first)
                                    : fmt::format("{}/{}", numerator.first, denominator.first);
    }
    rest = 1 / (rest - whole);
    if (rest < 0) break;
  }
  return {};
}

std::string positive(double x) {
  if (auto const plain = fraction(x)) return *plain;
  if (auto const square = fraction(x * x)) return fmt::format("sqrt({})", *square);
  return fmt::format("{}", x);
}

std::string imaginary(double x) {
  std::string const size = positive(x);
  return size == "1" ? "i" : "i*" + size;
}

std::string spelled(Complex z) {
  auto const sign = [](double x) { return x < 0 ? '-' : '+'; };
  if (std::abs(z.imag()) <= rounding * std::abs(z)) {
    std::string const size = positive(std::abs(z.real()));
    return size == "1" ? fmt::format("{} ", sign(z.real()))
                       : fmt::format("{} {} * ", sign(z.real()), size);
  }
  if (std::abs(z.real()) <= rounding * std::abs(z))
    return fmt::format("{} {} * ", sign(z.imag()), imaginary(std::abs(z.imag())));
  return fmt::format("{} ({} {} {}) * ", sign(z.real()), positive(std::abs(z.real())),
                     sign(z.imag() * z.real()), imaginary(std::abs(z.imag())));
}
}  // namespace

std::string const& Coefficients::before_term(Complex coefficient) {
  auto const [at, is_new] = known_.try_emplace(
      {std::llround(coefficient.real() * 1e13), std::llround(coefficient.imag() * 1e13)});
  if (is_new) at->second = spelled(coefficient);
  return at->second;
}

std::string Coefficients::before_first(Complex coefficient) {
  std::string text = before_term(coefficient);
  return text.front() == '+' ? text.erase(0, 2) : text.erase(1, 1);
}
}  // namespace quarkloom::operators
