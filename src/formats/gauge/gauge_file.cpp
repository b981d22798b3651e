#include "formats/gauge/gauge_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/gauge/readers.hpp"
#include "formats/lime.hpp"

namespace quarkloom::formats {
std::vector<std::byte> LinkArray::read(files::RawFile const& file, int time,
                                       std::span<gauge::SiteLinks> links) const {
  std::size_t const slice_bytes = links.size() * site_bytes();
  auto bytes = read_bytes(file, offset + time * slice_bytes, slice_bytes);
  std::span<std::byte const> rest = bytes;
  for (auto& site : links) {
    for (auto& link : site) {
      encoding.decode(rest, std::span(link.entries).first(std::size_t{1} * rows * gauge::colours));
      if (rows < gauge::colours) link = gauge::with_third_row(link);
      rest = rest.subspan(site_bytes() / site.size());
    }
  }
  return bytes;
}

GaugeFile with_extents(std::filesystem::path const& path, std::vector<int> const& extents,
                       LinkArray const& array) {
  if (extents.size() != gauge::dimensions)
    refuse_damaged(path, "the header does not give the lattice's four extents");
  // In floating point, damaged extents cannot overflow.
  auto expected = static_cast<double>(array.site_bytes());
  for (int const extent : extents) expected *= extent;
  if (expected != static_cast<double>(array.size)) {
    refuse_damaged(path, fmt::format("the links have {} bytes, but a lattice of {} needs {:.0f}",
                                     array.size, fmt::join(extents, " x "), expected));
  }
  return {path, {extents[0], extents[1], extents[2]}, extents[3]};
}

bool has_gauge_header(std::filesystem::path const& path) {
  return is_lime(path) || file_starts_with(path, "BEGIN_HEADER");
}

GaugeFile open_gauge_file(std::filesystem::path const& path) {
  auto const file = std::make_shared<files::RawFile const>(path, "--gauge");
  if (is_lime(path)) return open_ildg(file);
  return has_gauge_header(path) ? open_nersc(file) : open_openqcd(file);
}
}  // namespace quarkloom::formats
