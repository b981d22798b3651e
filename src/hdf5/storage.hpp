// hdf5/storage.hpp: how a dataset's values are stored.
#pragma once
#include <optional>
#include <vector>

#include "hdf5/hdf5.hpp"

namespace quarkloom::hdf5 {
/// The type in which to read a file's complex `type`, if it is one. With the file's own names and
/// precision, HDF5 skips its slow conversion of compounds.
[[nodiscard]] std::optional<Handle> native_complex_type(Handle const& type);

/// Values that lie in their file in one piece, just as they would in memory. Any number of threads
/// can read them at once, without HDF5.
struct Contiguous {
  int descriptor = -1;  // HDF5's own, which is open for as long as the dataset
  std::size_t start = 0;
};

/// Nothing for any other storage or type than that and `memory_type`.
[[nodiscard]] std::optional<Contiguous> find_contiguous(Handle const& dataset,
                                                        Handle const& memory_type);

/// Those of `rows`, along the first axis, that lack storage. HDF5 would read them as zeros.
[[nodiscard]] std::vector<int> unwritten_rows(Handle const& dataset, std::vector<int> const& rows);
}  // namespace quarkloom::hdf5
