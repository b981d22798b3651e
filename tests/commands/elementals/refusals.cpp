#include <cmath>

#include "commands/elementals/fixture.hpp"
#include "hdf5/complex_dataset.hpp"
#include "support/npy.hpp"

namespace quarkloom::elementals::elementals_refusals_tests {
namespace {
class Refusals : public Elementals {
 protected:
  Refusals() { store(); }
};

TEST_F(Refusals, NumbersOutOfRange) {
  for (int const p2 : {-1, commands::largest_p2 + 1}) {
    options.max_p2 = p2;
    EXPECT_THAT(refusal(), HasSubstr("--max-p2"));
    options.max_p2 = 0;
    options.baryon_max_p2 = p2;
    EXPECT_THAT(refusal(), HasSubstr("--baryon-max-p2"));
    options.baryon_max_p2.reset();
  }
  for (int const vectors : {0, 7}) {
    options.vectors = vectors;
    EXPECT_THAT(refusal(), HasSubstr("from 1 to 6"));
  }
  options.vectors = 2;
  EXPECT_THAT(refusal(), HasSubstr("at least 3 vectors"));
}

TEST_F(Refusals, BadValuesLeaveAnEarlierOutputAlone) {
  (void)store_and_run();
  auto const earlier = support::read_text(options.output);
  std::size_t const size = data.shape.vector_size();
  auto const last_vector = std::span(data.values).last(size);
  for (auto& value : last_vector) value *= 1.001;
  store();
  EXPECT_THAT(refusal(), HasSubstr("time slice 4 are not orthonormal"));
  last_vector.back() = NAN;
  store();
  EXPECT_THAT(refusal(), HasSubstr("time slice 4 holds a NaN"));
  std::ranges::fill(last_vector, 0);
  store();
  EXPECT_THAT(refusal(), HasSubstr("vector 5 of time slice 4 is all zeros"));
  EXPECT_EQ(support::read_text(options.output), earlier);
}

TEST_F(Refusals, AGapTooSmallToShowInTheNorm) {
  auto const last_vector = std::span(data.values).last(data.shape.vector_size());
  last_vector.back() = 0;
  store();
  EXPECT_THAT(refusal(), HasSubstr("vector 5 of time slice 4 has zeros, 1 in all"));
  options.vectors = 5;
  EXPECT_EQ(refusal(), "");
}

TEST_F(Refusals, NumPyWithoutItsFormatOrWithTheVectorsFirst) {
  std::size_t const size = data.shape.vector_size();
  std::vector<Complex> swapped;
  for (std::size_t k = 0; k < 30; ++k) {
    std::copy_n(&data.values[(k % 5 * 6 + k / 5) * size], size, std::back_inserter(swapped));
  }
  support::write_npy(options.eigenvectors, {6, 5, 5, 3, 4, 3}, swapped);
  EXPECT_THAT(refusal(), HasSubstr("--format easydistillation"));
  options.format = formats::find_format("easydistillation");
  EXPECT_THAT(refusal(), HasSubstr("with time first"));
  options.baryons = false;
  options.vectors = 1;
  EXPECT_THAT(refusal(), HasSubstr("with time first"));
  support::write_npy(options.eigenvectors, {6, 5, 60, 3}, swapped);
  EXPECT_THAT(refusal(), HasSubstr("the shape [6, 5, 60, 3] does not tell"));
}

TEST_F(Refusals, ASliceThatNoMemoryHolds) {
  {
    using hdf5::Handle;
    Handle const file(
        H5Fcreate(options.eigenvectors.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    // A virtual dataset is large without taking any disk.
    Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_layout(creation.id(), H5D_VIRTUAL);
    auto const space = hdf5::make_space(std::vector<std::size_t>{2, 1000, 4096, 4096, 4096, 3});
    Handle const dataset(H5Dcreate2(file.id(), "eigenvectors",
                                    hdf5::make_complex_type(H5T_NATIVE_FLOAT, "r", "i").id(),
                                    space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
  }
  EXPECT_THAT(refusal(), HasSubstr("GiB of memory"));
}

TEST_F(Refusals, AnOutputThatExistsIsTheInputOrIsNoFile) {
  (void)store_and_run();
  auto const earlier = support::read_text(options.output);
  options.overwrite = false;
  EXPECT_THAT(refusal(), HasSubstr("--overwrite"));
  EXPECT_EQ(support::read_text(options.output), earlier);

  options.overwrite = true;
  options.output = options.eigenvectors;
  options.eigenvectors = folder / "link";
  fs::create_symlink(options.output, options.eigenvectors);
  EXPECT_THAT(refusal(), HasSubstr("is not a file of `elementals`"));
  for (auto const& output : {folder.path(), folder / "new/"}) {
    options.output = output;
    EXPECT_THAT(refusal(), HasSubstr("it is a folder"));
  }
}
}  // namespace
}  // namespace quarkloom::elementals::elementals_refusals_tests
