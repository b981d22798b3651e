// deck/value.hpp: what an expression can stand for, and the arithmetic on it.
#pragma once
#include <cstddef>
#include <deque>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "physics/operator.hpp"
#include "physics/spin.hpp"

namespace quarkloom::deck {
/// The value of anything whose fault has been reported. It spreads silently, so that one mistake
/// gives one message.
struct Broken {};

/// One meson or baryon in a product. It points into an Algebra, so that terms are cheap to copy.
struct Factor {
  physics::Vertex const* vertex = nullptr;  // without its momentum
  std::string const* label = nullptr;       // the hadron that it came from
  physics::Momentum momentum{};
};

struct HadronProduct {
  Complex coefficient;  // never zero
  std::vector<Factor> factors;
};

/// A hadron, with one factor in each term, or an operator. Terms are all odd or all even.
struct Sum {
  std::vector<HadronProduct> terms;
  bool has_momentum = false;  // which makes it an operator

  [[nodiscard]] std::size_t factor_count() const;
};

using Value = std::variant<Broken, Complex, physics::SpinMatrix, Sum>;

/// "a number", "a spin matrix", "a hadron without momentum" or "an operator".
[[nodiscard]] std::string_view describe(Value const& value);

/// An operation that has no meaning. what() is the cause.
struct Refusal : std::runtime_error {
  Refusal(std::string const& cause, std::string fix)
      : std::runtime_error(cause), remedy(std::move(fix)) {}
  std::string remedy;
};

/// The deck as a whole has used up limits::expansion_steps.
struct TooManySteps : std::exception {};

/// Operations throw Refusal or TooManySteps, and return Broken if an operand is. Sums stay valid
/// for as long as the Algebra that made them.
class Algebra {
 public:
  [[nodiscard]] Value add(Value a, Value b);
  [[nodiscard]] Value multiply(Value a, Value b);
  [[nodiscard]] Value divide(Value a, Value const& b);
  [[nodiscard]] static Value square_root(Value const& a);
  [[nodiscard]] static Value at_momentum(Value hadron, physics::Momentum momentum);
  [[nodiscard]] Value copy(Value const& a);

  /// A meson or baryon: `matrix` joins the first two fields, and a third has spin `free_spin`.
  [[nodiscard]] Value hadron(std::vector<physics::Field> fields, Value const& matrix, int free_spin,
                             std::string_view elemental, std::string label);

  /// Makes the terms of `hadron` appear as `label` in an operator's hadron content.
  void relabel(Sum& hadron, std::string label);

 private:
  void spend(std::size_t steps);
  [[nodiscard]] Sum add_sums(Sum a, Sum b);
  [[nodiscard]] Sum scale(Sum sum, Complex factor);
  [[nodiscard]] Sum multiply_sums(Sum const& a, Sum const& b);

  std::deque<physics::Vertex> vertices_;
  std::deque<std::string> labels_;
  std::size_t steps_ = 0;
};
}  // namespace quarkloom::deck
