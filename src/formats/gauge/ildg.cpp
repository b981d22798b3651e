// ILDG's gauge fields, and the SciDAC files of older versions of Chroma.
#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "formats/gauge/readers.hpp"
#include "formats/lime.hpp"

namespace quarkloom::formats {
namespace {
struct IldgHeader {
  std::string extents, precision, rows;
};

IldgHeader read_ildg_header(files::RawFile const& file, std::vector<LimeRecord> const& records) {
  auto const fields_of = [&](char const* type) {
    auto const found = std::ranges::find(records, type, &LimeRecord::type);
    return found == records.end() ? std::map<std::string, std::string>{}
                                  : read_fields(file, *found);
  };
  auto fields = fields_of("ildg-format");
  if (fields.empty()) {
    auto const precision = fields_of("scidac-private-record-xml")["precision"];
    return {fields_of("scidac-private-file-xml")["dims"], precision == "F" ? "32" : "64"};
  }
  if (fields["field"] != "su3gauge") {
    throw InputError(
        Problem{file.path().string(),
                fmt::format("the field is '{:.40}', not su3gauge", printable(fields["field"])),
                "name a gauge configuration of SU(3)"});
  }
  return {fmt::format("{} {} {} {}", fields["lx"], fields["ly"], fields["lz"], fields["lt"]),
          fields["precision"], fields["rows"]};
}
}  // namespace

GaugeFile open_ildg(SharedRawFile const& file) {
  auto const records = list_records(*file);
  auto const is_data = [](LimeRecord const& record) {
    return record.type == "ildg-binary-data" || record.type == "scidac-binary-data";
  };
  if (auto const count = std::ranges::count_if(records, is_data); count != 1) {
    throw InputError(Problem{file->path().string(),
                             fmt::format("this LIME file has {} fields, not one", count),
                             "name a whole gauge configuration"});
  }
  auto const data = std::ranges::find_if(records, is_data);
  auto const [extents, precision, rows] = read_ildg_header(*file, records);
  if (precision != "32" && precision != "64")
    refuse_damaged(file->path(), "the precision is neither 32 nor 64");
  LinkArray const array{data->offset, data->size, {precision == "32"}, rows == "2" ? 2 : 3};

  GaugeFile result = with_extents(file->path(), parse_extents(extents), array);
  result.read = [file, array](int time, std::span<gauge::SiteLinks> links) {
    return scidac_sums(array.read(*file, time, links), array.site_bytes(), time * links.size());
  };
  if (auto const sums = std::ranges::find(records, "scidac-checksum", &LimeRecord::type);
      sums != records.end()) {
    result.verify = [file, stated = read_scidac_sums(*file, *sums)](auto slices) {
      verify_scidac_sums(slices, 0, stated, file->path(), "the links");
    };
  }
  return result;
}

void write_gauge_file(std::filesystem::path const& path, gauge::GaugeField const& field) {
  std::vector<std::byte> data(field.links.size() * sizeof(gauge::SiteLinks));
  std::ranges::copy(std::as_bytes(std::span(field.links)), data.begin());
  for (std::size_t at = 0; std::endian::native != std::endian::big && at < data.size();
       at += sizeof(double))
    std::ranges::reverse(std::span(data).subspan(at, sizeof(double)));
  auto const sums = scidac_sums(data, sizeof(gauge::SiteLinks), 0);
  auto const [lx, ly, lz] = field.lattice.extents();
  constexpr char const* declaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";
  auto const format = fmt::format(
      "{}<ildgFormat xmlns=\"http://www.lqcd.org/ildg\"><version>1.0</version>"
      "<field>su3gauge</field><precision>64</precision>"
      "<lx>{}</lx><ly>{}</ly><lz>{}</lz><lt>{}</lt></ildgFormat>",
      declaration, lx, ly, lz, field.lattice.nt());
  auto const checksum = fmt::format(
      "{}<scidacChecksum><version>1.0</version><suma>{:x}</suma><sumb>{:x}</sumb></scidacChecksum>",
      declaration, sums[0], sums[1]);
  files::write_atomically(path,
                          lime_record("ildg-format", format, true, false) +
                              lime_record("ildg-binary-data", as_text(data), false, false) +
                              lime_record("scidac-checksum", checksum, false, true),
                          false);
}
}  // namespace quarkloom::formats
