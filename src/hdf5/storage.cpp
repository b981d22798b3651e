#include "hdf5/storage.hpp"

#include <span>
#include <utility>

namespace quarkloom::hdf5 {
namespace {
/// The size of a float or a double, and 0 for any other type.
std::size_t real_size(Handle const& type) {
  std::size_t const size = H5Tget_size(type.id());
  bool const known_size = size == sizeof(float) || size == sizeof(double);
  return H5Tget_class(type.id()) == H5T_FLOAT && known_size ? size : 0;
}

hid_t native_real(std::size_t size) {
  return size == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

std::size_t real_member_size(Handle const& compound, char const* name) {
  int const index = H5Tget_member_index(compound.id(), name);
  return index < 0 ? 0 : real_size(Handle(H5Tget_member_type(compound.id(), index)));
}

/// Whether every chunk that starts at `first_row` is stored. H5Dget_space_status cannot tell: in
/// HDF5 1.10 it compares byte counts, and so calls any compressed dataset partly allocated.
bool chunks_stored(Handle const& dataset, std::span<std::size_t const> shape,
                   std::span<hsize_t const> chunk, hsize_t first_row) {
  std::vector<hsize_t> offset(shape.size());
  offset[0] = first_row;
  while (true) {
    hsize_t bytes = 0;
    if (H5Dget_chunk_storage_size(dataset.id(), offset.data(), &bytes) < 0 || bytes == 0) {
      return false;
    }
    std::size_t axis = shape.size() - 1;
    for (; axis > 0; --axis) {
      offset[axis] += chunk[axis];
      if (offset[axis] < shape[axis]) break;
      offset[axis] = 0;
    }
    if (axis == 0) return true;
  }
}

}  // namespace

std::optional<Handle> native_complex_type(Handle const& type) {
#if H5_VERSION_GE(2, 0, 0)
  if (H5Tget_class(type.id()) == H5T_COMPLEX) {
    std::size_t const size = real_size(Handle(H5Tget_super(type.id())));
    if (size != 0) return Handle(H5Tcomplex_create(native_real(size)));
  }
#endif
  if (H5Tget_class(type.id()) != H5T_COMPOUND || H5Tget_nmembers(type.id()) != 2) return {};
  for (auto const& [real, imaginary] : {std::pair{"r", "i"}, std::pair{"re", "im"}}) {
    std::size_t const size = real_member_size(type, real);
    if (size == 0 || size != real_member_size(type, imaginary)) continue;
    return make_complex_type(native_real(size), real, imaginary);
  }
  return {};
}

std::optional<Contiguous> find_contiguous(Handle const& dataset, Handle const& memory_type) {
  Handle const creation(H5Dget_create_plist(dataset.id()));
  if (check(H5Pget_layout(creation.id())) != H5D_CONTIGUOUS ||
      check(H5Pget_external_count(creation.id())) > 0 ||
      check(H5Tequal(Handle(H5Dget_type(dataset.id())).id(), memory_type.id())) == 0) {
    return {};
  }
  auto const values = check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset.id())).id()));
  haddr_t const start = H5Dget_offset(dataset.id());
  if (start == HADDR_UNDEF ||
      H5Dget_storage_size(dataset.id()) != values * H5Tget_size(memory_type.id()))
    return {};
  // A link may have led to another file than the one that was opened.
  Handle const file(H5Iget_file_id(dataset.id()));
  if (H5Pget_driver(Handle(H5Fget_access_plist(file.id())).id()) != H5FD_SEC2) return {};
  void* descriptor = nullptr;
  check(H5Fget_vfd_handle(file.id(), H5P_DEFAULT, &descriptor));
  return Contiguous{*static_cast<int*>(descriptor), start};
}

std::vector<int> unwritten_rows(Handle const& dataset, std::vector<int> const& rows) {
  auto const shape = shape_of(dataset);
  Handle const creation(H5Dget_create_plist(dataset.id()));
  H5D_layout_t const layout = check(H5Pget_layout(creation.id()));
  if (layout == H5D_CONTIGUOUS && H5Dget_storage_size(dataset.id()) == 0) return rows;
  std::vector<int> missing;
  if (layout != H5D_CHUNKED) return missing;

  std::vector<hsize_t> chunk(shape.size());
  check(H5Pget_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()));
  std::optional<hsize_t> checked;
  bool stored = false;
  for (int const row : rows) {
    hsize_t const first_row = row - row % chunk[0];
    if (checked != first_row) stored = chunks_stored(dataset, shape, chunk, first_row);
    checked = first_row;
    if (!stored) missing.push_back(row);
  }
  return missing;
}
}  // namespace quarkloom::hdf5
