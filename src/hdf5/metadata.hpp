// hdf5/metadata.hpp: small attributes, and lists of strings or integers.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "hdf5/hdf5.hpp"

namespace quarkloom::hdf5 {
[[nodiscard]] bool has_attribute(Handle const& object, char const* name);

/// Empty unless the attribute exists and is one number that an int holds exactly.
[[nodiscard]] std::optional<int> integer_attribute(Handle const& object, char const* name);

/// Likewise for `count` numbers.
[[nodiscard]] std::optional<std::vector<int>> integers_attribute(Handle const& object,
                                                                 char const* name,
                                                                 std::size_t count);

/// Empty unless the attribute exists and is one string, of fixed or variable length.
[[nodiscard]] std::optional<std::string> string_attribute(Handle const& object, char const* name);

void write_attribute(Handle const& object, char const* name, int value);
void write_attribute(Handle const& object, char const* name, std::vector<int> const& values);
void write_attribute(Handle const& object, char const* name, double value);
void write_attribute(Handle const& object, char const* name, std::string const& value);

/// Of fixed length, which is safe to read from a damaged file, but which h5py shows as bytes.
void write_fixed_attribute(Handle const& object, char const* name, std::string const& value);

/// Names the axes of a dataset in the attribute that HDF5's dimension scales and h5py read.
void label_axes(Handle const& dataset, std::vector<std::string> const& labels);

/// Creates the dataset, and any group on the way to it, from values of `type`.
Handle write_dataset(Handle const& file, std::string const& path, Handle const& type,
                     std::vector<std::size_t> const& shape, void const* values);

void write_text(Handle const& file, std::string const& path, std::string const& text);
void write_list(Handle const& file, std::string const& path, std::vector<std::string> const& list);
void write_list(Handle const& file, std::string const& path, std::vector<int> const& list);

/// These read what write_text() and write_list() wrote. A text is a list of one string.
[[nodiscard]] std::vector<std::string> read_strings(Handle const& file, std::string const& path);
[[nodiscard]] std::vector<int> read_integers(Handle const& file, std::string const& path);

/// Any dataset of real numbers, in double precision.
[[nodiscard]] std::vector<double> read_reals(Handle const& file, std::string const& path);
}  // namespace quarkloom::hdf5
