// Tells a text data set with keys from a plain table, and reads the former.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>

#include "core/text.hpp"
#include "files/input_file.hpp"
#include "results/data_set_rows.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using namespace text_rows;

bool has_value(Row const& row) { return std::ranges::any_of(row.cells, is_value); }

bool is_digits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("-0123456789") == std::string_view::npos;
}

/// A header may be all numbers, as 0,1,2 is. The row after it then is no such list.
bool is_header(Row const& row, Row const* next) {
  auto const times = separations_in(row);
  return !times.empty() && times.size() + 2 >= row.cells.size() && next != nullptr &&
         separations_in(*next).empty() &&
         (is_value(row.cells[0]) || row.cells[0] != next->cells[0]);
}

struct Parts {
  std::vector<Row> preamble;  // titles, headers and comments
  std::vector<Row> body;      // without comments, and without the preamble's rows again
};

/// The body begins at the first row that `may_be_sample`, and is no header.
template <class Test>
Parts parts_of(std::vector<Row> rows, Test const& may_be_sample) {
  Parts parts;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (parts.body.empty()) {
      auto const next = std::find_if(row + 1, rows.end(), std::not_fn(&Row::is_comment));
      bool const begins = !row->is_comment && may_be_sample(*row) &&
                          !is_header(*row, next == rows.end() ? nullptr : &*next);
      (begins ? parts.body : parts.preamble).push_back(std::move(*row));
    } else if (!row->is_comment && std::ranges::none_of(parts.preamble, [&](Row const& earlier) {
                 return !earlier.is_comment && earlier.cells == row->cells;
               })) {
      parts.body.push_back(std::move(*row));
    }
  }
  return parts;
}

/// gvar's keys may be numbers too. They are then named by --correlator, or are repeated integers.
bool has_keys(std::vector<Row> const& rows, DataSetOptions const& options, fs::path const& path) {
  if (options.label_columns) return false;
  std::size_t words = 0;
  std::size_t numbers = 0;
  std::set<std::string_view> firsts;
  bool has_fractions = false;
  for (auto const& row : rows) {
    if (row.is_comment || !has_value(row)) continue;
    auto const first = row.cells[0];
    if (!is_value(first)) {
      ++words;
      continue;
    }
    ++numbers;
    firsts.insert(first);
    has_fractions = has_fractions || !is_digits(row.cells.back());
  }
  if (words >= numbers) return true;
  auto const is_named = [&](std::string_view key) { return options.names(std::string(key)); };
  if (options.names && !is_named(path.stem().string()) && std::ranges::any_of(firsts, is_named))
    return true;
  if (!has_fractions || 2 * firsts.size() > numbers || !std::ranges::all_of(firsts, is_digits))
    return false;
  if (firsts.size() + words > 1 && std::ranges::none_of(rows, &Row::is_delimited)) return true;
  throw InputError(Problem{
      path.string(), "the first column repeats integers, which may be keys, labels or values",
      fmt::format("pass --correlator {} for a key, --label-columns 1 for labels, or "
                  "--label-columns 0 for values",
                  *firsts.begin())});
}

/// A row that has lost its key would be missing from that key's samples.
void refuse_lost_key(std::string_view key, std::vector<Row> const& rows, std::size_t all,
                     DataSetOptions const& options, fs::path const& path) {
  bool const is_stray = rows.size() == 1 && all > 1 && is_value(key) && !is_digits(key) &&
                        !(options.names && options.names(std::string(key)));
  if (!key.empty() && !key.starts_with('#') && !is_stray) return;
  throw InputError(Problem{
      place_of(rows[0], path),
      fmt::format("this row starts with \"{:.40}\", where the others have a key", printable(key)),
      "give each row its key; if the first column only labels the rows, pass "
      "--label-columns 1"});
}

void read_key(std::span<Row const> rows, fs::path const& path, Samples& samples) {
  std::size_t const labels = count_labels(rows, 1, 0, path);
  for (auto const& row : rows) {
    auto const values = values_of(row, labels, path);
    samples.append(values, values.size(), place_of(row, path));
  }
  if (labels > 1) {
    samples.notes.push_back(
        fmt::format("The values of {} start in column {}; what is before them labels the rows.",
                    path.string(), labels + 1));
  }
}

void read_keys(std::vector<Row> rows, DataSetOptions const& options, fs::path const& path,
               DataSet& set) {
  // As in gvar, a key alone is nothing; but a spreadsheet's empty cells are a missing sample.
  std::erase_if(rows, [](Row const& row) {
    return row.cells.size() == 1 && !row.ends_in_empty && !is_value(row.cells[0]);
  });
  auto [preamble, body] = parts_of(std::move(rows), has_value);
  std::map<std::string_view, std::vector<Row>> by_key;
  for (auto& row : body) by_key[row.cells[0]].push_back(std::move(row));
  std::vector<int> separations;
  for (auto const& row : preamble) {
    auto const times = separations_in(row);
    // In gvar's files, "# 1 2 3" may only count the columns.
    bool const counts_columns =
        row.is_comment && is_value(row.cells.back()) && are_consecutive(times);
    if (!times.empty() && !counts_columns) separations = times;
    if (row.is_comment) continue;
    // What has a key of the body is a spoilt sample, and no title.
    if (auto const own = by_key.find(row.cells[0]); own != by_key.end())
      own->second.insert(own->second.begin(), row);
  }
  for (auto const& entry : by_key) {
    auto const& [key, own] = entry;
    refuse_lost_key(key, own, body.size(), options, path);
    Samples& samples = set[std::string(key)];
    if (!options.wants(std::string(key))) continue;
    samples.read([&] { read_key(entry.second, path, samples); });
    if (separations.size() == samples.length) samples.separations = separations;
  }
}
}  // namespace

void read_text_data_set(fs::path const& path, DataSetOptions const& options, DataSet& set) {
  files::require_readable(path, {});
  std::ifstream file(path, std::ios::binary);
  std::string const text(std::istreambuf_iterator<char>(file), {});
  if (!file) throw std::runtime_error("cannot read " + path.string());
  auto rows = rows_of(text, path);
  if (has_keys(rows, options, path)) {
    read_keys(std::move(rows), options, path, set);
    return;
  }
  std::size_t const first = options.label_columns.value_or(0);
  auto const parts = parts_of(std::move(rows), [&](Row const& row) {
    return row.cells.size() > first && is_value(row.cells[first]) && is_value(row.cells.back());
  });
  if (parts.body.empty()) {
    throw InputError(Problem{path.string(),
                             fmt::format("no row holds only numbers from column {} on", first + 1),
                             "delete the columns of text after the values, and count those before "
                             "with --label-columns"});
  }
  auto const key = path.stem().string();
  Samples& samples = set[key];
  if (!options.wants(key)) return;
  samples.read(
      [&] { read_table(parts.preamble, parts.body, options.label_columns, path, samples); });
}
}  // namespace quarkloom::results
