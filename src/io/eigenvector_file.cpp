#include "io/eigenvector_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "io/complex_dataset.hpp"
#include "io/faults.hpp"
#include "io/layout.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"

namespace quarkloom::io {
namespace {
namespace fs = std::filesystem;

// Far above any lattice, and low enough that the size of a slice cannot overflow.
constexpr std::size_t largest_nt = 100'000;
constexpr std::size_t most_vectors = 100'000;
constexpr std::size_t largest_extent = 4096;

EigenvectorShape shape_of(std::vector<std::size_t> const& extents, std::string const& place) {
  std::array const limits{largest_nt, most_vectors, largest_extent, largest_extent, largest_extent};
  auto const fits = [](std::size_t limit, std::size_t n) { return n > 0 && n <= limit; };
  if (extents.size() != 6 || extents[5] != 3 ||
      !std::equal(limits.begin(), limits.end(), extents.begin(), fits)) {
    throw InputError(Problem{
        place, "the shape is " + describe_shape(extents),
        fmt::format("store the data with the shape [nt, vectors, z, y, x, 3], with at most {} time "
                    "slices, {} vectors and {} sites along an axis",
                    largest_nt, most_vectors, largest_extent)});
  }
  auto const at = [&](int axis) { return static_cast<int>(extents[axis]); };
  return {at(0), at(1), {at(4), at(3), at(2)}};
}

EigenvectorFile open_ours(fs::path const& path) {
  if (is_npy(path)) {
    throw InputError(Problem{path.string(), "this is a NumPy file, which does not name its axes",
                             "pass --format easydistillation if they are [t, vector, z, y, x, "
                             "colour]"});
  }
  auto const file = hdf5::open_file(path);
  check_version(file, path, eigenvector_format);
  if (!hdf5::reading(path.string(), [&] { return hdf5::exists(file, "/eigenvectors"); })) {
    throw InputError(Problem{path.string(), "the dataset /eigenvectors is missing",
                             "name a file of eigenvectors, laid out as docs/files.md describes"});
  }
  // The dataset keeps the file open.
  auto const dataset =
      std::make_shared<ComplexDataset>(ComplexDataset::open(file, path, "/eigenvectors"));
  auto const shape = shape_of(dataset->shape(), dataset->place());
  std::vector<int> times(shape.nt);
  std::iota(times.begin(), times.end(), 0);
  if (auto const unwritten = dataset->unwritten(times); !unwritten.empty()) {
    throw InputError(Problem{dataset->place(),
                             "these time slices were never written: " + list_integers(unwritten),
                             unfinished_remedy});
  }
  return {shape, dataset->place(),
          [dataset](int time, std::span<Complex> slice) {
            dataset->read_raw(time, std::span(dataset->shape()).subspan(1), slice);
            dataset->widen(slice);
          },
          dataset->fill()};
}

EigenvectorFile open_easydistillation(fs::path const& path) {
  auto const file = std::make_shared<NpyFile>(NpyFile::open(path));
  return {shape_of(file->shape(), path.string()), path.string(),
          [file](int time, std::span<Complex> slice) { file->read(time * slice.size(), slice); }};
}
}  // namespace

void EigenvectorFile::check_written(int time, std::span<Complex const> slice,
                                    std::size_t vectors) const {
  for (std::size_t k = 0; k < vectors; ++k) {
    auto const vector = slice.subspan(k * shape.vector_size(), shape.vector_size());
    if (!may_have_gap(vector, fill)) continue;
    // Plane waves have many zeros, and repeat their values.
    std::size_t const zeros = count_zeros(vector);
    bool const has_fill = fill && *fill != 1.0 && std::ranges::count(vector, *fill) > 0;
    if (!has_fill && (zeros == 0 || zeros > vector.size() / 100 || !Census(vector).is_generic))
      continue;
    throw InputError(
        Problem{place,
                fmt::format("vector {} of time slice {} {}, as if written only in part", k, time,
                            has_fill ? "holds " + describe_fill(*fill)
                                     : fmt::format("has zeros, {} in all", zeros)),
                unfinished_remedy});
  }
}

EigenvectorFile open_eigenvectors(fs::path const& path, EigenvectorFormat format) {
  return format == EigenvectorFormat::quarkloom ? open_ours(path) : open_easydistillation(path);
}
}  // namespace quarkloom::io
