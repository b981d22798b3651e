// Recursive descent over this grammar, evaluating on the way:
//
//   sum     = product {("+" | "-") product}
//   product = factor {("*" | "/") factor}
//   factor  = {"+" | "-"} atom {"(" integer "," integer "," integer ")"}
//   atom    = number | name | "(" sum ")" | "sqrt(" sum ")"
//           | "meson(" flavor "," sum "," flavor {option} ")"
//           | "baryon(" flavor "," sum "," flavor "," flavor {option} ")"
//           | "current(" flavor "," sum "," flavor {option} ")"
//   option  = "," ("elemental=" name | "kernel=" name | "spin=" integer)
#include "deck/expression.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>
#include <utility>

#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/token_stream.hpp"

namespace quarkloom::deck {
namespace {
constexpr std::string_view meson_form =
    "write it like meson(dbar, g5, u) or meson(dbar, 1, u, elemental=D3)";
constexpr std::string_view baryon_form =
    "write it like baryon(u, C*g5, d, u, spin=0), with elemental=NAME at the end if needed";
constexpr std::string_view current_form =
    "write it like current(ubar, g4, u) or current(ubar, g4, u, kernel=split)";
constexpr std::string_view momentum_form =
    "write a momentum as three integers, like pip(0,0,-1), and a product with *";

// One mistake repeated through a generated sum must not hide the other definitions' faults.
constexpr std::size_t most_faults = 10;

class Parser {
 public:
  Parser(std::string_view expression, Scope const& scope, Algebra& algebra)
      : tokens_(expression), scope_(scope), algebra_(algebra) {}

  Evaluation run() && {
    try {
      Value value = sum();
      if (tokens_.peek().kind != Token::Kind::end) {
        tokens_.refuse("+, -, * or /", tokens_.peek().text == ")"
                                           ? "remove this parenthesis, or add its partner"
                                           : "write every product with *");
      }
      if (faults_.empty()) return {.value = std::move(value)};
    } catch (SyntaxError const& error) {
      faults_.push_back({error.offset, error.what(), error.remedy});
    }
    return {.faults = std::move(faults_)};
  }

 private:
  struct Options {
    std::optional<int> spin;
    std::optional<std::string_view> elemental;
  };

  /// Reports a refused operation at `where`, and goes on with an empty result.
  template <class Operation>
  auto attempt(Token const& where, Operation operation) -> decltype(operation()) {
    try {
      return operation();
    } catch (Refusal const& refusal) {
      if (faults_.size() + 1 == most_faults)
        throw SyntaxError(where, refusal.what(), refusal.remedy);
      faults_.push_back({where.offset, refusal.what(), refusal.remedy});
      return {};
    }
  }

  Value negated(Value value) { return algebra_.multiply(Complex{-1}, std::move(value)); }

  Value sum() {
    Value total = product();
    while (tokens_.peek().text == "+" || tokens_.peek().text == "-") {
      Token const sign = tokens_.take();
      Value term = sign.text == "-" ? negated(product()) : product();
      total = attempt(sign, [&] { return algebra_.add(std::move(total), std::move(term)); });
    }
    return total;
  }

  Value inner_sum() {
    if (++depth_ > limits::expression_depth) {
      throw SyntaxError(tokens_.peek(),
                        fmt::format("parentheses are nested deeper than the limit of {}",
                                    limits::expression_depth),
                        "write long sums without nesting, or name a part in its own definition");
    }
    Value value = sum();
    --depth_;
    return value;
  }

  Value product() {
    Value total = factor();
    while (tokens_.peek().text == "*" || tokens_.peek().text == "/") {
      Token const symbol = tokens_.take();
      Value next = factor();
      total = attempt(symbol, [&] {
        return symbol.text == "*" ? algebra_.multiply(std::move(total), std::move(next))
                                  : algebra_.divide(std::move(total), next);
      });
    }
    return total;
  }

  Value factor() {
    bool negative = false;
    while (tokens_.peek().text == "+" || tokens_.peek().text == "-") {
      negative ^= tokens_.take().text == "-";
    }
    Token const start = tokens_.peek();
    Value value = atom();
    while (tokens_.peek().text == "(") {
      if (std::holds_alternative<Broken>(value)) {
        skip_arguments();
      } else {
        auto const p = momentum();
        value = attempt(start, [&] { return Algebra::at_momentum(std::move(value), p); });
      }
    }
    if (negative) return negated(std::move(value));
    return value;
  }

  /// What follows an unknown name may be a momentum, or the arguments of a misspelt function.
  void skip_arguments() {
    tokens_.take();
    for (int open = 1; open > 0;) {
      if (tokens_.peek().kind == Token::Kind::end) tokens_.expect(")", "close the parenthesis");
      auto const text = tokens_.take().text;
      if (text == "(") ++open;
      if (text == ")") --open;
    }
  }

