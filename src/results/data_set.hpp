// results/data_set.hpp: Monte Carlo samples by key, from gvar's data sets and from plain tables.
#pragma once
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "core/error.hpp"

namespace quarkloom::results {
struct Samples {
  std::string place;  // of the first
  std::size_t length = 0;
  std::vector<Complex> values;     // [sample, length]
  std::vector<int> separations;    // as a table's header gives them, or empty
  std::vector<std::string> notes;  // on how the file was read
  std::optional<Problem> fault;    // the first; it matters only if the key is used

  [[nodiscard]] std::size_t count() const { return length == 0 ? 0 : values.size() / length; }

  /// Appends samples of `each` values. Throws InputError if earlier ones have another length.
  void append(std::span<Complex const> more, std::size_t each, std::string const& where);

  /// Runs `action` unless there is a fault, and keeps an InputError from it as the fault.
  void read(std::function<void()> const& action);
};

using DataSet = std::map<std::string, Samples>;

struct DataSetOptions {
  /// Whether --correlator may mean this key. If it is empty, all keys are read.
  std::function<bool(std::string const&)> names;
  std::optional<int> label_columns;  // --label-columns: text is a table, with these before values

  [[nodiscard]] bool wants(std::string const& key) const { return !names || names(key); }
};

/// Adds each of the file's keys to `set`, and appends the samples of those that are wanted.
/// A plain table's key is the file's name without its extension.
/// Throws InputError for a fault that belongs to no one key.
void read_text_data_set(std::filesystem::path const& path, DataSetOptions const& options,
                        DataSet& set);

/// The same for HDF5. A dataset's key is its path, without the first slash.
void read_hdf5_data_set(std::filesystem::path const& path, DataSetOptions const& options,
                        DataSet& set);
}  // namespace quarkloom::results
