#include "deck/token_stream.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
Token TokenStream::take() {
  return std::exchange(next_, token_at(expression_, next_.offset + next_.text.size()));
}

bool TokenStream::accept(std::string_view text) {
  if (next_.text != text) return false;
  take();
  return true;
}

void TokenStream::expect(std::string_view text, std::string_view remedy) {
  if (!accept(text)) refuse(quote(text), remedy);
}

Token TokenStream::expect_name(std::string_view wanted, std::string_view remedy) {
  if (next_.kind != Token::Kind::name) refuse(wanted, remedy);
  if (next_.text.size() > limits::name_length) {
    throw SyntaxError(next_,
                      fmt::format("the name {} is longer than the limit of {} characters",
                                  quote(next_.text), limits::name_length),
                      "shorten it");
  }
  return take();
}

int TokenStream::expect_integer(std::string_view remedy) {
  bool const negative = accept("-");
  if (!negative) accept("+");
  auto const value = to_integer(next_.text);
  if (!value) refuse("a small integer", remedy);
  take();
  return negative ? -*value : *value;
}

double TokenStream::expect_real() {
  auto const text = next_.text;
  double value = 0;
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) {
    throw SyntaxError(next_, fmt::format("{} is not a number", quote(text)),
                      "write numbers like 2, 0.5 or 1e-3, and products like 2*i");
  }
  if (error != std::errc{}) {
    throw SyntaxError(next_, fmt::format("{} is outside the range of finite numbers", quote(text)),
                      "keep numbers between 1e-307 and 1e308");
  }
  take();
  return value;
}

void TokenStream::refuse(std::string_view wanted, std::string_view remedy) const {
  auto const text = next_.text;
  if (text == "^" || text == "**") {
    remedy = "there are no powers: write the product out, or use sqrt()";
  } else if (text == "#") {
    remedy = "move the comment above the definition";
  } else if (!text.empty() && static_cast<unsigned char>(text.front()) > '~') {
    remedy = "retype this character in plain ASCII";
  }
  auto const found =
      next_.kind == Token::Kind::end ? "the expression ends" : "found " + quote(text);
  throw SyntaxError(next_, fmt::format("expected {}, but {}", wanted, found), remedy);
}

std::string TokenStream::text_since(Token const& first) const {
  std::string text;
  for (char const c : expression_.substr(first.offset, next_.offset - first.offset)) {
    if (text.size() == limits::name_length) return text + "...";
    if (!is_space(c)) text += c;
  }
  return text;
}
}  // namespace quarkloom::deck
