#include "hdf5/hdf5.hpp"

#include <lzf.h>

namespace quarkloom::hdf5 {
namespace {
constexpr H5Z_filter_t lzf_filter = 32'000;

/// The third of h5py's parameters is the size of a chunk.
std::size_t filter(unsigned flags, std::size_t count, unsigned const* parameters, std::size_t bytes,
                   std::size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || count < 3 || bytes == 0) return 0;
  // A checksum that was added before packing makes the result a little longer.
  std::size_t const room = std::size_t{parameters[2]} + 4;
  void* const out = H5allocate_memory(room, false);
  if (out == nullptr) return 0;
  std::size_t const size = lzf_decompress(*buffer, bytes, out, room);
  if (size < parameters[2]) {
    H5free_memory(out);
    return 0;
  }
  H5free_memory(std::exchange(*buffer, out));
  *capacity = room;
  return size;
}
}  // namespace

void register_lzf() {
  H5Z_class2_t const decoder{.version = H5Z_CLASS_T_VERS,
                             .id = lzf_filter,
                             .encoder_present = 0,
                             .decoder_present = 1,
                             .name = "lzf",
                             .filter = filter};
  check(H5Zregister(&decoder));
}
}  // namespace quarkloom::hdf5
