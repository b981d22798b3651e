// Plain tables as NumPy and spreadsheets save them, and what options say of a data set.
#include <fmt/format.h>

#include "ensemble/fixture.hpp"

namespace quarkloom::ensemble::test::tables_tests {
namespace {
using testing::AllOf;

constexpr int samples = 9;

/// A line for each sample. In `row`, {0} is its number and {1} to {3} are its values.
std::string table(std::string_view row) {
  std::string text;
  for (int k = 1; k <= samples; ++k)
    text += fmt::format(fmt::runtime(row), k, 0.5 + k / 32.0, -0.25, 0.125);
  return text;
}

std::string with_commas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

struct Tables : testing::Test {
  TemporaryFolder folder;

  [[nodiscard]] AnalysisInput text(std::string_view content, AnalysisInput input = {}) const {
    input.files = {folder / "pion.csv"};
    write_text(input.files[0], content);
    return input;
  }
  std::string const csv = table("{1},{2},{3}\n"), keyed = table("pion {1} {2} {3}\n");
};

TEST_F(Tables, MeanTheSameHoweverTheyAreSaved) {
  auto const expected = load_correlator(text(keyed));
  ASSERT_EQ(expected.values.size(), 3 * samples);
  for (auto const& content : std::vector<std::string>{
           table("{1:.18e} {2:.18e} {3:.18e}\n"), "# seed 5, 3 columns\n" + csv,
           table(" ({1}+0j)  ({2}+0j)  ({3}-0j)\n"),
           "\uFEFFt0,t1,t2\r\n" + table("{1},{2},{3}\r\n"), "0,1,2\n" + csv,
           ",0,1,2\n" + table("{0},{1},{2},{3}\n"),
           "cfg\tC(0)\tC(1)\tC(2)\n" + table("{0}00\t{1}\t{2}\t{3}\n"),
           table("{0}.000e+03 {1} {2} {3}\n"),
           "Pion, run 5\nbeta,6.0\n,,\nfirst,second,third\n" + csv + ",,\n\n",
           "sep=;\n" + with_commas(table("{1};{2};{3};\n")), with_commas(table("{1}\t{2}\t{3}\n")),
           table("\"{1}\",\"{2}\",\"{3}\"\n"), with_commas(table("\"{1}\",\"{2}\",\"{3}\"\n")),
           table(",{1}, {2}, {3}\n"), "key,a,b,c\n" + table("pion,{1},{2},{3}\n"),
           with_commas(table("pion;{0};{1};{2};{3}\n"))}) {
    auto const data = load_correlator(text(content));
    EXPECT_EQ(data.name, "pion") << content;
    EXPECT_EQ(data.values, expected.values) << content;
    EXPECT_EQ(data.separations, expected.separations) << content;
  }
}

TEST_F(Tables, NeitherUnevenSeparationsNorLabelsArePassedOver) {
  for (auto const& content :
       {"C[2],C[4],C[6]\n" + csv, "tau=2,tau=4,tau=6\n" + csv, "# t2 t4 t6\n" + keyed})
    EXPECT_THAT(load_correlator(text(content)).separations, ElementsAre(2, 4, 6)) << content;
  for (auto const& content : {"V1,V2,V3\n" + csv, "# 1 2 3\n" + keyed})
    EXPECT_THAT(load_correlator(text(content)).separations, ElementsAre(0, 1, 2)) << content;
  auto const two_streams = table("pion {0}0 {1} {2} {3}\n") + table("pion {0}0 {1} {3} {2}\n");
  EXPECT_THAT(refusal_of(text(two_streams)), HasSubstr("column 2 holds only integers"));
}

TEST_F(Tables, AHeaderGivesTheSeparations) {
  for (std::string const header : {"2,4,6\n", "t = 2,t = 4,t = 6\n", "# t2 t4 t6\n"}) {
    auto const data = load_correlator(text(header + csv));
    EXPECT_THAT(data.separations, ElementsAre(2, 4, 6)) << header;
    EXPECT_THAT(data.notes, ElementsAre(HasSubstr("header")));
  }
  EXPECT_THAT(load_correlator(text("t1,t10,t2\n" + csv)).separations, ElementsAre(1, 10, 2));
  auto input = text("1,2,3\n" + csv, {.first_time = 0});
  EXPECT_THAT(load_correlator(input).separations, ElementsAre(0, 1, 2));
  write_text(input.files.emplace_back(folder / "pion.txt"), "2,4,6\n" + csv);
  EXPECT_THAT(refusal_of(input), HasSubstr("other separations"));
  EXPECT_THAT(refusal_of(text("0,1,2000000\n" + csv)), HasSubstr("beyond any lattice"));
}

TEST_F(Tables, NoSpoiltCellDropsASample) {
  for (std::string const cell :
       {"#N/A", "#DIV/0!", "#NAME?", "#NV", "#####", "NA", "nan", "x", "ca. 0.5", ""}) {
    for (auto const& row :
         {cell + ",0.5,0.25\n", "0.5," + cell + ",0.25\n", "0.5,0.25," + cell + "\n"}) {
      EXPECT_THAT(refusal_of(text(row + csv)), HasSubstr("pion.csv:1")) << row;
      EXPECT_THAT(refusal_of(text(csv + row)), HasSubstr("pion.csv:10")) << row;
    }
  }
  for (auto const* row :
       {"pion #N/A 1 2\n", "pion #REF! #REF! #REF!\n", "pion,,,\n", "pion\t\t\t\n", "pion x y z\n",
        "#N/A 0.5 0.2 0.1\n", "0.5 0.2 0.1\n", ",0.5,0.2,0.1\n"}) {
    EXPECT_THAT(refusal_of(text(row + keyed)), HasSubstr("pion.csv:1")) << row;
    EXPECT_THAT(refusal_of(text(keyed + row)), HasSubstr("pion.csv:10")) << row;
  }
  EXPECT_THAT(refusal_of(text(table("pion,{1},{2}\n") + "pion,ca. 0.5,1\n")),
              HasSubstr("pion.csv:10"));
  EXPECT_EQ(refusal_of(text(keyed + "#pion 1 2 3\n#### 2 more follow\npion 1 2 3 #TODO\n")), "");
}

TEST_F(Tables, WhatIsAmbiguousIsNamedAndAnOptionSettlesIt) {
  for (auto const& content : {table("cfg{0},{1},{2},{3}\n"), table("7,{1},{2},{3}\n"),
                              "50,0.1,0.2,0.3\n" + table("{0},{1},{2},{3}\n")}) {
    EXPECT_THAT(refusal_of(text(content)), HasSubstr("--label-columns")) << content;
    EXPECT_EQ(load_correlator(text(content, {.label_columns = 1})).separations.size(), 3);
  }
  EXPECT_THAT(refusal_of(text(table("{0},234;{0},111\n"))), HasSubstr("decimals or thousands"));
  EXPECT_THAT(refusal_of(text(table("c{0},{1},{2}\n") + "Mean,0.5,0.2\n", {.label_columns = 1})),
              HasSubstr("is no sample"));
  EXPECT_THAT(refusal_of(text(table("{1},{2},ok\n"))), HasSubstr("columns of text"));
  EXPECT_THAT(refusal_of(text(csv, {.label_columns = -1})), HasSubstr("0 or more"));
}

TEST_F(Tables, OneWithASampleInEachColumnIsRefused) {
  std::string content;
  for (int time = 0; time < 6; ++time) {
    for (int k = 1; k <= samples; ++k) content += fmt::format("{} ", (1 + 0.01 * k) / (1 + time));
    content += '\n';
  }
  EXPECT_THAT(refusal_of(text(content)), HasSubstr("transpose"));
}

TEST_F(Tables, KeysMayStillBeNumbersOrHoldSeparators) {
  auto const both = text(table("1 {1} {2}\n2 {1} {3}\n"));
  EXPECT_THAT(list_correlators(both.files), ElementsAre("1", "2"));
  for (std::string const key : {"7", "0.25", "pi(0,0,1)", "a;b", "a#1"}) {
    auto const input = text(table(key + " {1} {2}\n"));
    EXPECT_EQ(ensemble::CorrelatorFiles(input, {key}).load(key).values.size(), 2 * samples) << key;
  }
}

TEST_F(Tables, EqualSamplesAreNotTwo) {
  std::string const copy = keyed + "pion 0.5625 -0.25 0.125\n";
  EXPECT_THAT(refusal_of(text(copy)),
              AllOf(HasSubstr("sample 10 of pion equals sample 2"), HasSubstr("--exclude 10")));
  EXPECT_EQ(refusal_of(text(copy, {.exclude = {{10, 10}}})), "");
  EXPECT_THAT(refusal_of(text(csv + csv)), HasSubstr("--exclude 10:18"));
  EXPECT_EQ(
      refusal_of(text(table("aa {1}\nab 0\nba 0\nbb {1}\n"), {.correlator = "{sink}{source}"})),
      "");
}

TEST_F(Tables, OptionsSayHowADataSetGoesRoundTheLattice) {
  auto const time = [&](AnalysisInput const& input) {
    return load_correlator(text(csv, input)).time;
  };
  EXPECT_TRUE(time({}).may_be_thermal);
  EXPECT_FALSE(time({.hadrons = 1}).may_be_thermal);
  EXPECT_EQ(time({.period = 8, .hadrons = 1}).thermal, analysis::Thermal::none);
  EXPECT_EQ(time({.period = 8, .hadrons = 3}).thermal, analysis::Thermal::time_dependent);
  EXPECT_THAT(time({.period = 8, .backward = {"odd"}}).sink_signs, ElementsAre(-1));
  EXPECT_EQ(time({.period = 8, .backward = {"other"}}).backward, analysis::Backward::baryon);
  auto const matrix = load_correlator(
      text(table("aa {1}\nab {1}\nba {1}\nbb {1}\n"),
           {.correlator = "{sink}{source}", .period = 8, .backward = {"even", "odd"}}));
  EXPECT_THAT(matrix.time.sink_signs, ElementsAre(1, -1));
  EXPECT_THAT(matrix.time.source_signs, ElementsAre(1, -1));

  EXPECT_THAT(refusal_of(text(csv, {.hadrons = 0})), HasSubstr("1 or more"));
  EXPECT_THAT(refusal_of(text(csv, {.hadrons = 2})), HasSubstr("--period"));
  EXPECT_THAT(refusal_of(text(csv, {.backward = {"odd"}})), HasSubstr("--period"));
  for (auto const& words : {std::vector<std::string>{"sinh"}, std::vector<std::string>(2, "odd")})
    EXPECT_THAT(refusal_of(text(csv, {.period = 8, .backward = words})), HasSubstr("does not fit"));
  Campaign const campaign;
  EXPECT_THAT(refusal_of({.files = campaign.files, .hadrons = 2}),
              HasSubstr("describes a data set"));
}

TEST_F(Tables, FilesAreReadOnlyOnce) {
  Campaign const campaign;
  for (auto const& input : {text(keyed + table("rho {1} {3}\n")), AnalysisInput{campaign.files}}) {
    ensemble::CorrelatorFiles files(input, {});
    for (auto const& file : input.files) fs::remove(file);
    ASSERT_FALSE(files.names().empty());
    for (auto const& name : files.names()) EXPECT_FALSE(files.load(name).values.empty());
  }
}
}  // namespace
}  // namespace quarkloom::ensemble::test::tables_tests
