#include "commands/inspect/inspect.hpp"

#include <sstream>

#include "core/text.hpp"
#include "results/output.hpp"
#include "support/binary_files.hpp"
#include "support/input_files.hpp"
#include "support/site_sums.hpp"

namespace quarkloom::commands::test::inspect_tests {
using namespace support;

namespace {
using Inspect = InputFiles;
using testing::HasSubstr;
using testing::Not;

std::string inspected(std::filesystem::path const& path, bool values = false) {
  std::ostringstream out;
  inspect(path, out, values);
  return out.str();
}

TEST_F(Inspect, GroupsSourceTimesThatAreAlike) {
  EXPECT_THAT(inspected(light), says("perambulators", "antiperiodic", "dirac-pauli",
                                     "0 to 3: 4 rows, 19 vectors, double precision\n"));
  Editor(light).store("/perambulator/t0_1", {}, {2, 4, 4, n, n},
                      {.part = H5T_NATIVE_FLOAT, .rows_written = 0});
  EXPECT_THAT(inspected(light),
              says("0, 2, 3: 4 rows", "1: 2 rows, 19 vectors, single precision, never written"));
}

TEST_F(Inspect, ListsElementalsWithTheirMomenta) {
  EXPECT_THAT(inspected(phi),
              says("meson local", "baryon D3", "nt 4, 19 vectors", "(0,0,0), (0,0,-1), (0,0,1)"));
}

TEST_F(Inspect, ShowsTheIdentityOfTheEigenvectors) {
  perambulators.eigenvectors_id = elementals.eigenvectors_id = "ab12";
  write();
  EXPECT_THAT(inspected(light), HasSubstr("eigenvectors id ab12"));
  EXPECT_THAT(inspected(phi), HasSubstr("eigenvectors id ab12"));
  Editor(light).remove("/perambulator");
  Editor(light).store("/eigenvectors", Values(3), {1, 1, 1, 1, 1, 3});
  EXPECT_THAT(inspected(light), HasSubstr("eigenvectors id ab12"));
}

TEST_F(Inspect, KnowsEigenvectorsAndRefusesOtherFiles) {
  Editor(light).remove("/perambulator");
  EXPECT_THAT(refusal([&] { inspected(light); }), says("light.h5", "none of /perambulator"));
  EXPECT_THAT(refusal([&] { inspected(folder / "absent.h5"); }), HasSubstr("No such file"));
  Editor(light).store("/eigenvectors", Values(720), {2, 5, 4, 3, 2, 3});
  EXPECT_THAT(inspected(light), says("eigenvectors", "x, y, z 2, 3, 4", "5, double precision"));
  Editor(light).store("/eigenvectors", Values(720), {2, 360});
  EXPECT_THAT(refusal([&] { inspected(light); }), HasSubstr("the shape is [2, 360]"));
}

TEST(InspectGaugeField, ShowsItsLattice) {
  support::TemporaryFolder const folder;
  support::write_text(folder / "links", support::ildg_file(support::random_links({4, 2, 6}, 2, 1)));
  EXPECT_THAT(inspected(folder / "links"), testing::ContainsRegex("gauge field\n.*4 x 2 x 6"));
}

TEST_F(Inspect, PrintsMeansOnRequest) {
  results::Output const output{
      .geometry = {4, 3, physics::Boundary::periodic},
      .source_times = {0, 2},
      .separations = {-1},
      .correlators = {{"I1", {"rho", "pipi"}, {"rho"}, {1, {2, -1}, 3, {4, 0}}}}};
  results::write_output(folder / "c.h5", output, false);
  EXPECT_THAT(inspected(folder / "c.h5"), HasSubstr("I1, 2 x 1: sink rho, pipi; source rho"));
  EXPECT_THAT(inspected(folder / "c.h5"), Not(HasSubstr("e+00")));
  EXPECT_THAT(
      inspected(folder / "c.h5", true),
      testing::ContainsRegex("sink rho.*-1 +2.0+e.00 .*sink pipi.*-1 +3.0+e.00 +-5.0+e-01"));
}

TEST_F(Inspect, EscapesControlCharacters) {
  std::string const name = "a\x1b[2J\a\x9b";
  results::Output const output{.program_version = name,
                               .inputs = {name},
                               .geometry = {4, 3, physics::Boundary::periodic},
                               .source_times = {0},
                               .separations = {0},
                               .correlators = {{name, {name}, {name}, {1}}}};
  results::write_output(folder / "c.h5", output, false);
  elementals.elementals[{2, name, {0, 0, 0}}] = elemental(derivative);
  write();
  for (auto const& text : {inspected(folder / "c.h5", true), inspected(phi)}) {
    EXPECT_THAT(text, HasSubstr(R"(a\x1b[2J\x07\x9b)"));
    EXPECT_EQ(text.find_first_of("\x1b\a\x9b"), std::string::npos);
  }
}

TEST(Text, MergesLongLists) {
  EXPECT_EQ(list_integers({}), "none");
  EXPECT_EQ(list_integers({0, 1, 2, 3, 7, 16, 24, 32, 40, 41}), "0 to 3, 7, 16 to 40 by 8, 41");
  EXPECT_EQ(list_words({"a", "b", "c", "d"}, 2), "a, b and 2 more");
}
}  // namespace
}  // namespace quarkloom::commands::test::inspect_tests
