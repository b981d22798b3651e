// support/binary_files.hpp: gauge fields and eigenvectors as other programs store them, written
// from the descriptions of their formats.
#pragma once
#include <string>

#include "formats/binary.hpp"
#include "formats/eigenvector_data.hpp"
#include "gauge/gauge_field.hpp"

namespace quarkloom::support {
[[nodiscard]] std::string ildg_file(gauge::GaugeField const& field, bool single_precision = false);

/// As older versions of Chroma, without the records of ILDG.
[[nodiscard]] std::string scidac_file(gauge::GaugeField const& field);

/// `numbers` is the header's FLOATING_POINT.
[[nodiscard]] std::string nersc_file(gauge::GaugeField const& field, std::string const& numbers,
                                     formats::Encoding encoding, int rows);

[[nodiscard]] std::string openqcd_file(gauge::GaugeField const& field);

/// These hold the vectors, or the time slices, from `begin` to below `end`.
[[nodiscard]] std::string hadrons_pack(formats::EigenvectorData const& data, int begin, int end,
                                       bool single_precision = false);
[[nodiscard]] std::string chroma_store(formats::EigenvectorData const& data, int begin, int end,
                                       bool single_precision = true);
}  // namespace quarkloom::support
