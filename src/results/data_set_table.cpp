// A table without keys: its header, the columns that label its rows, and its samples.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "core/text.hpp"
#include "results/data_set_rows.hpp"

namespace quarkloom::results::text_rows {
namespace {
namespace fs = std::filesystem;

/// Fewer integers may ascend by chance.
constexpr std::size_t fewest_rows = 8;

std::optional<int> separation_in(std::string_view cell) {
  for (std::string_view const prefix : {"C(t=", "C(", "dt", "t", "T"}) {
    if (!cell.starts_with(prefix)) continue;
    cell.remove_prefix(std::min(cell.find_first_not_of(" =_", prefix.size()), cell.size()));
    if (cell.ends_with(')')) cell.remove_suffix(1);
    break;
  }
  return integer_in(cell);
}

/// The one integer among a cell's other characters, as in C[4] or tau=4.
std::optional<int> integer_among(std::string_view cell) {
  constexpr auto digits = "0123456789";
  std::size_t const first = cell.find_first_of(digits);
  if (is_value(cell) || first == std::string_view::npos) return {};
  return integer_in(cell.substr(first, cell.find_last_of(digits) + 1 - first));
}

template <class Read>
std::vector<int> last_integers(Row const& row, Read const& read) {
  std::vector<int> times;
  for (auto const cell : std::views::reverse(row.cells)) {
    auto const time = read(cell);
    if (!time) break;
    // Bare integers in another order are more likely values.
    if (!times.empty() && *time >= times.back() && is_value(cell)) return {};
    times.push_back(*time);
  }
  if (times.size() < 3) return {};
  return {times.rbegin(), times.rend()};
}

/// Empty unless every row has one in this column.
std::vector<int> integers_in(std::span<Row const> rows, std::size_t column) {
  std::vector<int> integers;
  for (auto const& row : rows) {
    auto const integer = column < row.cells.size() ? integer_in(row.cells[column]) : std::nullopt;
    if (!integer) return {};
    integers.push_back(*integer);
  }
  return integers;
}

/// Those of the last header that has one for each column, apart from a few labels.
std::vector<int> header_separations(std::span<Row const> preamble, std::size_t width) {
  std::vector<int> found;
  for (auto const& row : preamble) {
    auto const times = separations_in(row);
    if (!times.empty() && times.size() <= width && times.size() + 2 >= width) found = times;
  }
  return found;
}

/// A sample with a spoilt cell must not pass for a title.
void refuse_sample_in(std::span<Row const> preamble, std::size_t width, std::size_t labels,
                      fs::path const& path) {
  for (auto const& row : preamble) {
    if (row.is_comment || !separations_in(row).empty()) continue;
    if (2 * std::ranges::count_if(row.cells, is_value) <= width) continue;
    (void)values_of(row, labels, path);
    throw InputError(Problem{place_of(row, path), "this row may be a header or a sample",
                             "start it with # if it is a header, or mend its cells"});
  }
}

void refuse_summary(Row const& row, fs::path const& path) {
  constexpr std::array<std::string_view, 8> words{"total", "sum", "mean",  "average",
                                                  "avg",   "std", "stdev", "error"};
  if (std::ranges::count(words, lower_case(std::string(row.cells[0]))) == 0) return;
  throw InputError(Problem{place_of(row, path),
                           fmt::format("the row \"{}\" is no sample", printable(row.cells[0])),
                           "delete it, or start it with #"});
}

/// A correlator falls along its row, so no two samples lie wholly above another.
void refuse_transposed(std::span<Complex const> values, std::size_t length, fs::path const& path) {
  std::size_t const rows = values.size() / length;
  if (length < fewest_rows || rows < 4) return;
  auto const size = [](Complex value) { return std::abs(value); };
  auto const early = std::ranges::min(values.first(2 * length), {}, size);
  auto const middle = std::ranges::max(values.subspan(rows / 2 * length, length), {}, size);
  if (size(early) <= size(middle)) return;
  throw InputError(
      Problem{path.string(), "the values fall down the columns, and not along the rows",
              "transpose the table: a row is one sample, and a column one separation"});
}
}  // namespace

bool are_consecutive(std::vector<int> const& integers) {
  return std::ranges::adjacent_find(integers, [](int a, int b) { return b - 1 != a; }) ==
         integers.end();
}

std::vector<int> separations_in(Row const& row) {
  if (auto times = last_integers(row, separation_in); !times.empty()) return times;
  // V1, V2, V3 only count the columns.
  auto times = last_integers(row, integer_among);
  if (are_consecutive(times)) times.clear();
  return times;
}

bool numbers_the_rows(std::span<Row const> rows, std::size_t column) {
  auto const integers = integers_in(rows, column);
  return integers.size() >= fewest_rows && column + 1 < rows[0].cells.size() &&
         std::ranges::adjacent_find(integers, std::greater_equal()) == integers.end();
}

std::size_t count_labels(std::span<Row const> rows, std::size_t keys, std::size_t named,
                         fs::path const& path) {
  std::size_t labels = named == 0 ? keys : rows[0].cells.size() - named;
  while (numbers_the_rows(rows, labels)) ++labels;
  if (named > 0 || rows.size() < fewest_rows || integers_in(rows, labels).empty()) return labels;
  // NumPy writes a correlator that was normalised at its first separation as 1.000e+00, and an odd
  // one starts at 0.
  auto const integers = integers_in(rows, labels);
  bool const is_fixed = std::max(std::ranges::count(integers, 0),
                                 std::ranges::count(integers, 1)) == std::ssize(integers);
  if (is_fixed || !integers_in(rows, rows[0].cells.size() - 1).empty()) return labels;
  throw InputError(Problem{
      place_of(rows[0], path),
      fmt::format("column {} holds only integers, which may be values or labels of the rows",
                  labels + 1),
      fmt::format("pass --label-columns {} if they are values, or {} if they are labels", labels,
                  labels + 1)});
}

void read_table(std::span<Row const> preamble, std::span<Row const> rows,
                std::optional<int> label_columns, fs::path const& path, Samples& samples) {
  std::size_t const width = rows[0].cells.size();
  for (auto const& row : rows) refuse_summary(row, path);
  auto separations = header_separations(preamble, width);
  std::size_t const labels =
      label_columns ? *label_columns : count_labels(rows, 0, separations.size(), path);
  refuse_sample_in(preamble, width, labels, path);
  // Such a header only counts the columns.
  if (separations.size() + labels != width) separations.clear();
  if (samples.count() > 0 && separations != samples.separations) {
    throw InputError(Problem{path.string(),
                             "its header gives other separations than that of " + samples.place,
                             "give the tables of one correlator the same header"});
  }
  samples.separations = separations;
  for (auto const& row : rows) {
    auto const values = values_of(row, labels, path);
    samples.append(values, values.size(), place_of(row, path));
  }
  refuse_transposed(std::span(samples.values).last(rows.size() * samples.length), samples.length,
                    path);
  if (labels > 0 && !label_columns) {
    samples.notes.push_back(
        fmt::format("The values of {} start in column {}; what is before them labels the rows.",
                    path.string(), labels + 1));
  }
}
}  // namespace quarkloom::results::text_rows
