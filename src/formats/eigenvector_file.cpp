#include "formats/eigenvector_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "files/faults.hpp"

namespace quarkloom::formats {
namespace {
// Far above any lattice, and low enough that the size of a slice cannot overflow.
constexpr std::size_t most_time_slices = 100'000;
constexpr std::size_t most_vectors = 100'000;
constexpr std::size_t most_sites = 4096;
}  // namespace

EigenvectorShape eigenvector_shape(std::vector<std::size_t> const& extents,
                                   std::string const& place) {
  std::array const limits{most_time_slices, most_vectors, most_sites, most_sites, most_sites};
  auto const fits = [](std::size_t limit, std::size_t n) { return n > 0 && n <= limit; };
  if (extents.size() != 6 || extents[5] != 3 ||
      !std::equal(limits.begin(), limits.end(), extents.begin(), fits)) {
    throw InputError(Problem{
        place, "the shape is " + describe_shape(extents),
        fmt::format("store the data with the shape [nt, vectors, z, y, x, 3], with at most {} time "
                    "slices, {} vectors and {} sites along an axis",
                    most_time_slices, most_vectors, most_sites)});
  }
  auto const at = [&](int axis) { return static_cast<int>(extents[axis]); };
  return {at(0), at(1), {at(4), at(3), at(2)}};
}

void EigenvectorFile::check_written(int time, std::span<Complex const> slice,
                                    std::size_t vectors) const {
  for (std::size_t k = 0; k < vectors; ++k) {
    auto const vector = slice.subspan(k * shape.vector_size(), shape.vector_size());
    if (!files::may_have_gap(vector, fill)) continue;
    // Plane waves have many zeros, and repeat their values.
    std::size_t const zeros = files::count_zeros(vector);
    bool const has_fill = fill && *fill != 1.0 && std::ranges::count(vector, *fill) > 0;
    if (!has_fill &&
        (zeros == 0 || zeros > vector.size() / 100 || !files::Census(vector).is_generic))
      continue;
    throw InputError(
        Problem{place,
                fmt::format("vector {} of time slice {} {}, as if written only in part", k, time,
                            has_fill ? "holds " + files::describe_fill(*fill)
                                     : fmt::format("has zeros, {} in all", zeros)),
                files::unfinished_remedy});
  }
}

}  // namespace quarkloom::formats
