// formats/chroma_propagator.hpp: a point-to-all propagator in Chroma's HDF5.
#pragma once
#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "files/gaps.hpp"
#include "formats/chroma_record.hpp"
#include "hdf5/storage.hpp"

namespace quarkloom::formats {
inline constexpr std::size_t site_numbers = 144;  // 4 x 4 spins and 3 x 3 colours

/// The datasets of a file that have a propagator's type and shape.
[[nodiscard]] std::vector<std::string> list_propagators(hdf5::Handle const& file);

/// All failures are InputErrors that name the file and the dataset.
class PropagatorDataset {
 public:
  /// An empty `name` stands for the file's only propagator.
  static PropagatorDataset open(hdf5::Handle const& file, std::filesystem::path const& path,
                                std::string name);

  [[nodiscard]] std::string const& place() const { return place_; }
  [[nodiscard]] std::array<int, 4> const& extents() const { return extents_; }  // x, y, z, t
  [[nodiscard]] bool single_precision() const { return single_precision_; }
  [[nodiscard]] files::Fill fill() const { return fill_; }
  [[nodiscard]] ChromaRecord record() const;
  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& times) const;

  /// Stores a box of sites at one time, in the file's precision, and returns their bytes. Any
  /// thread may call this, and several at once.
  std::size_t read(int time, std::array<int, 3> first, std::array<int, 3> count,
                   std::byte* to) const;

 private:
  PropagatorDataset(hdf5::Handle dataset, hdf5::Handle memory_type, std::string place);

  hdf5::Handle dataset_, memory_type_;
  std::optional<hdf5::Contiguous> contiguous_;
  std::string place_;
  std::vector<std::size_t> shape_;
  std::array<int, 4> extents_{};
  bool single_precision_ = false;
  files::Fill fill_;
};

/// What `inspect` says of a file's propagators, a line each.
[[nodiscard]] std::string describe_propagators(hdf5::Handle const& file,
                                               std::filesystem::path const& path);
}  // namespace quarkloom::formats
