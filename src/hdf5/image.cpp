#include "hdf5/image.hpp"

#include <fmt/format.h>

#include <vector>

namespace quarkloom::hdf5 {
namespace {
using Image = std::vector<char>;

/// Has HDF5 build the file in `image`, and leave it there on closing. A copy of the open file,
/// which H5Fget_file_image() makes, has a wrong checksum in HDF5 1.10.
void build_in(Image& image, Handle const& access) {
  constexpr std::size_t growth_step = std::size_t{1} << 20U;
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.image_realloc = [](void*, std::size_t bytes, H5FD_file_image_op_t, void* to) -> void* {
    try {
      static_cast<Image*>(to)->resize(bytes);
    } catch (std::bad_alloc const&) {
      return nullptr;
    }
    return static_cast<Image*>(to)->data();
  };
  callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) { return herr_t{0}; };
  callbacks.udata_copy = [](void* data) { return data; };
  callbacks.udata_free = [](void*) { return herr_t{0}; };
  callbacks.udata = &image;
  check(H5Pset_fapl_core(access.id(), growth_step, false));
  check(H5Pset_file_image_callbacks(access.id(), &callbacks));
}

Handle checksummed_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // From this version of the format on, metadata have checksums.
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  return access;
}

[[noreturn]] void cannot_write(std::filesystem::path const& path, Error const& error) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.what()));
}

Image build_image(std::filesystem::path const& path, Fill const& fill) {
  Image image;
  std::size_t bytes = 0;
  silence();
  try {
    Handle const access = checksummed_access();
    build_in(image, access);
    // Nothing is created under this name, but HDF5 would open a file that had it.
    Handle const file(
        H5Fcreate(files::temporary_name(path).c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id()));
    fill(file);
    check(H5Fflush(file.id(), H5F_SCOPE_LOCAL));
    bytes = check(H5Fget_file_image(file.id(), nullptr, 0));
  } catch (Error const& error) {
    cannot_write(path, error);
  }
  image.resize(bytes);
  return image;
}
}  // namespace

void write_file(std::filesystem::path const& path, bool overwrite, Fill const& fill) {
  files::write_atomically(path, build_image(path, fill), overwrite);
}

void extend_file(files::PendingFile const& pending, std::size_t most_bytes, Fill const& fill) {
  files::FileWriter writer(pending.path(), pending.target());
  if (std::filesystem::is_empty(pending.path())) {
    auto const image = build_image(pending.target(), [](Handle const&) {});
    writer.write(0, std::as_bytes(std::span(image)));
  }
  // On closing, HDF5 cuts off what it has not used.
  writer.reserve(std::filesystem::file_size(pending.path()), most_bytes);
  try {
    Handle const file(H5Fopen(pending.path().c_str(), H5F_ACC_RDWR, checksummed_access().id()));
    fill(file);
    check(H5Fflush(file.id(), H5F_SCOPE_LOCAL));
  } catch (Error const& error) {
    cannot_write(pending.target(), error);
  }
  writer.finish();
}
}  // namespace quarkloom::hdf5
