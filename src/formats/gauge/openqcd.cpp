// The gauge fields that openQCD exports. Each odd site holds the links that leave it and those that
// reach it, in the order t, x, y, z of both sites and directions.
#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "formats/gauge/readers.hpp"

namespace quarkloom::formats {
namespace {
constexpr std::size_t openqcd_header_bytes = 24;
constexpr Encoding openqcd_encoding{false, std::endian::little};

/// Calls visit(x, y, z, the bytes of its eight links) for each odd site of a time slice.
template <class Visit>
void for_each_odd_site(files::RawFile const& file, gauge::Extents const& lattice, int time,
                       Visit visit) {
  auto const [lx, ly, lz] = lattice;
  std::size_t const slice_bytes = sizeof(gauge::SiteLinks) * lx * ly * lz;
  auto const bytes = read_bytes(file, openqcd_header_bytes + time * slice_bytes, slice_bytes);
  std::span<std::byte const> rest = bytes;
  for (int x = 0; x < lx; ++x) {
    for (int y = 0; y < ly; ++y) {
      for (int z = (time + x + y + 1) % 2; z < lz; z += 2) {
        visit(gauge::Extents{x, y, z}, rest);
        rest = rest.subspan(2 * sizeof(gauge::SiteLinks));
      }
    }
  }
}

void read_openqcd_slice(files::RawFile const& file, gauge::Extents const& lattice, int time,
                        int next_time, std::span<gauge::SiteLinks> links) {
  auto const take = [&](gauge::Extents const& at, int mu, std::span<std::byte const> site,
                        int reaching) {
    std::size_t const position = 2 * ((mu + 1) % gauge::dimensions) + reaching;
    openqcd_encoding.decode(
        site.subspan(position * sizeof(gauge::ColourMatrix)),
        links[(std::size_t{1} * at[2] * lattice[1] + at[1]) * lattice[0] + at[0]].at(mu).entries);
  };
  for_each_odd_site(file, lattice, time, [&](gauge::Extents const& at, auto site) {
    take(at, gauge::time_axis, site, 0);
    for (int mu = 0; mu < gauge::time_axis; ++mu) {
      auto before = at;
      before.at(mu) = (at.at(mu) + lattice.at(mu) - 1) % lattice.at(mu);
      take(at, mu, site, 0);
      take(before, mu, site, 1);
    }
  });
  for_each_odd_site(file, lattice, next_time, [&](gauge::Extents const& at, auto site) {
    take(at, gauge::time_axis, site, 1);
  });
}
}  // namespace

GaugeFile open_openqcd(SharedRawFile const& file) {
  constexpr std::uint32_t largest_extent = 4096;
  auto header = read_bytes(*file, 0, std::min(file->size(), openqcd_header_bytes));
  header.resize(openqcd_header_bytes);
  std::vector<int> extents;
  for (std::size_t const at : {4, 8, 12, 0}) {
    auto const extent = word_at<std::uint32_t>(header, at, openqcd_encoding.order);
    if (extent == 0 || extent % 2 == 1 || extent > largest_extent) {
      throw InputError(Problem{file->path().string(),
                               "this is no gauge field of ILDG, NERSC or openQCD",
                               "convert it to one of those; from openQCD, use an exported file"});
    }
    extents.push_back(static_cast<int>(extent));
  }
  GaugeFile result = with_extents(
      file->path(), extents, {.size = file->size() - std::min(file->size(), openqcd_header_bytes)});
  result.plaquette =
      std::bit_cast<double>(word_at<std::uint64_t>(header, 16, openqcd_encoding.order)) /
      gauge::colours;
  result.read = [file, lattice = result.lattice, nt = result.nt](int time, auto links) {
    read_openqcd_slice(*file, lattice, time, (time + 1) % nt, links);
    return Checksums{};
  };
  return result;
}
}  // namespace quarkloom::formats
