// hdf5/image.hpp: writes HDF5 files, safe from a full disk.
#pragma once
#include <filesystem>
#include <functional>

#include "files/atomic_file.hpp"
#include "hdf5/hdf5.hpp"

namespace quarkloom::hdf5 {
using Fill = std::function<void(Handle const&)>;

/// Lets `fill` build the file in memory, then stores it with write_atomically(). HDF5 never meets
/// a full disk that way: it cannot close a file after one, and may then crash at exit.
void write_file(std::filesystem::path const& path, bool overwrite, Fill const& fill);

/// For a file too large for memory. Takes `most_bytes` more of the disk, again so that HDF5 finds
/// room, and lets `fill` add to the file, which may still be empty.
void extend_file(files::PendingFile const& pending, std::size_t most_bytes, Fill const& fill);
}  // namespace quarkloom::hdf5
