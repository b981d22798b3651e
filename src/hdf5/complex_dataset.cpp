#include "hdf5/complex_dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/text.hpp"
#include "files/complex_array.hpp"
#include "files/input_file.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::hdf5 {
ComplexDataset ComplexDataset::open(Handle const& file, std::filesystem::path const& path,
                                    std::string const& name) {
  std::string const place = place_in(path, name);
  return hdf5::reading(place, [&] {
    Handle dataset = hdf5::open_dataset(file, name);
    auto memory_type = hdf5::native_complex_type(Handle(H5Dget_type(dataset.id())));
    if (!memory_type) {
      throw InputError(Problem{
          place, "the values are not complex numbers",
          "store them as compounds of two floats or two doubles, named r and i, or re and im"});
    }
    return ComplexDataset(std::move(dataset), std::move(*memory_type), place);
  });
}

ComplexDataset::ComplexDataset(Handle dataset, Handle memory_type, std::string place)
    : files::ComplexArray(
          std::move(place), hdf5::shape_of(dataset),
          H5Tget_size(memory_type.id()) < sizeof(Complex),
          declared_fill(dataset, memory_type, H5Tget_size(memory_type.id()) < sizeof(Complex))),
      dataset_(std::move(dataset)),
      memory_type_(std::move(memory_type)),
      contiguous_(find_contiguous(dataset_, memory_type_)) {}

bool ComplexDataset::is_native() const {
  return check(H5Tequal(Handle(H5Dget_type(dataset_.id())).id(), memory_type_.id())) > 0;
}

std::vector<int> ComplexDataset::unwritten(std::vector<int> const& rows) const {
  return hdf5::reading(place(), [&] { return hdf5::unwritten_rows(dataset_, rows); });
}

void ComplexDataset::read_raw(int row, std::span<std::size_t const> extents,
                              std::span<Complex> values) const {
  // HDF5 has the words for a row or a corner that is not there.
  bool const is_inside =
      std::cmp_less(row, shape().front()) && row >= 0 && !extents.empty() &&
      std::ranges::equal(extents, std::span(shape()).subspan(1), std::less_equal{}) &&
      values.size() >= files::volume(extents);
  if (!contiguous_ || !is_inside) {
    read_box(row, 1, extents, values);
    return;
  }
  read_in_place(
      [this](std::size_t first, auto bytes) {
        files::read_at(contiguous_->descriptor, place(), contiguous_->start + first * value_bytes(),
                       bytes);
      },
      row, extents, values);
}

void ComplexDataset::read_corner(std::span<std::size_t const> extents,
                                 std::span<Complex> values) const {
  read_box(0, extents.front(), extents.subspan(1), values);
}

void ComplexDataset::read_box(int first_row, std::size_t rows, std::span<std::size_t const> extents,
                              std::span<Complex> values) const {
  if (extents.size() + 1 != shape().size() || values.size() < rows * files::volume(extents)) {
    throw std::invalid_argument("the buffer does not fit a row of " + place());
  }
  std::array<hsize_t, H5S_MAX_RANK> const start{static_cast<hsize_t>(first_row)};
  std::array<hsize_t, H5S_MAX_RANK> count{rows};
  std::ranges::copy(extents, count.begin() + 1);
  hdf5::reading(place(), [&] {
    Handle const in_file(H5Dget_space(dataset_.id()));
    check(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(),
                              nullptr));
    // Selections of equal shape spare HDF5 from mapping chunks element by element.
    Handle const in_memory(
        H5Screate_simple(static_cast<int>(shape().size()), count.data(), nullptr));
    check(H5Dread(dataset_.id(), memory_type_.id(), in_memory.id(), in_file.id(), H5P_DEFAULT,
                  values.data()));
  });
}

std::vector<Complex> ComplexDataset::read_all() const {
  std::vector<Complex> values(files::volume(shape()));
  if (values.empty()) return values;
  hdf5::reading(place(), [&] {
    check(H5Dread(dataset_.id(), memory_type_.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  });
  widen(values);
  return values;
}

files::Fill declared_fill(Handle const& dataset, Handle const& memory_type, bool single_precision) {
  Handle const creation(H5Dget_create_plist(dataset.id()));
  H5D_fill_value_t status{};
  check(H5Pfill_value_defined(creation.id(), &status));
  if (status != H5D_FILL_VALUE_USER_DEFINED) return {};
  // A propagator's type is an array of numbers.
  std::vector<Complex> values(1 + H5Tget_size(memory_type.id()) / sizeof(Complex));
  check(H5Pget_fill_value(creation.id(), memory_type.id(), values.data()));
  if (single_precision) files::widen_in_place(std::span(values).first(1));
  return values.front() == 0.0 ? files::Fill{} : values.front();
}

void write_complex(Handle const& file, std::string const& name, std::span<Complex const> values,
                   std::vector<std::size_t> const& shape, std::vector<std::string> const& axes) {
  if (values.size() != files::volume(shape)) {
    throw std::invalid_argument(fmt::format("{} values do not fit the shape {} of {}",
                                            values.size(), describe_shape(shape), name));
  }
  Handle const type = hdf5::make_complex_type(H5T_NATIVE_DOUBLE, "r", "i");
  hdf5::label_axes(hdf5::write_dataset(file, name, type, shape, values.data()), axes);
}
}  // namespace quarkloom::hdf5
