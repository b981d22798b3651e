// The eigenvectors that Hadrons' MDistil::LapEvec writes. Each vector spans all time slices.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/in_parallel.hpp"
#include "formats/hadrons.hpp"
#include "formats/lime.hpp"

namespace quarkloom::formats::hadrons {
namespace {
struct PackedVector {
  std::shared_ptr<files::RawFile const> file;
  std::vector<int> extents;  // x, y, z, t
  LimeRecord data;
  Checksums stated;
};

void add_vectors(std::filesystem::path const& path, std::vector<PackedVector>& vectors) {
  auto const file = std::make_shared<files::RawFile const>(path, "");
  std::size_t const earlier = vectors.size();
  for (auto const& record : list_records(*file)) {
    if (record.type == "grid-format")
      vectors.push_back({file, parse_extents(read_fields(*file, record)["dimension"])});
    if (vectors.size() == earlier) continue;
    if (record.type == "ildg-binary-data") vectors.back().data = record;
    if (record.type == "scidac-checksum") vectors.back().stated = read_scidac_sums(*file, record);
    if (record.type != "scidac-record-xml") continue;
    if (auto const index = read_fields(*file, record)["index"];
        !index.empty() && index != std::to_string(vectors.size() - 1))
      refuse_damaged(path, fmt::format("vector {} is recorded as another", vectors.size() - 1));
  }
  if (vectors.size() > earlier) return;
  throw InputError(Problem{path.string(), "the file has no record grid-format",
                           "name the .bin file of an eigenvector pack, or its folder"});
}

std::vector<PackedVector> list_vectors(std::filesystem::path const& path) {
  std::vector<PackedVector> vectors;
  if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
    add_vectors(path, vectors);
    return vectors;
  }
  files::allow_many_open_files();
  // Counting them first shows a gap in the numbers as a missing file.
  std::size_t count = 0;
  for (auto const& entry : std::filesystem::directory_iterator(path)) {
    if (entry.path().filename().string().starts_with('v') && entry.path().extension() == ".bin")
      ++count;
  }
  for (std::size_t k = 0; k < std::max<std::size_t>(count, 1); ++k)
    add_vectors(path / fmt::format("v{}.bin", k), vectors);
  return vectors;
}
}  // namespace

EigenvectorFile open_eigenvectors(std::filesystem::path const& path,
                                  KnownLattice const& /*lattice*/) {
  auto const vectors = list_vectors(path);
  auto const& first = vectors.front();
  if (first.extents.size() != 4)
    refuse_damaged(first.file->path(), "the record grid-format does not give four extents");
  std::vector<std::size_t> extents(first.extents.rbegin(), first.extents.rend());
  extents.insert(extents.begin() + 1, vectors.size());
  extents.push_back(3);
  auto const shape = eigenvector_shape(extents, path.string());
  Encoding const encoding{first.data.size < sizeof(Complex) * shape.nt * shape.vector_size()};
  std::size_t const slice_bytes = shape.vector_size() * encoding.value_bytes();
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    auto const& [file, own_extents, data, stated] = vectors[k];
    if (own_extents != first.extents || data.size != shape.nt * slice_bytes) {
      refuse_damaged(file->path(),
                     fmt::format("vector {} has {} bytes, which is no colour vector on {}", k,
                                 data.size, fmt::join(first.extents, " x ")));
    }
    if (stated.empty()) refuse_damaged(file->path(), fmt::format("vector {} has no checksum", k));
  }

  EigenvectorFile result{shape, path.string()};
  result.read = [=](int time, std::span<Complex> slice, int threads) {
    std::size_t const size = shape.vector_size();
    Checksums sums(2 * vectors.size());
    in_parallel(threads, vectors.size(), [&](std::size_t k) {
      auto const bytes =
          read_bytes(*vectors[k].file, vectors[k].data.offset + time * slice_bytes, slice_bytes);
      encoding.decode(bytes, slice.subspan(k * size, size));
      std::ranges::copy(scidac_sums(bytes, 3 * encoding.value_bytes(), time * size / 3),
                        &sums[2 * k]);
    });
    return sums;
  };
  result.verify = [vectors](std::span<Checksums const> slices) {
    for (std::size_t k = 0; k < vectors.size(); ++k) {
      verify_scidac_sums(slices, 2 * k, vectors[k].stated, vectors[k].file->path(),
                         fmt::format("vector {}", k));
    }
  };
  return result;
}
}  // namespace quarkloom::formats::hadrons
