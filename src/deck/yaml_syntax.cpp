#include "deck/yaml_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
constexpr auto npos = std::string_view::npos;

/// Takes the first line off `text`, and returns it without its comment.
std::string_view take_line(std::string_view& text) {
  auto const line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  for (std::size_t k = line.find('#'); k != npos; k = line.find('#', k + 1)) {
    if (k == 0 || is_space(line[k - 1])) return line.substr(0, k);
  }
  return line;
}

/// Follows the brackets of successive lines, keeping the line on which each open one stands.
void track_brackets(std::string_view text, int line, std::vector<int>& open) {
  for (char const c : text) {
    if (c == '[' || c == '{') open.push_back(line);
    if ((c == ']' || c == '}') && !open.empty()) open.pop_back();
  }
}

std::optional<std::string_view> slip_in(std::string_view line) {
  auto const content = line.find_first_not_of(" \t");
  if (content == npos) return std::nullopt;
  if (line.find('\t') < content) return "is indented with a tab: use spaces";
  if (line.starts_with("```")) return "is a Markdown fence: remove it";
  if (line.substr(0, line.find_last_not_of(" \t\r") + 1).ends_with(": -"))
    return "has a minus sign alone, which would start a list: write -1";
  if (line.find("\u00a0") != npos) return "holds a no-break space: use plain spaces";
  if (line.find("\u201c") != npos || line.find("\u2018") != npos) {
    return "holds typographic quotes: use plain ones";
  }
  if (std::ranges::count(line, '"') % 2 != 0 || std::ranges::count(line, '\'') % 2 != 0) {
    return "has an unmatched quote: close it";
  }
  return std::nullopt;
}
}  // namespace

void check_open_brackets(Source const& source, Faults& faults) {
  // Far above the limit on depth, because brackets inside quotes are counted too.
  constexpr std::size_t flood = 10'000;
  std::vector<int> open;
  std::string_view rest = source.text();
  for (int line = 1; !rest.empty(); ++line) {
    auto text = take_line(rest);
    for (; !text.empty(); text.remove_prefix(std::min(text.size(), flood))) {
      track_brackets(text.substr(0, flood), line, open);
      if (open.size() > flood) refuse_deep_nesting(open[limits::yaml_depth], faults);
    }
  }
}

void refuse_deep_nesting(int line, Faults& faults) {
  faults.abandon(
      line,
      fmt::format("the YAML is nested deeper than the limit of {} levels", limits::yaml_depth),
      "look for unclosed brackets; a deck needs only five levels");
}

void refuse_syntax(Source const& source, int line, std::string_view complaint, Faults& faults) {
  std::string remedy =
      "check the indentation, the brackets and the space after each colon, here and just above; "
      "quote a path that starts with {cfg} or stands inside {...}";
  std::vector<int> open;
  std::string_view rest = source.text();
  std::optional<std::string> slip;
  int number = 0;
  while (!rest.empty()) {
    auto const text = take_line(rest);
    track_brackets(text, ++number, open);
    if (slip || number > line) continue;
    if (auto const found = slip_in(text)) slip = fmt::format("line {} {}", number, *found);
  }
  if (slip) {
    remedy = *slip;
  } else if (!open.empty() && open.front() <= line) {
    remedy = fmt::format("line {} opens a bracket that never closes: close it", open.front());
  }
  faults.abandon(std::min(line, std::max(number, 1)),
                 fmt::format("this is not valid YAML: {}", quote(complaint)), remedy);
}
}  // namespace quarkloom::deck