  physics::Momentum momentum() {
    physics::Momentum p{};
    for (std::size_t axis = 0; axis < p.size(); ++axis) {
      tokens_.expect(axis == 0 ? "(" : ",", momentum_form);
      Token const where = tokens_.peek();
      p[axis] = tokens_.expect_integer(momentum_form);
      if (std::abs(p[axis]) > limits::momentum_component) {
        throw SyntaxError(where,
                          fmt::format("the momentum component {} is beyond the limit of {}",
                                      p[axis], limits::momentum_component),
                          "give momenta in units of 2 pi / L");
      }
    }
    tokens_.expect(")", momentum_form);
    return p;
  }

  Value atom() {
    if (tokens_.peek().kind == Token::Kind::number) return Complex{tokens_.expect_real()};
    if (tokens_.peek().text == "(") return parenthesised();
    Token const name =
        tokens_.expect_name("a number, a name or \"(\"", "look for a missing term or a stray sign");
    if (!scope_.refused_names.contains(name.text)) {
      if (name.text == "meson" || name.text == "baryon" ||
          (scope_.has_currents && name.text == "current"))
        return hadron(name);
      if (name.text == "sqrt") {
        Value const argument = parenthesised();
        return attempt(name, [&] { return Algebra::square_root(argument); });
      }
    }
    return attempt(name, [&] { return algebra_.copy(scope_.value_of(name.text)); });
  }

  Value parenthesised() {
    Token const opening = tokens_.peek();
    tokens_.expect("(", "write it like sqrt(2)");
    Value value = inner_sum();
    if (tokens_.peek().kind == Token::Kind::end) {
      throw SyntaxError(opening, "this parenthesis never closes", "add the missing )");
    }
    tokens_.expect(")", "write every product with *, and close every parenthesis");
    return value;
  }

  Value hadron(Token const& function) {
    bool const is_baryon = function.text == "baryon";
    bool const is_current = function.text == "current";
    auto const form = is_baryon ? baryon_form : is_current ? current_form : meson_form;
    std::vector<physics::Field> fields;
    bool sound = true;
    auto const read_field = [&](std::string_view separator, bool bar) {
      tokens_.expect(separator, form);
      Token const name = tokens_.expect_name("a flavor", form);
      if (tokens_.peek().text == "=") throw SyntaxError(name, "a quark field is missing", form);
      auto const* field = attempt(name, [&] { return scope_.field_of(name.text, bar); });
      if (field != nullptr) fields.push_back(*field);
      sound = sound && field != nullptr;
    };

    read_field("(", !is_baryon);
    tokens_.expect(",", form);
    Token const matrix_start = tokens_.peek();
    Value const matrix = inner_sum();
    read_field(",", false);
    if (is_baryon) read_field(",", false);
    Options options;
    while (tokens_.accept(","))
      read_option(options, is_baryon, is_current ? "kernel" : "elemental", form);
    tokens_.expect(")", form);
    if (is_baryon && !options.spin) throw SyntaxError(function, "the baryon has no spin=", form);

    if (!sound) return Broken{};
    auto const elemental = fmt::format("{}{}", is_current ? current_mark : "",
                                       options.elemental.value_or(physics::local_elemental));
    return attempt(matrix_start, [&] {
      return algebra_.hadron(std::move(fields), matrix, options.spin.value_or(0), elemental,
                             tokens_.text_since(function));
    });
  }

  void read_option(Options& options, bool is_baryon, std::string_view name, std::string_view form) {
    Token const key = tokens_.peek();
    bool const is_spin = is_baryon && key.text == "spin";
    if (!is_spin && key.text != name) {
      tokens_.refuse(fmt::format("{}{}=", is_baryon ? "spin= or " : "", name), form);
    }
    if (is_spin ? options.spin.has_value() : options.elemental.has_value()) {
      throw SyntaxError(key, fmt::format("{}= is repeated", key.text), "give it once");
    }
    tokens_.take();
    tokens_.expect("=", form);
    if (!is_spin) {
      options.elemental =
          tokens_
              .expect_name(name == "kernel" ? "the name of a kernel" : "the name of an elemental",
                           form)
              .text;
      return;
    }
    int const spin = tokens_.expect_integer(form);
    if (spin < 0 || spin >= physics::spins) {
      throw SyntaxError(key, fmt::format("spin={} is not a Dirac index", spin), "use 0, 1, 2 or 3");
    }
    options.spin = spin;
  }

  TokenStream tokens_;
  Scope const& scope_;
  Algebra& algebra_;
  std::vector<ExpressionFault> faults_;
  int depth_ = 0;
};
}  // namespace

Evaluation evaluate(std::string_view expression, Scope const& scope, Algebra& algebra) {
  return Parser(expression, scope, algebra).run();
}
}  // namespace quarkloom::deck
