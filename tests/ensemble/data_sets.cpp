// gvar's data sets, as text and as HDF5.
#include <cmath>

#include "ensemble/fixture.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/image.hpp"

namespace quarkloom::ensemble::test::data_sets_tests {
namespace {

struct DataSets : testing::Test {
  TemporaryFolder folder;

  [[nodiscard]] AnalysisInput text(std::string_view content, AnalysisInput input = {}) const {
    input.files = {folder / "a.data"};
    write_text(input.files[0], content);
    return input;
  }
};

constexpr std::string_view matrix =
    "m.aa 1 2\nm.ab 3 4\nm.ba 5 6\nm.bb 7 8\nm.aa 9 10\nm.ab 11 12\nm.ba 13 14\nm.bb 15 16\n";

TEST_F(DataSets, TextMeansTheSameHoweverItIsSaved) {
  for (auto const* content :
       {"c 1 2.5\nc -3 4e0\n", "\uFEFFc 1 2.5\r\nc -3 4e0\r\n", "c 1 2.5\rc -3 4",
        "# c 7 7\n\n  c\t+1\t 2.5 # first\nc\nc -3. .4E+1 \n", "c [1, 2.5]\nc (-3,4,)\n",
        "c 1,2.5\nother [[1], [x]]\nc [-3 4]\n"}) {
    auto const data = load_correlator(text(content, {.correlator = "c"}));
    EXPECT_THAT(data.values, ElementsAre(1.0, 2.5, -3.0, 4.0)) << content;
    EXPECT_THAT(data.configs, ElementsAre(1, 2));
    EXPECT_THAT(data.separations, ElementsAre(0, 1));
    EXPECT_EQ(data.time.backward, analysis::Backward::none);
  }
}

TEST_F(DataSets, FaultyTextIsRefusedAtItsLine) {
  EXPECT_THAT(refusal_of(text("c 1 2\r\n\r\nc 1\r\n")),
              AllOf(HasSubstr("a.data:3"), HasSubstr("a.data:1, has 2")));
  for (std::string const word : {"nan", "inf", "1e999", "1,5", "1.0D-3", "2x"}) {
    EXPECT_THAT(refusal_of(text("c 1 2\nc 1 " + word)),
                AllOf(HasSubstr("a.data:2"), HasSubstr('"' + word + "\" is not")));
  }
  EXPECT_THAT(refusal_of(text("c [1,,2]")), HasSubstr("not a finite number"));
  EXPECT_THAT(refusal_of(text(std::string("c\0 \0"
                                          "1\0",
                                          6))),
              HasSubstr("UTF-8"));
  EXPECT_THAT(refusal_of(text("# nothing\n")), HasSubstr("no samples"));
}

TEST_F(DataSets, APatternMakesAMatrix) {
  auto input = text(matrix, {.correlator = "m.{sink}{source}", .first_time = 1, .period = 8});
  EXPECT_THAT(load_correlator(input).sinks, ElementsAre("a", "b"));
  EXPECT_THAT(list_correlators(input.files), ElementsAre("m.aa", "m.ab", "m.ba", "m.bb"));
  input.operators = {"b", "a"};
  input.exclude = {{1, 1}};
  auto const data = load_correlator(input);
  EXPECT_THAT(data.values, ElementsAre(15.0, 16.0, 13.0, 14.0, 11.0, 12.0, 9.0, 10.0));
  EXPECT_THAT(data.configs, ElementsAre(2));
  EXPECT_THAT(data.separations, ElementsAre(1, 2));
  EXPECT_EQ(data.time.period, 8);
  EXPECT_EQ(data.time.backward, analysis::Backward::meson);
  input.correlator = "m.{sink}a";
  EXPECT_THAT(load_correlator(input).values, ElementsAre(13.0, 14.0, 9.0, 10.0));
}

TEST_F(DataSets, OptionsThatDoNotFitAreRefused) {
  auto const with = [&](AnalysisInput const& input) { return refusal_of(text(matrix, input)); };
  std::string const pattern = "m.{sink}{source}";
  EXPECT_THAT(with({}), HasSubstr("several"));
  EXPECT_THAT(with({.correlator = "x"}), HasSubstr("one of m.aa, m.ab"));
  EXPECT_THAT(with({.correlator = "x{sink}"}), HasSubstr("no key is a diagonal"));
  EXPECT_THAT(with({{}, pattern, {"a", "c"}}), HasSubstr("missing: m.ac, m.ca, m.cc"));
  EXPECT_THAT(with({{}, pattern, {"a", "a"}}), HasSubstr("twice"));
  EXPECT_THAT(with({{}, "m.aa", {"a"}}), HasSubstr("no place for an operator"));
  EXPECT_THAT(with({.correlator = "m.aa", .first_time = 4, .period = 4}), HasSubstr("4 to 5"));
  EXPECT_THAT(with({.correlator = "m.aa", .first_time = 2'000'000}), HasSubstr("beyond"));
  EXPECT_THAT(with({.correlator = "m.aa", .exclude = {{3, 3}}}), HasSubstr("among 1, 2"));
  EXPECT_THAT(with({.correlator = "m.aa", .exclude = {{0, 9}}}), HasSubstr("is left"));
  EXPECT_THAT(refusal_of(text(std::string(matrix) + "m.ba 1 2", {.correlator = pattern})),
              HasSubstr("m.ba has 3 samples of 2 values, but m.aa has 2"));
  EXPECT_THAT(refusal_of(text("aa 1\naaa 1\naaaa 1", {{}, "{sink}{source}", {"a", "aa"}})),
              HasSubstr("the same key"));
}

TEST_F(DataSets, FilesFollowEachOtherButNotThemselves) {
  auto input = text("c 1\n");
  write_text(input.files.emplace_back(folder / "b.data"), "c 2\n");
  EXPECT_THAT(load_correlator(input).values, ElementsAre(1.0, 2.0));
  input.files.push_back(folder / "./a.data");
  EXPECT_THAT(refusal_of(input), HasSubstr("named twice"));
}

TEST_F(DataSets, Hdf5HoldsRealOrComplexSamplesInAnyGroup) {
  auto const path = folder / "set";
  hdf5::write_file(path, false, [](hdf5::Handle const& file) {
    hdf5::Handle const type(H5Tcopy(H5T_NATIVE_FLOAT));
    std::array<float, 5> const values{1, 2, 3, 4, NAN};
    hdf5::write_dataset(file, "/group/real", type, {2, 2}, values.data());
    hdf5::write_dataset(file, "/nan", type, {2, 2}, &values[1]);
    hdf5::write_dataset(file, "/flat", type, {4}, values.data());
    hdf5::write_dataset(file, "/words", hdf5::Handle(H5Tcopy(H5T_C_S1)), {1, 1}, "");
    hdf5::write_complex(file, "/complex", Values{{1, 2}}, {1, 1}, {"sample", "time"});
    auto const space = hdf5::make_space(std::vector<std::size_t>{2, 2});
    hdf5::Handle const blank(H5Dcreate2(file.id(), "blank", type.id(), space.id(), H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT));
  });
  EXPECT_THAT(load_correlator({{path}, "group/real"}).values, ElementsAre(1.0, 2.0, 3.0, 4.0));
  EXPECT_THAT(load_correlator({{path}, "complex"}).values, ElementsAre(Complex(1, 2)));
  EXPECT_THAT(refusal_of({{path}, "nan"}), HasSubstr("row 1 holds a NaN"));
  EXPECT_THAT(refusal_of({{path}, "flat"}), HasSubstr("the shape is [4]"));
  EXPECT_THAT(refusal_of({{path}, "words"}), HasSubstr("not numbers"));
  EXPECT_THAT(refusal_of({{path}, "blank"}), HasSubstr("never written"));
}
}  // namespace
}  // namespace quarkloom::ensemble::test::data_sets_tests
