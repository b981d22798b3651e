#include "formats/binary.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"

namespace quarkloom::formats {
namespace {
template <class Word, class Real, std::endian order>
void decode_words(std::span<std::byte const> bytes, std::span<Complex> values) {
  auto* const parts = reinterpret_cast<double*>(values.data());
  for (std::size_t k = 0; k < 2 * values.size(); ++k)
    parts[k] = std::bit_cast<Real>(word_at<Word>(bytes, k * sizeof(Word), order));
}
}  // namespace

void Encoding::decode(std::span<std::byte const> bytes, std::span<Complex> values) const {
  constexpr auto big = std::endian::big;
  constexpr auto little = std::endian::little;
  auto* const for_floats = order == big ? decode_words<std::uint32_t, float, big>
                                        : decode_words<std::uint32_t, float, little>;
  auto* const for_doubles = order == big ? decode_words<std::uint64_t, double, big>
                                         : decode_words<std::uint64_t, double, little>;
  (single_precision ? for_floats : for_doubles)(bytes, values);
}

std::vector<std::byte> read_bytes(files::RawFile const& file, std::size_t offset,
                                  std::size_t count) {
  if (offset > file.size() || count > file.size() - offset) {
    refuse_damaged(file.path(),
                   fmt::format("the file is truncated: it has {} bytes, but {} should start at {}",
                               file.size(), count, offset));
  }
  std::vector<std::byte> bytes(count);
  file.read(offset, bytes);
  return bytes;
}

std::string_view as_text(std::span<std::byte const> bytes) {
  return {reinterpret_cast<char const*>(bytes.data()), bytes.size()};
}

bool file_starts_with(std::filesystem::path const& path, std::string_view start) try {
  return as_text(read_bytes({path, {}}, 0, start.size())) == start;
} catch (InputError const&) {
  return false;
}

std::uint32_t crc_of(std::span<std::byte const> bytes) {
  return crc32_z(0, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size());
}

std::optional<std::uint32_t> parse_hexadecimal(std::string const& text) {
  std::istringstream stream(text);
  std::uint32_t value = 0;
  if (std::string rest; !(stream >> std::hex >> value) || stream >> rest) return {};
  return value;
}

std::vector<int> parse_extents(std::string const& text) {
  std::istringstream stream(text);
  std::vector<int> extents;
  for (int extent = 0; stream >> extent;) extents.push_back(extent);
  bool const is_sound = stream.eof() && std::ranges::all_of(extents, [](int n) { return n > 0; });
  return is_sound ? extents : std::vector<int>{};
}

void refuse_damaged(std::filesystem::path const& path, std::string const& cause) {
  throw InputError(Problem{path.string(), cause,
                           "check that the file was written and copied whole, and copy it again"});
}
}  // namespace quarkloom::formats
