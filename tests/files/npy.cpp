#include "files/npy.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/failures.hpp"
#include "support/npy.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::files::test {
using namespace support;

namespace {
using testing::ElementsAre;
using testing::HasSubstr;

class Npy : public testing::Test {
 protected:
  /// The refusal of a good file in which `from` has become `to`.
  std::string refusal_with(std::string const& from, std::string const& to) {
    support::write_npy(path, {2, 3}, values);
    std::string bytes = support::read_text(path);
    support::write_text(path, bytes.replace(bytes.find(from), from.size(), to));
    return refusal([&] { NpyFile::open(path); });
  }

  support::TemporaryFolder folder;
  std::filesystem::path path = folder / "array.npy";
  std::vector<Complex> values{{1, -2}, {0.5, 3}, {-4, 0.25}, {7, 8}, {9, -10}, {11, 12}};
};

TEST_F(Npy, ReadsARangeInEveryVersionPrecisionAndByteOrder) {
  for (int const version : {1, 2, 3}) {
    for (std::string const type : {"<c16", ">c16", "<c8", ">c8"}) {
      support::write_npy(path, {2, 3}, values, {type, version});
      auto const file = NpyFile::open(path);
      EXPECT_THAT(file.shape(), ElementsAre(2, 3));
      EXPECT_EQ(file.single_precision(), type.ends_with('8'));
      std::vector<Complex> some(3);
      file.read(2, some);
      EXPECT_THAT(some, ElementsAre(values[2], values[3], values[4])) << type << version;
      EXPECT_THROW(file.read(4, some), std::invalid_argument);
    }
  }
}

TEST_F(Npy, TakesOtherSpellingsOfTheHeader) {
  EXPECT_EQ(refusal_with("(2, 3), }", "(2L,3L,)}"), "");
  EXPECT_EQ(refusal_with("'descr': '<c16'", R"("descr" :"<c16")"), "");
}

TEST_F(Npy, RefusesWhatItCannotRead) {
  EXPECT_THAT(refusal_with("False", "True "), HasSubstr("Fortran order"));
  EXPECT_THAT(refusal_with("<c16", "<f16"), HasSubstr("the type '<f16', not complex"));
  EXPECT_THAT(refusal_with("NUMPY\1", "NUMPY\4"), HasSubstr("version is 4.0"));
  EXPECT_THAT(refusal_with("NUMPY\1", "NUMPY\2"), HasSubstr("header is damaged"));
  EXPECT_THAT(refusal_with("NUMPY", "JUMPY"), HasSubstr("not a NumPy"));
  EXPECT_THAT(refusal_with("(2, 3)", "(2, -)"), HasSubstr("header is damaged"));
  EXPECT_THAT(refusal_with("(2, 3)", "(2, 4)"),
              HasSubstr("holds 96 bytes of values, but the shape [2, 4] takes 128"));
  std::filesystem::resize_file(path, 40);
  EXPECT_THAT(refusal([&] { NpyFile::open(path); }), HasSubstr("truncated"));
  EXPECT_THAT(refusal([&] { NpyFile::open(folder / "none", "deck:3"); }), HasSubstr("deck:3"));
}

TEST_F(Npy, HeaderlessFileMustFitItsShape) {
  support::write_npy(path, {}, values, {.version = 0});
  std::vector<Complex> all(values.size());
  NpyFile::open_headerless(path, {3, 2}).read(0, all);
  EXPECT_EQ(all, values);
  EXPECT_THAT(refusal([&] { NpyFile::open_headerless(path, {2, 2}); }), HasSubstr("takes 64"));
  support::write_npy(path, {6}, values);
  EXPECT_THAT(refusal([&] { NpyFile::open_headerless(path, {14}); }), HasSubstr("is a .npy file"));
}
}  // namespace
}  // namespace quarkloom::files::test
