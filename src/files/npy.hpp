// files/npy.hpp: a NumPy array of complex numbers in a file, read in place.
#pragma once
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "files/input_file.hpp"

namespace quarkloom::files {
/// Whether the file starts as a .npy file does. False if it cannot be read.
[[nodiscard]] bool is_npy(std::filesystem::path const& path);

/// Faults of the file are InputErrors that name it. Any thread may read.
class NpyFile {
 public:
  /// Takes versions 1.0 to 3.0, complex64 or complex128 in either byte order, in C order.
  /// `origin` is the line of the deck that names the file, if there is one.
  static NpyFile open(std::filesystem::path const& path, std::string const& origin = {});

  /// Little-endian complex128 and nothing else, as NumPy's tofile() writes.
  static NpyFile open_headerless(std::filesystem::path const& path, std::vector<std::size_t> shape,
                                 std::string const& origin = {});

  [[nodiscard]] std::filesystem::path const& path() const { return file_.path(); }
  [[nodiscard]] std::vector<std::size_t> const& shape() const { return shape_; }
  [[nodiscard]] bool single_precision() const { return single_precision_; }
  [[nodiscard]] std::size_t value_bytes() const {
    return sizeof(Complex) / (single_precision_ ? 2 : 1);
  }

  /// Reads consecutive values of the row-major array, starting with number `first`.
  void read(std::size_t first, std::span<Complex> values) const;

  /// As read(), in the file's precision and this machine's byte order.
  void read_raw(std::size_t first, std::span<std::byte> bytes) const;

 private:
  NpyFile(std::filesystem::path path, std::string const& origin);

  [[nodiscard]] std::string read_header();
  void parse_header(std::string const& header);
  void check_size(std::string const& remedy) const;

  RawFile file_;
  std::size_t data_offset_ = 0;  // in bytes
  std::vector<std::size_t> shape_;
  bool single_precision_ = false, big_endian_ = false;
};
}  // namespace quarkloom::files
