// formats/binary.hpp: numbers and checksums in the binary files of lattice programs.
#pragma once
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/complex.hpp"
#include "files/input_file.hpp"

namespace quarkloom::formats {
/// The share of one time slice in a file's checksums.
using Checksums = std::vector<std::uint32_t>;

template <class Word>
[[nodiscard]] Word word_at(std::span<std::byte const> bytes, std::size_t offset,
                           std::endian order) {
  Word word = 0;
  for (std::size_t k = 0; k < sizeof(Word); ++k) {
    word |= std::to_integer<Word>(bytes[offset + k])
            << (8 * (order == std::endian::big ? sizeof(Word) - 1 - k : k));
  }
  return word;
}

/// How a file stores complex numbers.
struct Encoding {
  bool single_precision = false;
  std::endian order = std::endian::big;

  [[nodiscard]] std::size_t value_bytes() const { return single_precision ? 8 : 16; }
  void decode(std::span<std::byte const> bytes, std::span<Complex> values) const;
};

/// Throws InputError, and allocates nothing, if the file is too short.
[[nodiscard]] std::vector<std::byte> read_bytes(files::RawFile const& file, std::size_t offset,
                                                std::size_t count);
[[nodiscard]] std::string_view as_text(std::span<std::byte const> bytes);

/// False if the file cannot be read.
[[nodiscard]] bool file_starts_with(std::filesystem::path const& path, std::string_view start);

/// zlib's.
[[nodiscard]] std::uint32_t crc_of(std::span<std::byte const> bytes);

/// None unless the text is one number of 32 bits, with or without 0x and spaces round it.
[[nodiscard]] std::optional<std::uint32_t> parse_hexadecimal(std::string const& text);

/// The positive integers of a text such as "24 24 24 64". Empty if it holds anything else.
[[nodiscard]] std::vector<int> parse_extents(std::string const& text);

/// `cause` says what is wrong with the file.
[[noreturn]] void refuse_damaged(std::filesystem::path const& path, std::string const& cause);
}  // namespace quarkloom::formats
