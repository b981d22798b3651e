#include "formats/eigenvector_data.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/digest.hpp"
#include "core/in_parallel.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
std::string vector_digest(std::span<Complex const> vector) {
  std::span parts(reinterpret_cast<double const*>(vector.data()), 2 * vector.size());
  std::array<float, 4096> rounded{};
  Digest digest;
  while (!parts.empty()) {
    std::size_t const count = std::min(parts.size(), rounded.size());
    // Adding zero turns -0 into +0.
    for (std::size_t k = 0; k < count; ++k) rounded[k] = static_cast<float>(parts[k]) + 0.0F;
    digest << std::string_view(reinterpret_cast<char const*>(rounded.data()),
                               count * sizeof(float));
    parts = parts.subspan(count);
  }
  return digest.hex();
}
}  // namespace

std::string slice_digest(EigenvectorShape const& shape, std::span<Complex const> slice,
                         int threads) {
  std::vector<std::string> vectors(shape.vectors);
  in_parallel(threads, vectors.size(), [&](std::size_t k) {
    vectors[k] = vector_digest(slice.subspan(k * shape.vector_size(), shape.vector_size()));
  });
  Digest digest;
  for (auto const& vector : vectors) digest << vector;
  return digest.hex();
}

std::string eigenvectors_id(EigenvectorShape const& shape,
                            std::span<std::string const> slice_digests) {
  Digest digest;
  for (int const extent : shape.lattice) digest << extent;
  for (auto const& slice : slice_digests) digest << slice;
  return digest.hex();
}

std::string eigenvectors_id(EigenvectorData const& data) {
  std::size_t const size = data.shape.slice_size();
  if (data.values.size() != data.shape.nt * size) {
    throw std::invalid_argument("the eigenvectors do not fit their shape");
  }
  std::vector<std::string> slices(data.shape.nt);
  for (std::size_t t = 0; t < slices.size(); ++t) {
    slices[t] = slice_digest(data.shape, std::span(data.values).subspan(t * size, size));
  }
  return eigenvectors_id(data.shape, slices);
}

void write_eigenvectors(std::filesystem::path const& path, EigenvectorData const& data,
                        bool overwrite) {
  auto const& [nt, vectors, lattice] = data.shape;
  std::array const extents{nt, vectors, lattice[2], lattice[1], lattice[0], 3};
  hdf5::write_file(path, overwrite, [&](hdf5::Handle const& file) {
    write_format(file, eigenvector_format);
    hdf5::write_fixed_attribute(file, "eigenvectors_id", eigenvectors_id(data));
    hdf5::write_complex(file, "/eigenvectors", data.values, {extents.begin(), extents.end()},
                        {"t", "vector", "z", "y", "x", "colour"});
  });
}
}  // namespace quarkloom::formats
