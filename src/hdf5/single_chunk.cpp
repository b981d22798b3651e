#include "hdf5/single_chunk.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace quarkloom::hdf5 {
namespace {

constexpr std::size_t checksum_bytes = 4;
constexpr std::uint64_t modulus = 65'535;

/// Versions of HDF5 differ on whether the address of a chunk counts a user block.
bool has_user_block(Handle const& dataset) {
  Handle const file(H5Iget_file_id(dataset.id()));
  hsize_t bytes = 0;
  check(H5Pget_userblock(Handle(H5Fget_create_plist(file.id())).id(), &bytes));
  return bytes != 0;
}

/// A link may lead to a dataset in another file.
bool is_in(Handle const& dataset, std::filesystem::path const& path) {
  std::string name(check(H5Fget_name(dataset.id(), nullptr, 0)), '\0');
  check(H5Fget_name(dataset.id(), name.data(), name.size() + 1));
  std::error_code ignored;
  return std::filesystem::equivalent(name, path, ignored);
}

bool is_one_checksummed_chunk(ComplexDataset const& dataset) {
  Handle const creation(H5Dget_create_plist(dataset.handle().id()));
  if (check(H5Pget_layout(creation.id())) != H5D_CHUNKED) return false;
  std::vector<hsize_t> chunk(dataset.shape().size());
  check(H5Pget_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()));
  return std::ranges::equal(chunk, dataset.shape()) && check(H5Pget_nfilters(creation.id())) == 1 &&
         H5Pget_filter2(creation.id(), 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr) ==
             H5Z_FILTER_FLETCHER32;
}
}  // namespace

SingleChunk::SingleChunk(files::RawFile file, std::size_t start, std::size_t size)
    : file_(std::move(file)), start_(start), size_(size) {}

std::optional<SingleChunk> SingleChunk::find(ComplexDataset const& dataset,
                                             std::filesystem::path const& path) {
  return hdf5::reading(dataset.place(), [&]() -> std::optional<SingleChunk> {
    Handle const& handle = dataset.handle();
    if (!dataset.is_native() || !is_one_checksummed_chunk(dataset) || has_user_block(handle) ||
        !is_in(handle, path)) {
      return {};
    }
    std::vector<hsize_t> const origin(dataset.shape().size());
    unsigned skipped_filters = 0;
    haddr_t start = HADDR_UNDEF;
    hsize_t stored = 0;
    check(
        H5Dget_chunk_info_by_coord(handle.id(), origin.data(), &skipped_filters, &start, &stored));
    std::size_t const size = dataset.value_bytes() * files::volume(dataset.shape());
    if (start == HADDR_UNDEF || skipped_filters != 0 || stored != size + checksum_bytes) return {};
    return SingleChunk(files::RawFile(path, {}), start, size);
  });
}

void SingleChunk::verify() const {
  auto const turn = take_turn();
  if (verified_) return;
  // Fletcher's sums of big-endian 16-bit words. Neither can overflow within a piece.
  std::vector<std::uint8_t> piece(std::min(size_, std::size_t{1} << 18U));
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  for (std::size_t done = 0; done < size_; done += piece.size()) {
    piece.resize(std::min(piece.size(), size_ - done));
    read(done, std::as_writable_bytes(std::span(piece)));
    for (std::size_t k = 0; k < piece.size(); k += 2) {
      sum += 256 * piece[k] + piece[k + 1];
      sum_of_sums += sum;
    }
    sum %= modulus;
    sum_of_sums %= modulus;
  }
  std::array<std::uint8_t, checksum_bytes> stored{};
  read(size_, std::as_writable_bytes(std::span(stored)));
  verified_ = sum == (stored[0] + 256 * stored[1]) % modulus &&
              sum_of_sums == (stored[2] + 256 * stored[3]) % modulus;
  if (!verified_) {
    throw InputError(Problem{file_.path().string(), "the data fail their Fletcher-32 checksum",
                             "the file is damaged: copy or generate it again"});
  }
}
}  // namespace quarkloom::hdf5
