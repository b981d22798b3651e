// hdf5/complex_dataset.hpp: an open HDF5 dataset of complex numbers.
#pragma once
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "files/complex_array.hpp"
#include "hdf5/hdf5.hpp"
#include "hdf5/storage.hpp"

namespace quarkloom::hdf5 {
/// All failures are InputErrors that name the file and the dataset.
class ComplexDataset : public files::ComplexArray {
 public:
  /// Opens `name`, and checks that it holds complex numbers.
  static ComplexDataset open(Handle const& file, std::filesystem::path const& path,
                             std::string const& name);

  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& rows) const override;
  void read_raw(int row, std::span<std::size_t const> extents,
                std::span<Complex> values) const override;

  /// As read_raw(), for the leading `extents` of all axes.
  void read_corner(std::span<std::size_t const> extents, std::span<Complex> values) const;

  [[nodiscard]] Handle const& handle() const { return dataset_; }

  /// Whether the file holds the values byte for byte as read_raw() gives them. Throws hdf5::Error.
  [[nodiscard]] bool is_native() const;

  /// The whole array, in double precision.
  [[nodiscard]] std::vector<Complex> read_all() const;

 private:
  ComplexDataset(Handle dataset, Handle memory_type, std::string place);

  void read_box(int first_row, std::size_t rows, std::span<std::size_t const> extents,
                std::span<Complex> values) const;

  Handle dataset_, memory_type_;
  std::optional<Contiguous> contiguous_;
};

/// Of a dataset whose values are read as `memory_type`. Throws hdf5::Error.
[[nodiscard]] files::Fill declared_fill(Handle const& dataset, Handle const& memory_type,
                                        bool single_precision);

/// Writes doubles named r and i, and labels the axes. Throws std::invalid_argument if the number
/// of values does not fit the shape.
void write_complex(Handle const& file, std::string const& name, std::span<Complex const> values,
                   std::vector<std::size_t> const& shape, std::vector<std::string> const& axes);
}  // namespace quarkloom::hdf5
