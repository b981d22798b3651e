// formats/lime.hpp: the records of a LIME file, and SciDAC's checksum of a field in one.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "formats/binary.hpp"

namespace quarkloom::formats {
struct LimeRecord {
  std::string type;
  std::size_t offset = 0, size = 0;  // of its data
};

[[nodiscard]] bool is_lime(std::filesystem::path const& path);

/// Throws InputError unless the file is a sequence of whole records.
[[nodiscard]] std::vector<LimeRecord> list_records(files::RawFile const& file);

/// See xml_fields().
[[nodiscard]] std::map<std::string, std::string> read_fields(files::RawFile const& file,
                                                             LimeRecord const& record);

/// A whole record, to be appended to a file.
[[nodiscard]] std::string lime_record(std::string_view type, std::string_view data, bool is_first,
                                      bool is_last);

/// The two sums of consecutive sites. Those of a field's parts combine by exclusive or.
[[nodiscard]] Checksums scidac_sums(std::span<std::byte const> sites, std::size_t site_bytes,
                                    std::size_t first_site);

/// The two sums that a record `scidac-checksum` states. Throws InputError.
[[nodiscard]] Checksums read_scidac_sums(files::RawFile const& file, LimeRecord const& record);

/// Throws InputError unless the sums at `first` and `first + 1` of all slices give those stated.
void verify_scidac_sums(std::span<Checksums const> slices, std::size_t first,
                        Checksums const& stated, std::filesystem::path const& path,
                        std::string const& what);
}  // namespace quarkloom::formats
