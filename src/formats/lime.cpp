#include "formats/lime.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/xml_fields.hpp"

namespace quarkloom::formats {
namespace {
constexpr std::string_view lime_mark = "\x45\x67\x89\xab";
constexpr std::size_t lime_header_bytes = 144;
constexpr std::size_t lime_size_at = 8;
constexpr std::size_t lime_type_at = 16;
constexpr std::size_t most_xml_bytes = std::size_t{1} << 20U;

std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }
}  // namespace

bool is_lime(std::filesystem::path const& path) { return file_starts_with(path, lime_mark); }

std::vector<LimeRecord> list_records(files::RawFile const& file) {
  std::vector<LimeRecord> records;
  for (std::size_t at = 0; at < file.size();) {
    auto const header = read_bytes(file, at, lime_header_bytes);
    if (!as_text(header).starts_with(lime_mark))
      refuse_damaged(file.path(), fmt::format("no LIME record starts at byte {}", at));
    auto const type = as_text(header).substr(lime_type_at);
    LimeRecord const record{std::string(type.substr(0, type.find('\0'))), at + lime_header_bytes,
                            word_at<std::uint64_t>(header, lime_size_at, std::endian::big)};
    if (record.size > file.size() - record.offset) {
      refuse_damaged(file.path(),
                     fmt::format("the file is truncated: the record at byte {} has {} of {} bytes",
                                 at, file.size() - record.offset, record.size));
    }
    records.push_back(record);
    at = record.offset + padded(record.size);
  }
  return records;
}

std::map<std::string, std::string> read_fields(files::RawFile const& file,
                                               LimeRecord const& record) {
  return xml_fields(
      as_text(read_bytes(file, record.offset, std::min(record.size, most_xml_bytes))));
}

std::string lime_record(std::string_view type, std::string_view data, bool is_first, bool is_last) {
  std::string record(lime_mark);
  record += {0, 1, static_cast<char>((is_first ? 0x80 : 0) + (is_last ? 0x40 : 0)), 0};
  for (unsigned shift = 64; shift > 0; shift -= 8)
    record += static_cast<char>(data.size() >> (shift - 8));
  record.append(type).resize(lime_header_bytes);
  record.append(data).resize(lime_header_bytes + padded(data.size()));
  return record;
}

Checksums scidac_sums(std::span<std::byte const> sites, std::size_t site_bytes,
                      std::size_t first_site) {
  Checksums sums(2);
  for (std::size_t k = 0; k < sites.size() / site_bytes; ++k) {
    std::uint32_t const crc = crc_of(sites.subspan(k * site_bytes, site_bytes));
    sums[0] ^= std::rotl(crc, static_cast<int>((first_site + k) % 29));
    sums[1] ^= std::rotl(crc, static_cast<int>((first_site + k) % 31));
  }
  return sums;
}

Checksums read_scidac_sums(files::RawFile const& file, LimeRecord const& record) {
  auto fields = read_fields(file, record);
  auto const a = parse_hexadecimal(fields["suma"]);
  auto const b = parse_hexadecimal(fields["sumb"]);
  if (!a || !b) refuse_damaged(file.path(), "a record scidac-checksum lacks suma or sumb");
  return {a.value(), b.value()};
}

void verify_scidac_sums(std::span<Checksums const> slices, std::size_t first,
                        Checksums const& stated, std::filesystem::path const& path,
                        std::string const& what) {
  Checksums found(2);
  for (auto const& sums : slices) found = {found[0] ^ sums[first], found[1] ^ sums[first + 1]};
  if (found == stated) return;
  refuse_damaged(path, fmt::format("the checksum of {} is {:08x}, but the file states {:08x}", what,
                                   fmt::join(found, " "), fmt::join(stated, " ")));
}
}  // namespace quarkloom::formats
