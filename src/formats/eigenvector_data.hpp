// formats/eigenvector_data.hpp: a set of eigenvectors, and the identity that ties other files to
// it.
#pragma once
#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::formats {
struct EigenvectorShape {
  int nt = 0;
  int vectors = 0;
  std::array<int, 3> lattice{};  // x, y, z

  /// The complex numbers in one vector, and in one time slice.
  [[nodiscard]] std::size_t vector_size() const {
    return std::size_t{3} * lattice[0] * lattice[1] * lattice[2];
  }
  [[nodiscard]] std::size_t slice_size() const { return vectors * vector_size(); }
};

struct EigenvectorData {
  EigenvectorShape shape;
  std::vector<Complex> values;  // [t, vector, z, y, x, colour]
};

/// A digest of all vectors of one time slice, rounded to single precision.
[[nodiscard]] std::string slice_digest(EigenvectorShape const& shape,
                                       std::span<Complex const> slice, int threads = 1);

/// The attribute `eigenvectors_id`, from the slice_digest() of each time slice. Files store it, so
/// its definition must never change.
[[nodiscard]] std::string eigenvectors_id(EigenvectorShape const& shape,
                                          std::span<std::string const> slice_digests);
[[nodiscard]] std::string eigenvectors_id(EigenvectorData const& data);

/// Writes doubles and their identity, and treats folders and existing files as write_output() does.
void write_eigenvectors(std::filesystem::path const& path, EigenvectorData const& data,
                        bool overwrite = false);
}  // namespace quarkloom::formats
