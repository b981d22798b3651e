// io/eigenvector_file.hpp: reads eigenvectors, one time slice at a time.
#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "io/eigenvector_data.hpp"
#include "io/gaps.hpp"

namespace quarkloom::io {
enum class EigenvectorFormat : std::uint8_t { quarkloom, easydistillation };

struct EigenvectorFile {
  EigenvectorShape shape;
  std::string place;  // for messages

  /// Reads all vectors of a time slice, as [vector, z, y, x, colour].
  std::function<void(int time, std::span<Complex> slice)> read;

  Fill fill;

  /// Throws InputError if a few values of one of the first `vectors` were never written. More
  /// would show in its norm.
  void check_written(int time, std::span<Complex const> slice, std::size_t vectors) const;
};

/// This and EigenvectorFile::read throw InputError if the file is unfit. Neither judges the values.
[[nodiscard]] EigenvectorFile open_eigenvectors(std::filesystem::path const& path,
                                                EigenvectorFormat format);
}  // namespace quarkloom::io
