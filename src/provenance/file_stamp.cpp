#include "provenance/file_stamp.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>

#include "hdf5/hdf5.hpp"

namespace quarkloom::provenance {
namespace {
namespace fs = std::filesystem;
using namespace std::chrono_literals;
using hdf5::Handle;

std::string stamp_of(struct stat const& status) {
  return fmt::format("{} {} {}.{:09} {}.{:09}", status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

/// Two writes within one tick of the file system's clock leave the same times. Lustre's counts
/// whole seconds, and FAT's pairs of them.
void wait_for_next_tick(timespec changed) {
  std::chrono::nanoseconds const tick = changed.tv_nsec == 0 ? 2000ms : 20ms;
  auto const age = std::chrono::system_clock::now().time_since_epoch() -
                   std::chrono::seconds(changed.tv_sec) - std::chrono::nanoseconds(changed.tv_nsec);
  std::this_thread::sleep_for(std::min(tick, tick - age));
}

/// Positive for an external link, a virtual dataset or one with external storage.
herr_t leads_elsewhere(hid_t file, char const* name, H5L_info_t const* link, void* /*data*/) try {
  if (link->type != H5L_TYPE_HARD) return link->type == H5L_TYPE_SOFT ? 0 : 1;
  Handle const object(H5Oopen(file, name, H5P_DEFAULT));
  if (H5Iget_type(object.id()) != H5I_DATASET) return 0;
  Handle const creation(H5Dget_create_plist(object.id()));
  return H5Pget_layout(creation.id()) == H5D_VIRTUAL || H5Pget_external_count(creation.id()) > 0;
} catch (hdf5::Error const&) {
  return -1;
}

bool holds_its_own_values(fs::path const& path) try {
  hdf5::silence();
  return H5Fis_hdf5(path.c_str()) == 0 || H5Lvisit(hdf5::open_file(path).id(), H5_INDEX_NAME,
                                                   H5_ITER_NATIVE, leads_elsewhere, nullptr) == 0;
} catch (InputError const&) {
  return false;  // its reader reports why
}
}  // namespace

std::string stamp_of(fs::path const& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? stamp_of(status) : "";
}

bool changed_after(fs::path const& path, fs::path const& result) {
  struct stat own{};
  struct stat other{};
  return stat(path.c_str(), &own) == 0 && stat(result.c_str(), &other) == 0 &&
         std::tie(own.st_ctim.tv_sec, own.st_ctim.tv_nsec) >
             std::tie(other.st_mtim.tv_sec, other.st_mtim.tv_nsec);
}

std::string stamp_before_reading(fs::path const& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  wait_for_next_tick(status.st_ctim);
  return holds_its_own_values(path) ? stamp_of(status) : "";
}
}  // namespace quarkloom::provenance
