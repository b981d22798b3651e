#include "support/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "support/temporary_folder.hpp"

namespace quarkloom::support {
namespace {
std::string little_endian(std::uint64_t bits, std::size_t size) {
  std::string bytes;
  for (std::size_t k = 0; k < size; ++k) bytes += static_cast<char>(bits >> (8 * k));
  return bytes;
}

std::string header(std::vector<std::size_t> const& shape, NpyStyle const& style) {
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 style.type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  std::size_t const length_bytes = style.version == 1 ? 2 : 4;
  while ((8 + length_bytes + text.size() + 1) % 64 != 0) text += ' ';
  text += '\n';
  return "\x93NUMPY" + little_endian(style.version, 2) + little_endian(text.size(), length_bytes) +
         text;
}
}  // namespace

void write_npy(std::filesystem::path const& path, std::vector<std::size_t> const& shape,
               std::span<Complex const> values, NpyStyle const& style) {
  std::string bytes = style.version == 0 ? "" : header(shape, style);
  for (Complex const value : values) {
    for (double const part : {value.real(), value.imag()}) {
      std::string word =
          style.type.ends_with("c8")
              ? little_endian(std::bit_cast<std::uint32_t>(static_cast<float>(part)), 4)
              : little_endian(std::bit_cast<std::uint64_t>(part), 8);
      if (style.type.starts_with('>')) std::ranges::reverse(word);
      bytes += word;
    }
  }
  write_text(path, bytes);
}
}  // namespace quarkloom::support
