// What released files rely on. If one of these fails, finished campaigns would no longer resume.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "campaign/input_record.hpp"
#include "core/digest.hpp"
#include "results/checkpoint.hpp"
#include "study/deck_identity.hpp"
#include "support/project.hpp"

namespace quarkloom::campaign::test::formats_tests {
namespace {
using namespace support;
using nlohmann::json;

/// Values that are exact in binary, and the same on every machine.
Data counted(Data data) {
  int count = 0;
  auto const fill = [&](std::vector<Values>& rows) {
    for (auto& row : rows) {
      for (auto& value : row) value = ++count % 251;
    }
  };
  for (auto& rows : data.quarks.at("light")) fill(rows);
  for (auto& [name, rows] : data.elementals) fill(rows);
  return data;
}

TEST(Formats, IdentitiesAndFingerprintsStayAsTheyAre) {
  Project const project(matrix_deck({"delta(0,0,0)", "proton(0,0,1) * pi0(0,0,-1) * pip(0,0,0)"},
                                    "{sources: [0, 1], separations: [1, 2]}"),
                        {.basis = physics::GammaBasis::dirac_pauli});
  project.replace_inputs(counted(project.data()), 1);
  study::Study const study(project.deck().path, {});
  auto identity = study::with_config(
      study::with_geometry(study::with_listed_sources(study::identify_deck(study), {0, 1}), {4, 3}),
      1);
  auto const hash = [&](provenance::ArrayName const& name) {
    return campaign::ArrayLocation::find(study.deck(), 1, name).value().open().hash(1, {});
  };
  EXPECT_EQ((Digest() << json(provenance::stored(identity)).dump()).hex(),
            "570df229a416a7a51328b13543dc4aa4");
  EXPECT_EQ(hash({.flavors = {"u"}}), 16782297296742029805U);
  EXPECT_EQ(hash({.kind = provenance::ArrayName::Kind::elemental, .elemental = {3, "local"}}),
            4701105778959077040U);
}

TEST(Formats, ChecksumsOfOutputsStayAsTheyAre) {
  results::Output const output{"0.1.0",
                               "deck",
                               7,
                               {"in.h5"},
                               {4, 3},
                               {0},
                               {1},
                               {{"O", "h(0,0,0)", {"h(0,0,0)"}, true}},
                               {{"c", {"O"}, {"O"}, {{1, 2}}}},
                               provenance::identity_from({{"name", "value"}}),
                               1};
  EXPECT_EQ(results::checksum_of(output, {{{1, 2}}}), "cd42c27162df7567f15278624f60e0c1");
}

TEST(Formats, CheckpointsOfVersionOneOpenAndNewerOnesAreRefused) {
  TemporaryFolder const folder;
  auto const write = [&](int version) {
    std::vector<std::uint8_t> value(16);
    value[7] = 0x40;  // 2 + 0i
    std::string body;
    json::to_cbor({{"format", "quarkloom-checkpoint"},
                   {"format_version", version},
                   {"identity", {{"name", "value"}}},
                   {"pairs", {{3, 5, json::binary(value)}}}},
                  body);
    write_text(folder / "a.part", (Digest() << body).hex() + body);
    return folder / "a.part";
  };
  auto const checkpoint = results::read_checkpoint(write(1));
  ASSERT_TRUE(checkpoint);
  EXPECT_EQ(checkpoint->identity, provenance::identity_from({{"name", "value"}}));
  EXPECT_EQ(checkpoint->values, (results::PairValues{{{3, 5}, {2}}}));
  EXPECT_THAT([&] { (void)results::read_checkpoint(write(4)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("newer")));
}
}  // namespace
}  // namespace quarkloom::campaign::test::formats_tests
