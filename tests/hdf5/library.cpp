// What differs between versions of HDF5.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <unistd.h>

#include "hdf5/complex_dataset.hpp"
#include "hdf5/image.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::hdf5::test::library_tests {
namespace {
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Hdf5 : testing::Test {
  support::TemporaryFolder folder;
  std::filesystem::path path = folder / "data.h5";
};

TEST_F(Hdf5, AReaderAndAWriterKeepEachOtherOut) {
  write_file(path, false, [](Handle const&) {});
  int const writer = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (flock(writer, LOCK_EX | LOCK_NB) != 0) GTEST_SKIP() << "this file system has no locks";
  EXPECT_THAT([&] { (void)open_file(path); },
              ThrowsMessage<InputError>(HasSubstr("being written by another program")));
  flock(writer, LOCK_UN);
  {
    Handle const reader = open_file(path);
    EXPECT_NE(flock(writer, LOCK_EX | LOCK_NB), 0);
  }
  EXPECT_EQ(flock(writer, LOCK_EX | LOCK_NB), 0);
  close(writer);
}

TEST_F(Hdf5, ItsOwnComplexTypeIsRead) {
#if H5_VERSION_GE(2, 0, 0)
  std::vector<Complex> const values{{1, -2}, {0.5, 3}, {-4, 0.25}};
  for (hid_t const type :
       {H5T_COMPLEX_IEEE_F32LE, H5T_COMPLEX_IEEE_F64LE, H5T_COMPLEX_IEEE_F64BE}) {
    {
      Handle const file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
      Handle const dataset(H5Dcreate2(file.id(), "z", type,
                                      make_space(std::array{values.size()}).id(), H5P_DEFAULT,
                                      H5P_DEFAULT, H5P_DEFAULT));
      check(H5Dwrite(dataset.id(), H5T_NATIVE_DOUBLE_COMPLEX, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                     values.data()));
    }
    EXPECT_EQ(ComplexDataset::open(open_file(path), path, "/z").read_all(), values);
  }
#else
  GTEST_SKIP() << "only HDF5 2 has one";
#endif
}
}  // namespace
}  // namespace quarkloom::hdf5::test::library_tests
