// NERSC's gauge fields.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/gauge/readers.hpp"

namespace quarkloom::formats {
namespace {
constexpr std::size_t longest_nersc_header = 65536;

class NerscHeader {
 public:
  explicit NerscHeader(files::RawFile const& file) : path_(file.path()) {
    auto const bytes = read_bytes(file, 0, std::min(file.size(), longest_nersc_header));
    auto const text = as_text(bytes);
    size_ = text.find('\n', text.find("END_HEADER"));
    if (size_++ == std::string_view::npos) refuse_damaged(path_, "the line END_HEADER is missing");
    std::istringstream lines{std::string(text.substr(0, size_))};
    for (std::string line; std::getline(lines, line);) {
      std::size_t const sign = line.find('=');
      if (sign == std::string::npos) continue;
      std::string key;
      std::istringstream(line.substr(0, sign)) >> key;
      std::istringstream(line.substr(sign + 1)) >> values_[key];
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The first word, or nothing.
  [[nodiscard]] std::string operator[](std::string const& key) const {
    return values_.contains(key) ? values_.at(key) : "";
  }

  [[noreturn]] void refuse(std::string const& key, char const* wanted) const {
    throw InputError(Problem{
        path_.string(),
        fmt::format("the header's {} is '{:.40}', not {}", key, printable((*this)[key]), wanted),
        "name a whole gauge configuration of SU(3)"});
  }

 private:
  std::filesystem::path path_;
  std::size_t size_ = 0;
  std::map<std::string, std::string> values_;
};

/// Programs disagree on the byte order of a plain IEEE32. Only the right one gives the rows of the
/// first link a length of 1, and the checksum then confirms it.
std::endian order_of_first_link(files::RawFile const& file, LinkArray const& array) {
  std::array<Complex, 6> rows{};
  Encoding const big{array.encoding.single_precision, std::endian::big};
  big.decode(read_bytes(file, array.offset, rows.size() * big.value_bytes()), rows);
  double norm = 0;
  for (auto const entry : rows) norm += std::norm(entry);
  return std::abs(norm - 2) < 1e-4 ? std::endian::big : std::endian::little;
}

LinkArray nersc_array(files::RawFile const& file, NerscHeader const& header) {
  std::string const type = header["DATATYPE"];
  if (type != "4D_SU3_GAUGE" && type != "4D_SU3_GAUGE_3x3")
    header.refuse("DATATYPE", "4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
  std::string const numbers = header["FLOATING_POINT"];
  std::string const order = numbers.substr(std::min<std::size_t>(numbers.size(), 6));
  bool const is_single = numbers.starts_with("IEEE32");
  if ((!is_single && !numbers.starts_with("IEEE64")) ||
      (!order.empty() && order != "BIG" && order != "LITTLE"))
    header.refuse("FLOATING_POINT", "IEEE32 or IEEE64, with BIG, LITTLE or neither");
  LinkArray array{header.size(),
                  file.size() - header.size(),
                  {is_single, order == "LITTLE" ? std::endian::little : std::endian::big},
                  type == "4D_SU3_GAUGE" ? 2 : 3};
  if (order.empty()) array.encoding.order = order_of_first_link(file, array);
  return array;
}
}  // namespace

GaugeFile open_nersc(SharedRawFile const& file) {
  NerscHeader const header(*file);
  auto const array = nersc_array(*file, header);
  std::string extents;
  for (int axis = 1; axis <= gauge::dimensions; ++axis)
    extents += header[fmt::format("DIMENSION_{}", axis)] + ' ';
  GaugeFile result = with_extents(file->path(), parse_extents(extents), array);

  if (!(std::istringstream(header["PLAQUETTE"]) >> result.plaquette.emplace()))
    header.refuse("PLAQUETTE", "a number");
  auto const stated = parse_hexadecimal(header["CHECKSUM"]);
  if (!stated) header.refuse("CHECKSUM", "a hexadecimal number");
  result.read = [file, array](int time, std::span<gauge::SiteLinks> links) {
    auto const bytes = array.read(*file, time, links);
    std::uint32_t sum = 0;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof sum)
      sum += word_at<std::uint32_t>(bytes, at, array.encoding.order);
    return Checksums{sum};
  };
  result.verify = [file, wanted = stated.value()](std::span<Checksums const> slices) {
    std::uint32_t sum = 0;
    for (auto const& slice : slices) sum += slice.front();
    if (sum == wanted) return;
    refuse_damaged(file->path(),
                   fmt::format("the checksum of the links is {:08x}, but the file states {:08x}",
                               sum, wanted));
  };
  return result;
}
}  // namespace quarkloom::formats
