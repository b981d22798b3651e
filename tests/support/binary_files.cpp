#include "support/binary_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/lime.hpp"

namespace quarkloom::support {
namespace {
using formats::Encoding;

template <class Number>
std::string bytes_of(Number number, std::endian order = std::endian::big) {
  std::string bytes(reinterpret_cast<char const*>(&number), sizeof number);
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return bytes;
}

std::string bytes_of(std::span<Complex const> values, Encoding encoding) {
  std::string bytes;
  for (auto const value : values) {
    for (double const part : {value.real(), value.imag()}) {
      bytes += encoding.single_precision ? bytes_of(static_cast<float>(part), encoding.order)
                                         : bytes_of(part, encoding.order);
    }
  }
  return bytes;
}

std::string links_of(gauge::GaugeField const& field, Encoding encoding, std::size_t rows = 3) {
  std::string bytes;
  for (auto const& site : field.links) {
    for (auto const& link : site)
      bytes += bytes_of(std::span(link.entries).first(3 * rows), encoding);
  }
  return bytes;
}

std::string record(char const* type, std::string const& data) {
  return formats::lime_record(type, data, true, true);
}

std::string with_checksum(char const* type, std::string const& data, std::size_t sites) {
  auto const sums = formats::scidac_sums(std::as_bytes(std::span(data)), data.size() / sites, 0);
  return record(type, data) + record("GRID_FIELD_NORM", "<norm2>1</norm2>") +
         record("scidac-checksum",
                fmt::format("<scidacChecksum><suma>{:x}</suma><sumb>{:x}</sumb></scidacChecksum>",
                            sums[0], sums[1]));
}
}  // namespace

std::string ildg_file(gauge::GaugeField const& field, bool single_precision) {
  auto const [lx, ly, lz] = field.lattice.extents();
  return record("xlf-info", "plaquette = 1") +
         record("ildg-format",
                fmt::format(
                    "<?xml version=\"1.0\"?>\n<ildgFormat xmlns=\"http://www.lqcd.org/ildg\">\n"
                    " <field> su3gauge </field><precision>{}</precision>\n"
                    " <lx>{}</lx><ly>{}</ly><lz>{}</lz><lt>{}</lt></ildgFormat>{}",
                    single_precision ? 32 : 64, lx, ly, lz, field.lattice.nt(), '\0')) +
         with_checksum("ildg-binary-data", links_of(field, {single_precision}), field.links.size());
}

std::string scidac_file(gauge::GaugeField const& field) {
  return record("scidac-private-file-xml",
                fmt::format("<scidacFile><dims>{} {} </dims></scidacFile>",
                            fmt::join(field.lattice.extents(), " "), field.lattice.nt())) +
         record("scidac-private-record-xml",
                "<scidacRecord><precision>F</precision></scidacRecord>") +
         with_checksum("scidac-binary-data", links_of(field, {true}), field.links.size());
}

std::string nersc_file(gauge::GaugeField const& field, std::string const& numbers,
                       Encoding encoding, int rows) {
  auto const data = links_of(field, encoding, rows);
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < data.size(); at += 4)
    sum += formats::word_at<std::uint32_t>(std::as_bytes(std::span(data)), at, encoding.order);
  auto const [lx, ly, lz] = field.lattice.extents();
  return fmt::format(
             "BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE{}\nLABEL = a = b\nEMPTY =\nDIMENSION_1 = {}\n"
             "DIMENSION_2={}\nDIMENSION_3  =  {}\r\nDIMENSION_4 = {}\nCHECKSUM = {:x}\n"
             "PLAQUETTE = {:.6f}\nFLOATING_POINT = {}\nEND_HEADER\n",
             rows == 3 ? "_3x3" : "", lx, ly, lz, field.lattice.nt(), sum, gauge::plaquette(field),
             numbers) +
         data;
}

std::string openqcd_file(gauge::GaugeField const& field) {
  constexpr auto little = std::endian::little;
  auto const [lx, ly, lz] = field.lattice.extents();
  std::string bytes;
  for (int const extent : {field.lattice.nt(), lx, ly, lz}) bytes += bytes_of(extent, little);
  bytes += bytes_of(3 * gauge::plaquette(field), little);
  for (int k = 0; k < field.lattice.sites(); ++k) {
    int const site =
        k / lz / ly % lx + lx * (k / lz % ly + ly * (k % lz + lz * (k / lz / ly / lx)));
    if (field.lattice.parity(site) == 0) continue;
    for (int const mu : {3, 0, 1, 2}) {
      for (int const from : {site, field.lattice.down(site, mu)})
        bytes += bytes_of(field.links[from][mu].entries, Encoding{false, little});
    }
  }
  return bytes;
}

std::string hadrons_pack(formats::EigenvectorData const& data, int begin, int end,
                         bool single_precision) {
  auto const& shape = data.shape;
  std::string bytes = record("scidac-file-xml", "<eigenPackPar/>");
  for (int k = begin; k < end; ++k) {
    std::string field;
    for (int t = 0; t < shape.nt; ++t) {
      field +=
          bytes_of(std::span(data.values)
                       .subspan((t * shape.vectors + k) * shape.vector_size(), shape.vector_size()),
                   Encoding{single_precision});
    }
    bytes += record("grid-format",
                    fmt::format("<grid><FieldMetaData><dimension>\n<elem>{}</elem><elem>{}</elem>"
                                "</dimension></FieldMetaData></grid>",
                                fmt::join(shape.lattice, "</elem>\n<elem>"), shape.nt)) +
             record("scidac-record-xml",
                    fmt::format("<grid><VecRecord><index>{}</index></VecRecord></grid>", k)) +
             with_checksum("ildg-binary-data", field, shape.nt * shape.vector_size() / 3);
  }
  return bytes;
}

std::string chroma_store(formats::EigenvectorData const& data, int begin, int end,
                         bool single_precision) {
  auto const& shape = data.shape;
  auto const text = [](std::string const& bytes) {
    return bytes_of(static_cast<std::uint32_t>(bytes.size())) + bytes;
  };
  auto const position = [](std::uint64_t at) { return std::string(8, '\0') + bytes_of(at); };
  std::string const header =
      text("XXXXQDPLazyDiskMapObjFileXXXX") + bytes_of(1) +
      text(fmt::format(
          "<MODMetaData><id>eigenVecsTimeSlice</id><lattSize>{} {}</lattSize></MODMetaData>",
          fmt::join(shape.lattice, " "), shape.nt));
  std::string records;
  std::string index = bytes_of((end - begin) * shape.vectors);
  for (int k = 0; k < shape.vectors; ++k) {
    for (int t = begin; t < end; ++t) {
      index += text(bytes_of(t) + bytes_of(k)) + position(header.size() + 16 + records.size());
      auto const values =
          bytes_of(std::span(data.values)
                       .subspan((t * shape.vectors + k) * shape.vector_size(), shape.vector_size()),
                   Encoding{single_precision});
      records += values + bytes_of(formats::crc_of(std::as_bytes(std::span(values))));
    }
  }
  return header + position(header.size() + 16 + records.size()) + records + index;
}
}  // namespace quarkloom::support
