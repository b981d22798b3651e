// formats/eigenvector_file.hpp: reads eigenvectors, one time slice at a time.
#pragma once
#include <functional>
#include <span>
#include <string>

#include "files/gaps.hpp"
#include "formats/binary.hpp"
#include "formats/eigenvector_data.hpp"

namespace quarkloom::formats {
/// Format::open_eigenvectors, `read` and `verify` throw InputError if the file is unfit.
struct EigenvectorFile {
  EigenvectorShape shape;
  std::string place;  // for messages

  /// Reads all vectors of a time slice, as [vector, z, y, x, colour].
  std::function<Checksums(int time, std::span<Complex> slice, int threads)> read;

  files::Fill fill;

  /// Takes what `read` gave for each time slice. Empty if no checksum spans several.
  std::function<void(std::span<Checksums const> slices)> verify;

  /// Throws InputError if a few values of one of the first `vectors` were never written. More
  /// would show in its norm.
  void check_written(int time, std::span<Complex const> slice, std::size_t vectors) const;
};

/// Of an array [t, vector, z, y, x, colour]. Throws InputError for any other, or an absurd one.
[[nodiscard]] EigenvectorShape eigenvector_shape(std::vector<std::size_t> const& extents,
                                                 std::string const& place);
}  // namespace quarkloom::formats
