#include "hdf5/complex_dataset.hpp"
#include "support/input_files.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::hdf5::test::lzf_tests {
using namespace support;

namespace {
using hdf5::check;
using hdf5::Handle;
using Bytes = std::vector<std::uint8_t>;

/// Reads a chunk of 40 values that is stored as these bytes.
Values unpacked(Bytes const& chunk) {
  support::TemporaryFolder const folder;
  auto const path = folder / "lzf.h5";
  {
    // HDF5 would refuse to create a dataset with a filter that only decodes.
    hdf5::silence();
    H5Zunregister(32'000);
    Handle const file(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
    hsize_t const origin = 0;
    hsize_t const extent = 40;
    check(H5Pset_chunk(creation.id(), 1, &extent));
    check(H5Pset_filter(creation.id(), 32'000, H5Z_FLAG_OPTIONAL, 3,
                        std::array{4U, 261U, 640U}.data()));
    Handle const dataset(H5Dcreate2(file.id(), "a",
                                    hdf5::make_complex_type(H5T_IEEE_F64LE, "r", "i").id(),
                                    Handle(H5Screate_simple(1, &extent, nullptr)).id(), H5P_DEFAULT,
                                    creation.id(), H5P_DEFAULT));
    check(H5Dwrite_chunk(dataset.id(), H5P_DEFAULT, 0, &origin, chunk.size(), chunk.data()));
  }
  return ComplexDataset::open(hdf5::open_file(path), path, "a").read_all();
}

// What h5py stores for numpy.tile([1 + 2j, 3 - 4j], 20).
Bytes packed() {
  return {0x01, 0x00, 0x00, 0x40, 0x00, 0x01, 0xf0, 0x3f, 0x40, 0x05, 0x20, 0x00, 0x00, 0x40,
          0x20, 0x03, 0x20, 0x00, 0x00, 0x08, 0xa0, 0x07, 0x01, 0x10, 0xc0, 0x20, 0x0c, 0x20,
          0x00, 0xe0, 0xff, 0x1f, 0xe1, 0xff, 0x1f, 0xe2, 0x3f, 0x1f, 0x01, 0x10, 0xc0};
}

TEST(Lzf, ChunksOfH5pyAreRead) {
  Values expected;
  for (int k = 0; k < 20; ++k) expected.insert(expected.end(), {{1, 2}, {3, -4}});
  EXPECT_EQ(unpacked(packed()), expected);
}

TEST(Lzf, DamagedChunksAreRefused) {
  Bytes const good = packed();
  Bytes too_long = good;
  too_long.insert(too_long.end(), {0xe0, 0xff, 0x00});
  for (Bytes const& chunk : {Bytes(good.begin(), good.end() - 1),
                             Bytes(good.begin(), good.end() - 3), too_long, Bytes{0x20, 0x05}}) {
    EXPECT_THAT(refusal([&] { return unpacked(chunk); }), testing::HasSubstr("cannot be read"));
  }
}
}  // namespace
}  // namespace quarkloom::hdf5::test::lzf_tests
