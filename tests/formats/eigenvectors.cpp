#include "formats/eigenvector_file.hpp"
#include "support/input_files.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::formats::test::eigenvectors_tests {
using namespace support;

namespace {
class Eigenvectors : public testing::Test {
 protected:
  Eigenvectors() { write_eigenvectors(path, data); }

  [[nodiscard]] EigenvectorData read() const {
    auto const file = own_format().open_eigenvectors(path, {});
    std::size_t const size = file.shape.slice_size();
    EigenvectorData all{file.shape, Values(file.shape.nt * size)};
    for (int t = 0; t < file.shape.nt; ++t) {
      file.read(t, std::span(all.values).subspan(t * size, size), 1);
    }
    return all;
  }

  [[nodiscard]] std::string report() const {
    return refusal([&] { return read(); });
  }

  support::TemporaryFolder folder;
  std::filesystem::path path = folder / "eigenvectors.h5";
  std::vector<std::size_t> shape{3, 2, 5, 4, 2, 3};
  EigenvectorData data{{3, 2, {2, 4, 5}}, random_values(720, 1)};
};

TEST_F(Eigenvectors, KeepValuesAndIdentityHoweverTheyAreStored) {
  EXPECT_EQ(read().values, data.values);
  for (hid_t const part : {H5T_IEEE_F64BE, H5T_IEEE_F32LE, H5T_IEEE_F32BE}) {
    Editor(path).store("/eigenvectors", data.values, shape, {part, "re", "im", {2, 1, 3, 4, 1, 2}});
    EXPECT_LT(largest_difference(read().values, data.values), 1e-6);
    EXPECT_EQ(eigenvectors_id(read()), eigenvectors_id(data));
  }
}

TEST_F(Eigenvectors, IdentitySeesOnePhaseOrTheLatticeButNotTheSignOfZero) {
  data.values[0] = 0.0;
  auto const id = eigenvectors_id(data);
  data.values[0] = -0.0;
  EXPECT_EQ(eigenvectors_id(data), id);
  EXPECT_NE(eigenvectors_id({{3, 2, {4, 2, 5}}, data.values}), id);
  for (auto& value : std::span(data.values).last(data.shape.vector_size())) value = -value;
  EXPECT_NE(eigenvectors_id(data), id);
}

// Files store it. The value was computed in Python, from the definition in docs/files.md.
TEST_F(Eigenvectors, IdentityNeverChanges) {
  data = {{2, 2, {10, 9, 8}}, Values(8640)};
  for (std::size_t k = 0; k < data.values.size(); ++k) data.values[k] = {k / 7.0, -1.0 * k};
  EXPECT_EQ(eigenvectors_id(data), "f91d7472e2f7d3e03972c2e76c0a4ddc");
}

TEST_F(Eigenvectors, FaultsOfTheFileAreNamed) {
  Editor(path).store("/eigenvectors", data.values, shape,
                     {.chunk = {1, 2, 5, 4, 2, 3}, .rows_written = 2});
  EXPECT_THAT(report(), says("never written: 2"));
  for (auto const& [axis, extent] : {std::pair{5, 2}, {0, 100'001}, {2, 4097}, {1, 0}}) {
    auto wrong = shape;
    wrong[axis] = extent;
    Editor(path).store("/eigenvectors", {}, wrong, {.rows_written = 0});
    EXPECT_THAT(report(), says("the shape is", "[nt, vectors, z, y, x, 3]"));
  }
  Editor(path).remove("/eigenvectors");
  EXPECT_THAT(report(), says("/eigenvectors is missing"));
  Editor(path).set_attribute("format_version", 2);
  EXPECT_THAT(report(), says("newer quarkloom"));
}
}  // namespace
}  // namespace quarkloom::formats::test::eigenvectors_tests
