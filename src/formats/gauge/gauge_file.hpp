// formats/gauge/gauge_file.hpp: reads a gauge field, one time slice at a time. See
// docs/formats.md.
#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "formats/binary.hpp"
#include "gauge/gauge_field.hpp"

namespace quarkloom::formats {
/// All faults of the file are InputErrors.
struct GaugeFile {
  std::filesystem::path path;
  gauge::Extents lattice{};
  int nt = 0;
  std::optional<double> plaquette;  // as the header states it, scaled to 1

  /// Reads the links that leave the sites of a time slice, as [z, y, x].
  std::function<Checksums(int time, std::span<gauge::SiteLinks> links)> read;

  /// Takes what `read` gave for each time slice. Empty if the file has no checksum.
  std::function<void(std::span<Checksums const> slices)> verify;

  [[nodiscard]] std::size_t slice_sites() const {
    return std::size_t{1} * lattice[0] * lattice[1] * lattice[2];
  }
};

/// Whether the file starts as ILDG's or NERSC's do. Those of openQCD have no mark.
[[nodiscard]] bool has_gauge_header(std::filesystem::path const& path);

/// Tells the format by the content, and checks the header against the size of the file.
[[nodiscard]] GaugeFile open_gauge_file(std::filesystem::path const& path);

/// As ILDG, in double precision. Throws InputError if the file exists.
void write_gauge_file(std::filesystem::path const& path, gauge::GaugeField const& field);
}  // namespace quarkloom::formats
