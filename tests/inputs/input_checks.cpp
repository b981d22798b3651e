// What the constructor of Inputs reports.
#include <fstream>

#include "hdf5/metadata.hpp"
#include "support/input_files.hpp"

namespace quarkloom::inputs::test::input_checks_tests {
using namespace support;

namespace {
using testing::HasSubstr;
using testing::Not;

class InputChecks : public InputFiles {
 protected:
  void add_strange_quark(physics::Geometry const& geometry) {
    formats::PerambulatorData data{geometry, physics::GammaBasis::degrand_rossi, {}};
    std::size_t const vectors = geometry.vectors;
    for (int const t0 : {0, 3}) data.sources[t0] = random_values(vectors * vectors * 16 * 3, 1);
    formats::write_perambulators(folder / "strange.h5", data);
    needs.quarks.push_back({"strange", folder / "strange.h5", true, needs.quarks[0].lines, ""});
  }

  void keep_rows(std::size_t rows) {
    for (auto& [t0, values] : perambulators.sources) values.resize(rows * 16 * n * n);
    write();
  }
};

TEST_F(InputChecks, GoodFilesGiveTheirGeometry) {
  Problems problems;
  EXPECT_EQ(Inputs(needs, problems).geometry(),
            (physics::Geometry{nt, n, physics::Boundary::antiperiodic}));
  EXPECT_TRUE(problems.empty());
}

TEST_F(InputChecks, AttributesMayTakeAnyCommonForm) {
  {
    Editor const editor(light);
    std::int64_t const extent = nt;
    editor.set_attribute("nt", H5T_NATIVE_INT64, {1}, &extent);
    editor.set_attribute("gamma_basis", "Dirac-Pauli");
    editor.set_attribute("time_boundary", std::string("PERIODIC  \0\0", 12));
    editor.remove_attribute("format");
    editor.remove_attribute("format_version");
  }
  Problems problems;
  EXPECT_EQ(Inputs(needs, problems).geometry(),
            (physics::Geometry{nt, n, physics::Boundary::periodic}));
  EXPECT_TRUE(problems.empty());
}

TEST_F(InputChecks, AttributesMayBeArraysOfVariableLengthOrBigEndian) {
  {
    Editor const editor(light);
    std::array<char, 2> const extent{0, nt};
    editor.set_attribute("nt", H5T_STD_U16BE, {1}, extent.data());
    hdf5::Handle const type(H5Tcopy(H5T_C_S1));
    hdf5::check(H5Tset_size(type.id(), H5T_VARIABLE));
    char const* const text = "Periodic  ";
    editor.set_attribute("time_boundary", type.id(), {1}, static_cast<void const*>(&text));
  }
  Problems problems;
  EXPECT_EQ(Inputs(needs, problems).geometry(),
            (physics::Geometry{nt, n, physics::Boundary::periodic}));
  EXPECT_TRUE(problems.empty());
}

TEST_F(InputChecks, FilesThatNameTheirEigenvectorsMustAgree) {
  perambulators.eigenvectors_id = "ab12";
  write();
  EXPECT_EQ(report(), "");
  hdf5::write_attribute(Editor(phi).file(), "eigenvectors_id", "AB12");
  EXPECT_EQ(report(), "");

  elementals.eigenvectors_id = "cd34";
  formats::write_elementals(folder / "baryons.h5", elementals);
  needs.baryons_path = folder / "baryons.h5";
  EXPECT_THAT(report(),
              says("baryons.h5: error", "other eigenvectors", "light.h5", "'cd34', not 'ab12'"));
  needs.baryons_path.reset();
  write();
  EXPECT_THAT(report(), says("elementals.h5: error", "other eigenvectors"));
  Editor(phi).set_attribute("eigenvectors_id", 12);
  EXPECT_THAT(report(), says("eigenvectors_id is not a single string"));
}

TEST_F(InputChecks, AllBadAttributesAreReportedTogether) {
  Editor(light).remove_attribute("nt");
  Editor(light).set_attribute("gamma_basis", "chiral\x1b[2J");
  Editor(light).set_attribute("time_boundary", -1);
  EXPECT_THAT(report(), says("nt is missing", "'chiral\\x1b[2J'", "dirac-pauli, degrand-rossi",
                             "time_boundary is not a single string"));
}

TEST_F(InputChecks, NtMustBeOnePositiveInteger) {
  Editor(light).set_attribute("nt", 0);
  EXPECT_THAT(report(), HasSubstr("nt is 0"));
  Editor(light).set_attribute("nt", "4");
  EXPECT_THAT(report(), HasSubstr("nt is not a single integer"));
  std::array const numbers{4.5, 4.0};
  Editor(light).set_attribute("nt", H5T_NATIVE_DOUBLE, {}, numbers.data());
  EXPECT_THAT(report(), HasSubstr("nt is not a single integer"));
  Editor(light).set_attribute("nt", H5T_NATIVE_DOUBLE, {2}, numbers.data());
  EXPECT_THAT(report(), HasSubstr("nt is not a single integer"));
}

TEST_F(InputChecks, UnknownFormatVersionsAreRefused) {
  Editor(light).set_attribute("format_version", 2);
  Editor(phi).set_attribute("format_version", "one");
  EXPECT_THAT(report(), says("format version 2", "newer quarkloom", "not a positive integer"));
}

TEST_F(InputChecks, FilesThatCannotBeOpenedAreReportedTogether) {
  std::filesystem::remove(light);
  std::filesystem::resize_file(phi, std::filesystem::file_size(phi) - 100);
  EXPECT_THAT(report(), says("light.h5: error", "No such file", "deck:3", "elementals.h5: error",
                             "truncated file"));
  std::filesystem::create_directory(light);
  std::ofstream(phi) << "text";
  EXPECT_THAT(report(), says("not a regular file", "not HDF5"));
}

TEST_F(InputChecks, SwappedFilesAreRefused) {
  std::swap(needs.quarks[0].path, needs.elementals_path);
  EXPECT_THAT(report(), says("no dataset /perambulator/t0_", "those under /meson are: none"));
}

TEST_F(InputChecks, FaultyDeckEntriesAndUnusedQuarksAreSkipped) {
  needs.quarks.push_back({"charm", folder / "absent.h5", true, {}, ""});
  EXPECT_EQ(report(), "");
  needs.quarks[0].path.clear();
  needs.elementals_path.clear();
  EXPECT_EQ(report(), "");
}

TEST_F(InputChecks, WithoutAnyLineTheFirstQuarkGivesTheGeometry) {
  needs.quarks[0].lines.clear();
  needs.elementals.clear();
  Problems problems;
  Inputs const inputs(needs, problems);
  EXPECT_TRUE(problems.empty());
  EXPECT_EQ(inputs.geometry(), (physics::Geometry{nt, n, physics::Boundary::antiperiodic}));
  EXPECT_NO_THROW(inputs.check_hermiticity(needs.sources));
}

TEST_F(InputChecks, WrongTypesAreRefused) {
  Editor(light).store("/perambulator/t0_0", {}, {nt, 4, 4, n, n},
                      {.part = H5T_NATIVE_INT64, .rows_written = 0});
  Editor(phi).store("/meson/D3/p_0_0_0", elemental(derivative), {nt, n, n}, {.real = "x"});
  Editor(phi).remove("/baryon/D3/p_0_0_0");
  hdf5::write_list(Editor(phi).file(), "/baryon/D3/p_0_0_0", std::vector{1});
  EXPECT_THAT(report(), says("t0_0: error: the values are not complex",
                             "/meson/D3/p_0_0_0: error: the values are not complex", "1 more"));
}

TEST_F(InputChecks, WrongShapesAreRefused) {
  using Shape = std::vector<std::size_t>;
  for (auto const& shape :
       {Shape{nt, n, n, 4, 4}, Shape{nt, 4, 4, n, 2}, Shape{nt, 16, n, n},
        Shape{nt + 1, 4, 4, n, n}, Shape{nt, 4, 4, 0, 0}, Shape{1, 4, 4, 2'000'000, 2'000'000}}) {
    Editor(light).store("/perambulator/t0_3", {}, shape, {.rows_written = 0});
    EXPECT_THAT(report(), says("t0_3: error: the shape is", "[rows, 4, 4, vectors, vectors]"));
  }
  Editor(phi).store("/baryon/D3/p_0_0_0", elemental(derivative), {nt, n, n});
  Editor(phi).store("/meson/D3/p_0_0_0", elemental(derivative), {nt, n, 2});
  EXPECT_THAT(report(), says("shape is [4, 19, 19]", "shape is [4, 19, 2]"));
}

TEST_F(InputChecks, MissingElementalsAreListedBesideThoseThatExist) {
  needs.elementals.push_back(need(2, "local", {1, 1, 0}, "deck:16"));
  needs.elementals.push_back(need(2, "local", {2, 0, 0}, "deck:17"));
  needs.elementals.push_back(need(3, "D1", {0, 0, 0}, "deck:18"));
  EXPECT_THAT(report(), says("deck:16", "elementals.h5:/meson/local/p_1_1_0", "(1,1,0), (2,0,0)",
                             "has (0,0,0), (0,0,-1), (0,0,1)", "deck:18", "no elemental D1",
                             "are: D3, local"));
}

TEST_F(InputChecks, MissingSourceTimesSayWhyTheyAreNeeded) {
  perambulators.sources.erase(1);
  perambulators.sources.erase(2);
  write();
  EXPECT_EQ(report(), "");
  needs.quarks[0].lines = {{Side::sink, Side::sink}};
  EXPECT_THAT(report(), says("lacks the source times 1, 2", "has the source times 0, 3",
                             "from the sink to itself"));
  needs.quarks[0].lines = {{Side::source, Side::sink}};
  needs.quarks[0].g5_hermitian = false;
  EXPECT_THAT(report(), says("lacks the source times 1, 2", "backward lines are read"));
  needs.quarks[0].lines = {{Side::source, Side::source}};
  needs.sources = {2};
  EXPECT_THAT(report(), says("light.h5:/perambulator", "t0_2", "time.sources"));
}

TEST_F(InputChecks, TheHermiticityCheckNeedsTheSourceEvenIfNoLineDoes) {
  perambulators.sources.erase(0);
  write();
  needs.quarks[0].lines = {{Side::sink, Side::sink}};
  needs.sources = {0};
  needs.separations = {1};
  EXPECT_THAT(report(), HasSubstr("t0_0"));
  needs.quarks[0].g5_hermitian = false;
  EXPECT_EQ(report(), "");
}

TEST_F(InputChecks, OnlyTheNeededRowsMustExist) {
  keep_rows(3);
  EXPECT_EQ(report(), "");
  needs.separations = {-1};
  EXPECT_THAT(report(), says("t0_0", "only 3 rows", "row 3 is needed", "likewise in 1 more"));
  needs.separations = {1};
  needs.quarks[0].g5_hermitian = false;
  needs.quarks[0].lines.push_back({Side::source, Side::sink});
  EXPECT_THAT(report(), says("only 3 rows", "row 3 is needed"));
}

TEST_F(InputChecks, TimesMustFitTheLattice) {
  needs.sources = {0, 4, -1};
  needs.separations = {-4, -3, 3, 4, 5, 6, 7, 8};
  EXPECT_THAT(report(), says("deck:20", "source times: 4, -1", "deck:21", "long: -4, 4 to 8\n"));
  EXPECT_THAT(report(), Not(HasSubstr("lacks")));
}

TEST_F(InputChecks, AnOpenBoundaryMayBeTouchedButNotCrossed) {
  Editor(light).set_attribute("time_boundary", "open");
  needs.sources = {1, 2};
  needs.separations = {-1, 0, 1};
  EXPECT_EQ(report(), "");
  needs.separations = {-2, 0, 2};
  EXPECT_THAT(report(), says("deck:21", "open time boundary: -2, 2", "from -1 to 1"));
}

TEST_F(InputChecks, QuarksMustShareNtAndBoundary) {
  add_strange_quark({6, n, physics::Boundary::periodic});
  EXPECT_THAT(report(), says("strange.h5: error: nt is 6, but it is 4 in",
                             "time_boundary is periodic, but it is antiperiodic"));
}

TEST_F(InputChecks, ElementalsMustHaveTheSameNt) {
  Editor(phi).store("/meson/D3/p_0_0_0", elemental(derivative), {3, n, n});
  EXPECT_THAT(report(), says("/meson/D3/p_0_0_0", "3 time slices", "nt = 4"));
}

TEST_F(InputChecks, VectorCountsMustBeEqualOrCoverTheRequest) {
  add_strange_quark({nt, 6, physics::Boundary::antiperiodic});
  Editor(phi).store("/baryon/D3/p_0_0_0", elemental(other_baryon), {nt, 5, 5, 5});
  EXPECT_THAT(report(), says("strange.h5:/perambulator/t0_0: error: there are 6 vectors",
                             "there are 5 vectors", "has 19", "add vectors: 5"));
  needs.vectors = 6;
  EXPECT_THAT(report(), says("/baryon/D3/p_0_0_0", "only 5 vectors", "deck:5", "5 or fewer"));
  needs.vectors = 5;
  EXPECT_EQ(report(), "");
}

TEST_F(InputChecks, DataThatWereNeverWrittenAreRefusedIfNeeded) {
  Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n},
                      {.chunk = {1, 2, 4, 10, n}, .rows_written = 3});
  EXPECT_EQ(report(), "");
  needs.separations = {3};
  EXPECT_THAT(report(), says("t0_0", "rows were never written: 3"));

