#include "hdf5/hdf5.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>

#include "core/text.hpp"
#include "files/input_file.hpp"

namespace quarkloom::hdf5 {
namespace {
/// HDF5 takes it for an error if a file system has no locks, as many parallel ones do. Only this
/// variable, which it reads once, also reaches the files behind links and virtual datasets.
[[gnu::constructor]] void switch_off_locking() { setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1); }

/// Takes the reader's lock that HDF5 would. Where there are no locks, no writer holds one.
void lock_for_reading(Handle const& file, std::filesystem::path const& path) {
  void* descriptor = nullptr;
  check(H5Fget_vfd_handle(file.id(), H5P_DEFAULT, &descriptor));
  if (flock(*static_cast<int*>(descriptor), LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  throw InputError(Problem{path.string(), "the file is still being written by another program",
                           "wait until that has closed it"});
}
}  // namespace

void throw_last_error() {
  std::string reason;
  auto const keep_innermost = [](unsigned, H5E_error2_t const* entry, void* data) -> herr_t {
    auto& text = *static_cast<std::string*>(data);
    if (text.empty() && entry->desc != nullptr) text = entry->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  throw Error("HDF5: " + printable(reason));
}

void silence() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

std::unique_lock<std::recursive_mutex> take_turn() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  silence();
  return lock;
}

Handle open_file(std::filesystem::path const& path, std::string const& origin) {
  silence();
  files::require_readable(path, origin);
  register_lzf();
  try {
    Handle const access(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_fapl_sec2(access.id()));
    Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id()));
    lock_for_reading(file, path);
    return file;
  } catch (Error const& error) {
    throw InputError(
        Problem{path.string(),
                fmt::format("the file is truncated, damaged, still being written or not HDF5 ({})",
                            error.what()),
                "copy or generate it again, or " + files::path_remedy(origin)});
  }
}

bool exists(Handle const& file, std::string const& path) {
  // H5Lexists answers only for the last name of a path, and fails if an earlier one is missing.
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (check(H5Lexists(file.id(), path.substr(0, end).c_str(), H5P_DEFAULT)) == 0) return false;
  }
  return true;
}

std::vector<std::string> children(Handle const& file, std::string const& group) {
  std::vector<std::string> names;
  if (!exists(file, group)) return names;
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  if (H5Iget_type(object.id()) != H5I_GROUP) return names;
  auto const collect = [](hid_t, char const* name, H5L_info_t const*, void* data) -> herr_t {
    static_cast<std::vector<std::string>*>(data)->emplace_back(name);
    return 0;
  };
  check(H5Literate(object.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

Handle open_dataset(Handle const& file, std::string const& path) {
  return Handle(H5Dopen2(file.id(), path.c_str(), H5P_DEFAULT));
}

std::vector<std::size_t> shape_of(Handle const& dataset) {
  Handle const space(H5Dget_space(dataset.id()));
  std::vector<hsize_t> extents(check(H5Sget_simple_extent_ndims(space.id())));
  check(H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr));
  return {extents.begin(), extents.end()};
}

Handle make_space(std::span<std::size_t const> shape) {
  if (shape.empty()) return Handle(H5Screate(H5S_SCALAR));
  std::vector<hsize_t> const extents(shape.begin(), shape.end());
  return Handle(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

Handle make_complex_type(hid_t part, char const* real, char const* imaginary) {
  std::size_t const size = H5Tget_size(part);
  Handle type(H5Tcreate(H5T_COMPOUND, 2 * size));
  check(H5Tinsert(type.id(), real, 0, part));
  check(H5Tinsert(type.id(), imaginary, size, part));
  return type;
}

Problem unreadable(std::string const& place, Error const& error) {
  return {place, fmt::format("the data cannot be read ({})", error.what()),
          "the file is damaged, has another layout or needs a filter or a newer HDF5 than this "
          "program has: copy or generate it again"};
}
}  // namespace quarkloom::hdf5
