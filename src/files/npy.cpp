#include "files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/text.hpp"
#include "files/complex_array.hpp"
#include "files/faults.hpp"
#include "files/input_file.hpp"

namespace quarkloom::files {
namespace {
constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 65'535;  // NumPy itself stops at 10,000
constexpr char const* save_again =
    "save the array again with numpy.save(path, numpy.ascontiguousarray(array, complex))";

/// What follows a key of the header, which is a Python dictionary; empty if it has none.
std::string_view value_of(std::string_view header, std::string_view key) {
  std::size_t const start = header.find(fmt::format("'{}':", key));
  return start == std::string_view::npos ? "" : header.substr(start + key.size() + 3);
}

/// The extents in "(8,4,)", or false if `text` starts with no such tuple.
bool parse_shape(std::string_view text, std::vector<std::size_t>& shape) {
  if (!text.starts_with('(')) return false;
  for (text.remove_prefix(1); !text.starts_with(')');) {
    auto const [end, error] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    if (error != std::errc{}) return false;
    text.remove_prefix(end - text.begin());
    if (text.starts_with('L')) text.remove_prefix(1);  // from Python 2
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return true;
}
}  // namespace

bool is_npy(std::filesystem::path const& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == magic;
}

NpyFile::NpyFile(std::filesystem::path path, std::string const& origin)
    : file_(std::move(path), origin) {}

NpyFile NpyFile::open(std::filesystem::path const& path, std::string const& origin) {
  NpyFile file(path, origin);
  if (!is_npy(path)) {
    throw InputError(Problem{path.string(), "this is not a NumPy .npy file",
                             "name a file that numpy.save wrote, or " + path_remedy(origin)});
  }
  file.parse_header(file.read_header());
  file.check_size(unfinished_remedy);
  return file;
}

NpyFile NpyFile::open_headerless(std::filesystem::path const& path, std::vector<std::size_t> shape,
                                 std::string const& origin) {
  NpyFile file(path, origin);
  if (is_npy(path)) {
    throw InputError(Problem{path.string(), "this is a .npy file, whose header gives its shape",
                             "remove the shape from the deck"});
  }
  file.shape_ = std::move(shape);
  file.check_size("correct the shape in the deck, or check that the file is complete");
  return file;
}

std::string NpyFile::read_header() {
  // The magic string, the version, and the length of the rest: two bytes in 1.0, and four later.
  std::array<unsigned char, 12> start{};
  file_.read(0, std::as_writable_bytes(std::span(start)));
  int const major = start[6];
  int const minor = start[7];
  if (major < 1 || major > 3 || minor != 0) {
    throw InputError(Problem{
        path().string(),
        fmt::format("the .npy format version is {}.{}, but this program reads 1.0, 2.0 and 3.0",
                    major, minor),
        save_again});
  }
  std::size_t const text_offset = major == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t k = text_offset; k-- > 8;) length = 256 * length + start[k];
  if (length > longest_header) {
    throw InputError(Problem{path().string(), "the .npy header is damaged", save_again});
  }
  std::string header(length, ' ');
  file_.read(text_offset, std::as_writable_bytes(std::span(header)));
  data_offset_ = text_offset + length;
  // Writers other than NumPy differ in spacing and quotes.
  std::erase_if(header, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  std::ranges::replace(header, '"', '\'');
  return header;
}

void NpyFile::parse_header(std::string const& header) {
  auto const refuse = [&](std::string const& cause) {
    throw InputError(Problem{path().string(), cause, save_again});
  };
  auto const type = value_of(header, "descr");
  auto const order = value_of(header, "fortran_order");
  if (order.starts_with("True")) refuse("the array is in Fortran order");
  if (type.empty() || !order.starts_with("False") ||
      !parse_shape(value_of(header, "shape"), shape_)) {
    refuse("the .npy header is damaged");
  }
  single_precision_ = type.starts_with("'<c8'") || type.starts_with("'>c8'");
  big_endian_ = type.starts_with("'>");
  if (!single_precision_ && !type.starts_with("'<c16'") && !type.starts_with("'>c16'")) {
    refuse(fmt::format("the values have the type {:.40}, not complex64 or complex128",
                       printable(type.substr(0, type.find(",'fortran_order'")))));
  }
}

void NpyFile::check_size(std::string const& remedy) const {
  // In floating point, a damaged shape cannot overflow.
  auto needed = static_cast<double>(value_bytes());
  for (std::size_t const extent : shape_) needed *= static_cast<double>(extent);
  if (needed == static_cast<double>(file_.size() - data_offset_)) return;
  throw InputError(
      Problem{path().string(),
              fmt::format("the file holds {} bytes of values, but the shape {} takes {:.0f}",
                          file_.size() - data_offset_, describe_shape(shape_), needed),
              remedy});
}

void NpyFile::read_raw(std::size_t first, std::span<std::byte> bytes) const {
  std::size_t const offset = data_offset_ + first * value_bytes();
  if (offset + bytes.size() > file_.size()) {
    throw std::invalid_argument("the values are outside the array in " + path().string());
  }
  file_.read(offset, bytes);
  if (big_endian_ == (std::endian::native == std::endian::big)) return;
  std::size_t const part = value_bytes() / 2;
  for (std::size_t k = 0; k < bytes.size(); k += part) std::ranges::reverse(bytes.subspan(k, part));
}

void NpyFile::read(std::size_t first, std::span<Complex> values) const {
  read_raw(first, std::as_writable_bytes(values).first(values.size() * value_bytes()));
  if (single_precision_) widen_in_place(values);
}
}  // namespace quarkloom::files
