// formats/gauge/readers.hpp: the three formats behind open_gauge_file(), and what they share.
#pragma once
#include "formats/gauge/gauge_file.hpp"

namespace quarkloom::formats {
using SharedRawFile = std::shared_ptr<files::RawFile const>;

[[nodiscard]] GaugeFile open_ildg(SharedRawFile const& file);
[[nodiscard]] GaugeFile open_nersc(SharedRawFile const& file);
[[nodiscard]] GaugeFile open_openqcd(SharedRawFile const& file);

/// Links as [t, z, y, x, direction, row, column], which ILDG and NERSC have in common.
struct LinkArray {
  std::size_t offset = 0, size = 0;  // in bytes
  Encoding encoding;
  int rows = gauge::colours;  // or 2, and then the third follows from them

  [[nodiscard]] std::size_t site_bytes() const {
    return encoding.value_bytes() * gauge::dimensions * rows * gauge::colours;
  }

  /// The bytes of the slice.
  std::vector<std::byte> read(files::RawFile const& file, int time,
                              std::span<gauge::SiteLinks> links) const;
};

/// A file with these extents along x, y, z and t, and nothing else yet. Throws InputError unless
/// they are four, and explain the array's size.
[[nodiscard]] GaugeFile with_extents(std::filesystem::path const& path,
                                     std::vector<int> const& extents, LinkArray const& array);
}  // namespace quarkloom::formats
