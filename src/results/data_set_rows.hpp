// results/data_set_rows.hpp: the lines of a text data set, cut into cells. Private to its readers.
#pragma once
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/data_set.hpp"

namespace quarkloom::results::text_rows {
/// The cells are views of the file's text. There is at least one, and the last is not empty.
struct Row {
  std::size_t line = 0;
  std::vector<std::string_view> cells;
  std::string_view separator;  // empty if a space follows the first cell
  bool is_comment = false;     // its cells are then those after the #
  bool is_delimited = false;   // by something other than spaces, as a spreadsheet does it
  bool ends_in_empty = false;  // empty cells were taken off its end
  bool decimal_commas = false;
};

/// Cells are parted by spaces, tabs, commas or semicolons. Throws InputError for binary data.
[[nodiscard]] std::vector<Row> rows_of(std::string_view text, std::filesystem::path const& path);

[[nodiscard]] std::string place_of(Row const& row, std::filesystem::path const& path);

/// Whether a cell is a number, or what programs write for one that they lack, as nan or #N/A.
[[nodiscard]] bool is_value(std::string_view cell);

/// The whole number that a cell holds, also if it is written as 1.0e+03.
[[nodiscard]] std::optional<int> integer_in(std::string_view cell);

/// The row's cells from `first` on. Throws InputError unless there are some, all finite numbers.
[[nodiscard]] std::vector<Complex> values_of(Row const& row, std::size_t first,
                                             std::filesystem::path const& path);

/// The separations that end a header: 0 1 2, t0 t1 t2, t=0 t=1 t=2 or C(0) C(1) C(2). None unless
/// there are three; bare numbers must ascend. Other words round the integers count if those are not
/// consecutive.
[[nodiscard]] std::vector<int> separations_in(Row const& row);

[[nodiscard]] bool are_consecutive(std::vector<int> const& integers);

/// Whether a column numbers the rows: it holds ascending integers, which no correlator does.
[[nodiscard]] bool numbers_the_rows(std::span<Row const> rows, std::size_t column);

/// The columns before the values, of which the first `keys` are known. A header has `named` the
/// last columns, or none. Throws InputError if a column of integers may be either.
[[nodiscard]] std::size_t count_labels(std::span<Row const> rows, std::size_t keys,
                                       std::size_t named, std::filesystem::path const& path);

/// Appends a table without keys. `preamble` is what comes before its samples.
void read_table(std::span<Row const> preamble, std::span<Row const> rows,
                std::optional<int> label_columns, std::filesystem::path const& path,
                Samples& samples);
}  // namespace quarkloom::results::text_rows
