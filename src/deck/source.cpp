#include "deck/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bytes.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
Source::Source(std::string_view bytes, Faults& faults) {
  if (bytes.size() > limits::deck_bytes) {
    faults.abandon(
        1, fmt::format("the deck is larger than the limit of {}", format_bytes(limits::deck_bytes)),
        "check that this file is the deck; if so, split it into several");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());

  text_.reserve(bytes.size());
  char previous = 0;
  for (char const c : bytes) {
    if (c == '\r') {
      text_ += '\n';
    } else if (static_cast<unsigned char>(c) < ' ' && !is_space(c)) {
      // YAML forbids these, and yaml-cpp would take one of them for the end of the file.
      faults.abandon(position(text_.size()).line,
                     fmt::format("the deck holds the control character {:#04x}", int{c}),
                     "a deck is plain text: save it as UTF-8, not as UTF-16 or a binary format");
    } else if (c != '\n' || previous != '\r') {
      text_ += c;
    }
    previous = c;
  }
}

Position Source::position(std::size_t offset) const {
  auto const before = std::string_view(text_).substr(0, offset);
  std::size_t const line_start = before.rfind('\n') + 1;  // npos wraps to 0
  return {.line = static_cast<int>(std::ranges::count(before, '\n')) + 1,
          .column = static_cast<int>(before.size() - line_start) + 1};
}

std::size_t Source::skip_anchor_and_tag(std::size_t offset) const {
  while (offset < text_.size() && (text_[offset] == '&' || text_[offset] == '!')) {
    offset = text_.find_first_not_of(" \t\n", text_.find_first_of(" \t\n", offset));
  }
  return std::min(offset, text_.size());
}

Position Source::locate(std::size_t offset, std::string_view value, std::size_t index) const {
  std::size_t found = skip_anchor_and_tag(offset);
  std::size_t next = found;
  if (text_[next] == '>' || text_[next] == '|') next = text_.find('\n', next);
  for (char const c : value.substr(0, index + 1)) {
    if (is_space(c)) continue;
    next = text_.find(c, next);
    if (next == std::string::npos) break;  // it was written as an escape
    found = next++;
  }
  return position(found);
}

bool Source::has_unclosed_quote(std::size_t offset) const {
  offset = skip_anchor_and_tag(offset);
  char const mark = text_[offset];
  if (mark != '"' && mark != '\'') return false;
  char const escape = mark == '"' ? '\\' : '\'';
  for (std::size_t k = offset + 1; k < text_.size(); ++k) {
    if (text_[k] == escape && (mark == '"' || text_[k + 1] == mark)) {
      ++k;
    } else if (text_[k] == mark) {
      return false;
    }
  }
  return true;
}
}  // namespace quarkloom::deck
