// Outputs and checkpoints from before there were one-point functions.
#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "ensemble/fixture.hpp"
#include "results/checkpoint.hpp"
#include "results/ensemble.hpp"
#include "support/program.hpp"

namespace quarkloom::ensemble::test::version_one_tests {
namespace {

/// tests/campaign/formats.cpp pins the checksum of that version.
void make_version_one(fs::path const& path) {
  auto output = results::read_output(path);
  output.format_version = 1;
  auto const file = open_for_changes(path);
  for (auto const* name : {"/one_point", "/operators/baryonic", "/operators/time_reversal",
                           "/operators/thermal", "/operators/vacuum"}) {
    H5Ldelete(file.id(), name, H5P_DEFAULT);
  }
  for (auto const* name : {"format_version", "checksum"}) H5Adelete(file.id(), name);
  hdf5::write_attribute(file, "format_version", 1);
  hdf5::write_fixed_attribute(
      file, "checksum",
      results::checksum_of(output, results::ensemble_of(output).members[0].correlators));
}

/// Files of version 2, whose identities are also those of version 1.
struct ReleasedFolder : TemporaryFolder {
  ReleasedFolder() { fs::copy("tests/campaign/released", path(), fs::copy_options::recursive); }
};

TEST(VersionOne, OutputsStayFinished) {
  ReleasedFolder const folder;
  make_version_one(folder / "out/c_1.h5");
  EXPECT_THAT(run_program({"run", folder / "deck.yaml", "--configs", "1"}).out,
              HasSubstr("finished already: 1"));
}

TEST(VersionOne, OutputsHaveTheirTraitsDerived) {
  Campaign const campaign({"pip(0,0,0) * pip(0,0,0)", "pip(0,0,0) * meson(dbar, g4*g5, u)(0,0,0)"});
  auto const before = load_correlator({campaign.files});
  for (auto const& file : campaign.files) make_version_one(file);
  auto const output = results::read_output(campaign.files[0]);
  EXPECT_EQ(output.format_version, 1);
  EXPECT_THROW(results::write_output(campaign.files[0], output, true), std::invalid_argument);
  auto const data = load_correlator({campaign.files});
  EXPECT_EQ(data.values, before.values);
  EXPECT_THAT(data.time.sink_signs, ElementsAre(1, -1));
  EXPECT_EQ(data.time.thermal, analysis::Thermal::time_dependent);
}

TEST(VersionOne, AVacuumTermThatIsUnknownIsRefusedEvenAfterCollecting) {
  Campaign const campaign({scalar, "meson(ubar, g5, u)(0,0,0)", "pi0(0,0,0)"});
  make_version_one(campaign.files[1]);
  auto const ensemble = campaign.project.path("all.h5");
  auto const& files = campaign.files;
  EXPECT_THAT(run_program({"collect", files[0], files[1], files[2], "--output", ensemble}).out,
              HasSubstr("NaN in configurations 10."));
  for (auto const& named : {files, {ensemble}}) {
    EXPECT_THAT(refusal_of({named}), HasSubstr("give it: configurations 10"));
    EXPECT_EQ(load_correlator({.files = named, .exclude = {{10, 10}}}).sink_one_points.size(), 6);
    EXPECT_EQ(refusal_of({.files = named, .subtract_vacuum = false}), "");
    // Time reversal makes the term of a pseudoscalar vanish.
    EXPECT_TRUE(load_correlator({named, "", {"O1", "O2"}}).sink_one_points.empty());
  }
}

TEST(VersionOne, CheckpointsAreComputedAgainOnlyIfTheyLackOnePoints) {
  for (bool const has_one_points : {true, false}) {
    ReleasedFolder const folder;
    auto const path = folder / (has_one_points ? "out/c_1.h5" : "point_out.h5");
    auto const deck = folder / (has_one_points ? "deck.yaml" : "point.yaml");
    auto const before = results::read_output(path);
    fs::remove(path);
    std::vector<std::uint8_t> value(16 * before.correlators.size());
    value[7] = 0x40;  // 2 + 0i
    std::string body;
    nlohmann::json::to_cbor({{"format", "quarkloom-checkpoint"},
                             {"format_version", 1},
                             {"identity", provenance::stored(before.identity)},
                             {"pairs", {{0, 1, nlohmann::json::binary(value)}}}},
                            body);
    fs::create_directory(results::checkpoint_folder(path));
    write_text(results::checkpoint_folder(path) / "a.part", (Digest() << body).hex() + body);
    ASSERT_EQ(run_program({"run", deck, "--configs", "1"}).status, 0);
    auto const after = results::read_output(path);
    auto expected = before.correlators[0].per_source;
    if (!has_one_points) expected[1] = 2;
    EXPECT_LT(relative_error(after.correlators[0].per_source, expected), rounding);
    EXPECT_LT(relative_error(after.operators.back().at_sink, before.operators.back().at_sink),
              rounding);
  }
}
}  // namespace
}  // namespace quarkloom::ensemble::test::version_one_tests
