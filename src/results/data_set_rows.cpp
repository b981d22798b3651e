#include "results/data_set_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/text.hpp"

namespace quarkloom::results::text_rows {
namespace {
using Cells = std::vector<std::string_view>;
constexpr auto npos = std::string_view::npos;
constexpr std::string_view spaces = " \t\v\f";
constexpr std::string_view cell_ends = " \t\v\f,;";

bool has_any(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) != npos;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

bool is_within(std::string_view text, char open, char close) {
  return text.size() > 1 && text.front() == open && text.back() == close;
}

std::string_view inside(std::string_view text) { return trimmed(text.substr(1, text.size() - 2)); }

/// A real number, or a complex one as NumPy writes it: (1+2j).
std::optional<Complex> number_in(std::string_view cell, bool decimal_commas) {
  if (is_within(cell, '(', ')') && cell.ends_with("j)")) cell = inside(cell);
  std::string text(cell);
  if (decimal_commas) std::ranges::replace(text, ',', '.');
  char* end = nullptr;
  double const real = std::strtod(text.c_str(), &end);
  if (end == text.c_str()) return std::nullopt;
  if (*end == '\0') return real;
  if (*end != '+' && *end != '-') return std::nullopt;
  double const imaginary = std::strtod(end, &end);
  if (std::string_view(end) != "j") return std::nullopt;
  return Complex(real, imaginary);
}

/// #N/A, #DIV/0! or #NAME?, in any language.
bool is_error(std::string_view cell) {
  if (cell.size() < 3 || cell[0] != '#' || has_any(cell, "abcdefghijklmnopqrstuvwxyz"))
    return false;
  return cell.ends_with('!') || cell.ends_with('?') || cell == "#NV" || cell == "#NA" ||
         (cell.size() <= 6 && has_any(cell, "/"));
}

/// Whether text that starts with # is a spreadsheet's cell, and so no comment.
bool starts_with_error(std::string_view text) {
  auto const cell = text.substr(0, text.find_first_of(cell_ends));
  if (is_error(cell)) return true;
  // A number too wide for its column shows as ####.
  auto const rest = text.substr(cell.size());
  return cell.size() > 2 && cell.find_first_not_of('#') == npos && has_any(rest, "0123456789") &&
         rest.find_first_not_of(" \t,;.+-eE#0123456789") == npos;
}

std::string_view without_comment(std::string_view line) {
  // A key may hold a #.
  auto at = line.find('#', line.find_first_of(spaces));
  while (at != npos && starts_with_error(line.substr(at)))
    at = line.find('#', line.find_first_of(cell_ends, at));
  return line.substr(0, at);
}

void split(std::string_view text, std::string_view separators, Cells& cells) {
  for (text = trimmed(text); !text.empty();) {
    auto const quote = text.starts_with('"') ? text.find('"', 1) : npos;
    auto const end = std::min(text.find_first_of(separators, quote + 1), text.size());
    auto const cell = trimmed(text.substr(0, end));
    cells.push_back(is_within(cell, '"', '"') ? inside(cell) : cell);
    text = trimmed(text.substr(std::min(end + 1, text.size())));
  }
}

/// As in gvar, commas part numbers only in brackets or where there is no space, so that "1,5 2,5"
/// is not taken for four.
void split_after_key(std::string_view text, Cells& cells) {
  bool const is_list =
      is_within(text, '[', ']') || (is_within(text, '(', ')') && !text.ends_with("j)"));
  if (is_list) text = inside(text);
  split(text, has_any(text, ",") && (is_list || !has_any(text, spaces)) ? "," : spaces, cells);
}

/// Whether spaces part the first cell from values. A key may then hold commas, as pi(0,0,1) does.
bool is_spaced(std::string_view first, std::string_view rest) {
  return !rest.empty() && !first.starts_with('"') && !first.ends_with(',') &&
         !first.ends_with(';') && !has_any(rest, ";") &&
         has_any(rest.substr(0, 1), "0123456789+-.([#");
}

/// Commas are decimal where no cell has a point, and one of them cannot be grouping thousands.
bool has_decimal_commas(Cells const& cells) {
  bool evidence = false;
  for (auto cell : cells) {
    if (!is_value(cell)) continue;
    if (has_any(cell, ".")) return false;
    if (cell.starts_with('-')) cell.remove_prefix(1);
    auto const comma = cell.find(',');
    evidence = evidence || (comma != npos && (cell[0] == '0' || cell.size() != comma + 4));
  }
  return evidence;
}

std::string_view separator_of(std::string_view line, std::string_view first_word) {
  if (has_any(line, ";")) return ";";
  if (has_any(line, "\t") && !has_any(first_word, ",")) return "\t";
  return has_any(line, ",") ? "," : spaces;
}

/// `usual` is the comma or semicolon that parts most rows of the file, if that is known.
Row row_of(std::string_view line, std::string_view usual) {
  Row row;
  row.is_comment = trimmed(line).starts_with('#') && !starts_with_error(trimmed(line));
  line = row.is_comment ? trimmed(line).substr(1) : without_comment(line);
  row.ends_in_empty = line.ends_with("\t\t");
  line = trimmed(line);
  auto const first = line.substr(0, line.find_first_of(spaces));
  auto const rest = trimmed(line.substr(first.size()));
  if (is_spaced(first, rest) && !has_any(line, usual)) {
    row.cells = {first};
    split_after_key(rest, row.cells);
    row.is_delimited = has_any(line, "\t") && !has_any(line, " ");
  } else {
    row.separator = has_any(line, usual) ? usual : separator_of(line, first);
    row.is_delimited = row.separator != spaces;
    row.ends_in_empty = row.ends_in_empty || line.ends_with(',') || line.ends_with(';');
    split(line, row.separator, row.cells);
  }
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  row.decimal_commas = row.is_delimited && has_any(line, ",") && has_decimal_commas(row.cells);
  return row;
}

/// A spreadsheet's table need not start in its first column.
void drop_empty_margin(std::vector<Row>& rows) {
  auto const is_indented = [](Row const& row) { return row.is_comment || row.cells[0].empty(); };
  while (!std::ranges::all_of(rows, &Row::is_comment) && std::ranges::all_of(rows, is_indented)) {
    for (auto& row : rows) {
      if (!row.is_comment) row.cells.erase(row.cells.begin());
    }
  }
}

std::vector<Row> cut(std::string_view text, std::string_view usual,
                     std::filesystem::path const& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::vector<Row> rows;
  for (std::size_t number = 1; !text.empty(); ++number) {
    auto line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    if (line.find('\0') != npos) {
      throw InputError(
          Problem{place_of({number}, path), "the file is neither HDF5 nor plain text",
                  "unpack it if it is compressed, or save it as text or CSV in UTF-8"});
    }
    // On any line, because files are joined with cat.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    auto row = row_of(line, usual);
    row.line = number;
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}
}  // namespace

std::vector<Row> rows_of(std::string_view text, std::filesystem::path const& path) {
  auto rows = cut(text, "", path);
  // Otherwise a space within a cell would make a key of what is before it.
  for (std::string_view const usual : {",", ";"}) {
    auto const count = std::ranges::count(rows, usual, &Row::separator);
    if (2 * count > std::ssize(rows) && count < std::ssize(rows)) rows = cut(text, usual, path);
  }
  drop_empty_margin(rows);
  return rows;
}

std::string place_of(Row const& row, std::filesystem::path const& path) {
  return fmt::format("{}:{}", path.string(), row.line);
}

bool is_value(std::string_view cell) {
  constexpr std::array<std::string_view, 5> missing{"NA", "N/A", "n/a", "NULL", "None"};
  return number_in(cell, true) || is_error(cell) || cell.starts_with("###") ||
         cell.starts_with("Err:") || std::ranges::count(missing, cell) > 0;
}

std::optional<int> integer_in(std::string_view cell) {
  auto const number = number_in(cell, true);
  if (!number || !(std::abs(*number) < 2e9) || *number != std::round(number->real()))
    return std::nullopt;
  return static_cast<int>(number->real());
}

std::vector<Complex> values_of(Row const& row, std::size_t first,
                               std::filesystem::path const& path) {
  if (first >= row.cells.size()) {
    throw InputError(Problem{place_of(row, path), "this row has no values",
                             "fill in the sample, or delete its row"});
  }
  std::vector<Complex> values;
  for (auto const cell : std::span(row.cells).subspan(first)) {
    auto const number = number_in(cell, row.decimal_commas);
    if (!number || !std::isfinite(number->real()) || !std::isfinite(number->imag())) {
      throw InputError(Problem{
          place_of(row, path),
          fmt::format("\"{:.40}\" is not a finite number, in column {}", printable(cell),
                      first + values.size() + 1),
          has_any(cell, ",")
              ? "a comma may part cells, decimals or thousands: write 1234.5, with a decimal point"
              : "mend the cell, or delete its row. A row is one sample, as `1.5 2e-3`, "
                "`key 1.5 2e-3` or `key [1.5, 2e-3]`"});
    }
    values.push_back(*number);
  }
  return values;
}
}  // namespace quarkloom::results::text_rows
