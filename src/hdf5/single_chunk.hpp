// hdf5/single_chunk.hpp: reads parts of a dataset that is stored as one checksummed chunk.
#pragma once
#include <optional>
#include <span>

#include "files/input_file.hpp"
#include "hdf5/complex_dataset.hpp"

namespace quarkloom::hdf5 {
/// HDF5 would load and sum the whole chunk again for each part. A cache does not help, since a run
/// turns to many such datasets in turn. But the values lie in the file just as they do in memory.
class SingleChunk {
 public:
  /// Nothing unless the dataset is one stored chunk of native numbers whose only filter is
  /// Fletcher-32. Throws InputError.
  static std::optional<SingleChunk> find(ComplexDataset const& dataset,
                                         std::filesystem::path const& path);

  /// Streams the chunk through its checksum, unless it has passed before. Throws InputError.
  void verify() const;

  void read(std::size_t offset, std::span<std::byte> bytes) const {
    file_.read(start_ + offset, bytes);
  }

 private:
  SingleChunk(files::RawFile file, std::size_t start, std::size_t size);

  files::RawFile file_;
  std::size_t start_, size_;  // of the values, which the checksum follows
  mutable bool verified_ = false;
};
}  // namespace quarkloom::hdf5