  Editor(light).store("/perambulator/t0_3", {}, {nt, 4, 4, n, n}, {.rows_written = 0});
  Editor(phi).store("/meson/D3/p_0_0_0", elemental(derivative), {nt, n, n},
                    {.chunk = {2, n, n}, .rows_written = 2});
  EXPECT_THAT(report(), says("t0_3: error: these rows were never written: 0, 3",
                             "p_0_0_0: error: these time slices were never written: 2, 3"));
}

TEST_F(InputChecks, ARowWithOneChunkMissingIsRefused) {
  Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n},
                      {.chunk = {1, 4, 4, n, 10}});
  {
    // Shrinking drops the last chunk of each row, and growing does not bring it back.
    Editor const editor(light);
    auto const dataset = hdf5::open_dataset(editor.file(), "/perambulator/t0_0");
    hdf5::check(H5Dset_extent(dataset.id(), std::array<hsize_t, 5>{nt, 4, 4, n, 10}.data()));
    hdf5::check(H5Dset_extent(dataset.id(), std::array<hsize_t, 5>{nt, 4, 4, n, n}.data()));
  }
  EXPECT_THAT(report(), says("t0_0", "never written: 0, 1, 2"));
}

TEST_F(InputChecks, WritersRefuseWrongSizesAndExistingFiles) {
  EXPECT_THROW(formats::write_elementals(phi, elementals), InputError);
  perambulators.sources[0].pop_back();
  EXPECT_THROW(formats::write_perambulators(light, perambulators, true), std::invalid_argument);
  EXPECT_EQ(report(), "");
}
}  // namespace
}  // namespace quarkloom::inputs::test::input_checks_tests
