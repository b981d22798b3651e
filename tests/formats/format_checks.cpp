// What the readers of other programs' files refuse.
#include <limits>

#include "formats/foreign_project.hpp"
#include "hdf5/metadata.hpp"
#include "hdf5/single_chunk.hpp"

namespace quarkloom::formats::test::format_checks_tests {
using namespace support;

namespace {
namespace fs = std::filesystem;
using support::replaced;
using testing::HasSubstr;

class FormatChecks : public Formats {
 protected:
  /// The complaint about Hadrons' files after `change`, which is then undone.
  std::string after(auto const& change) const {
    change();
    std::string text = complaint(hadrons);
    write_hadrons(folder, project.data());
    return text;
  }
  std::string with(fs::path const& path, char const* group, char const* name,
                   std::string const& text) const {
    return after([&] { set_grid_text(path, group, name, text); });
  }
  std::string with(fs::path const& path, char const* group, char const* name, int value) const {
    return after([&] { set_grid_integer(path, group, name, value); });
  }
  [[nodiscard]] std::string with_shape(std::vector<std::size_t> const& shape) const {
    return after([&] { Editor(tau).store("/Perambulator", {}, shape, {.rows_written = 0}); });
  }

  fs::path const tau = folder / "light.1/iDT_1.1.h5";
  fs::path const field = folder / "rho-rho.1/Identity_p1_0_-2.h5";
};

TEST_F(FormatChecks, VariantsOfHadronsPerambulatorsAreRefusedByName) {
  EXPECT_THAT(with(tau, "/MetaData/noiseHashes", "noiseHashes_0", "ab12"),
              says("iDT_1.1.h5", "stochastic noise"));
  EXPECT_THAT(with(tau, "/MetaData", "Version", "0.2"), HasSubstr("Version is '0.2'"));
  EXPECT_THAT(with(tau, "/MetaData", "Version", 1), HasSubstr("Version is missing or has another"));
  EXPECT_THAT(with(tau, "/MetaData", "timeDilutionIndex", 2),
              HasSubstr("stands for source time 1"));
  EXPECT_THAT(with(tau, "/MetaData", "timeDilutionIndex", 5), HasSubstr("not a time slice"));
  EXPECT_THAT(with(tau, "/IndexNames", "IndexNames_2", "LI"),
              HasSubstr("indices are nT, nVec, LI"));
  set_grid_text(tau, "/IndexNames", "IndexNames_5", "nT_inv");
  EXPECT_THAT(with(tau, "/IndexNames", "_Grid_vector_size", 6), says("sixth index", "nT_inv"));
  EXPECT_THAT(with_shape({5, 6, 6, 2, 4, 4}), HasSubstr("nNoise = 2"));
  EXPECT_THAT(with_shape({5, 6, 3, 1, 4, 4}), HasSubstr("nDL = 3 of 6"));
  EXPECT_THAT(with_shape({5, 6, 6, 1, 1, 4}), HasSubstr("nDS = 1 of 4"));
  EXPECT_THAT(with_shape({5, 6, 6}), HasSubstr("the shape is [5, 6, 6]"));
  EXPECT_THAT(with_shape({4, 6, 6, 1, 4, 4}), HasSubstr("nT is 4, but it is 5"));
  EXPECT_THAT(with_shape({5, 6, 6, 1, 4, 4}), HasSubstr("never written"));
  EXPECT_THAT(after([&] { Editor(tau).remove("/MetaData"); }), HasSubstr("group is missing"));
  EXPECT_THAT(after([&] { Editor(tau).remove("/Perambulator"); }),
              HasSubstr("no dataset /Perambulator"));
  EXPECT_THAT(after([&] { fs::remove(tau); }), says("iDT_{t0}.1.h5", "source times 0, 2, 3, 4"));
}

TEST_F(FormatChecks, VariantsOfHadronsMesonFieldsAreRefusedByName) {
  char const* const metadata = "/DistilMesonField/Metadata";
  EXPECT_THAT(with(field, metadata, "MesonFieldType", "rho-phi"), HasSubstr("'rho-phi'"));
  EXPECT_THAT(with(field, metadata, "RelativeSide", "left"), HasSubstr("RelativeSide is 'left'"));
  EXPECT_THAT(with(field, metadata, "NoiseHashRight", "ab12"), HasSubstr("stochastic noise"));
  EXPECT_THAT(with(field, metadata, "Operator", "GammaX"), HasSubstr("those of GammaX_p1_0_-2"));
  EXPECT_THAT(with(field, metadata, "Nvec", 12), HasSubstr("full dilution"));
  EXPECT_THAT(with(field, metadata, "Nvec", 0), HasSubstr("Nvec is 0"));
  EXPECT_THAT(with(field, metadata, "Nt", 6), HasSubstr("there are 6 time slices"));
  EXPECT_THAT(with(field, metadata, "Momentum", 1), HasSubstr("Momentum is missing or"));
  EXPECT_THAT(after([&] { fs::rename(field, folder / "rho-rho.1/Identity_p0_0_0.h5"); }),
              says("those of Identity_p1_0_-2", "lacks the momenta (-1,0,2)", "as -p"));
  EXPECT_THAT(after([&] { Editor(field).remove("/DistilMesonField/2"); }),
              HasSubstr("never written: 2"));
  EXPECT_THAT(
      after([&] { Editor(field).store("/DistilMesonField/2/2-2", Values(576, 1), {24, 24}); }),
      HasSubstr("precision differs"));
  EXPECT_THAT(complaint(hadrons, true), HasSubstr("there is no elemental Dy"));
  EXPECT_THAT(complaint({hadrons.quark, replaced(hadrons.elementals, ", baryons: phi.h5", "")}),
              HasSubstr("has no baryon elementals"));

  fs::remove_all(folder / "rho-rho.1");
  EXPECT_THAT(complaint(hadrons), HasSubstr("cannot open the folder"));
  fs::create_directory(folder / "rho-rho.1");
  support::write_text(folder / "rho-rho.1/Identity_p0_0_0_n0_1.h5", "");
  EXPECT_THAT(complaint(hadrons), says("stochastic noise", "Identity_p0_0_0_n0_1.h5"));
}

TEST_F(FormatChecks, MomentumMayBeADatasetButMustBeWhole) {
  auto const with_momentum = [&](std::array<double, 3> const& p) {
    return after([&] {
      Editor const editor(field);
      hdf5::check(H5Adelete_by_name(editor.file().id(), "/DistilMesonField/Metadata", "Momentum",
                                    H5P_DEFAULT));
      hdf5::write_dataset(editor.file(), "/DistilMesonField/Metadata/Momentum",
                          hdf5::Handle(H5Tcopy(H5T_NATIVE_DOUBLE)), {3}, p.data());
    });
  };
  EXPECT_EQ(with_momentum({1, 0, -2}), "");
  EXPECT_THAT(with_momentum({1, 0.5, -2}), HasSubstr("not in whole units"));
}

TEST_F(FormatChecks, ASingleChunkIsReadInPlaceAndItsChecksumCounts) {
  // Longer than the pieces that it is summed in.
  write_hadrons(folder, support::random_inputs(project.deck(), {.nt = 5, .vectors = 16}, 2));
  {
    auto const chunk = hdf5::SingleChunk::find(
        hdf5::ComplexDataset::open(hdf5::open_file(tau), tau, "/Perambulator"), tau);
    ASSERT_TRUE(chunk.has_value());
    EXPECT_EQ(refusal([&] { chunk->verify(); }), "");
  }
  write_hadrons(folder, project.data());
  std::string bytes = support::read_text(tau);
  bytes[bytes.size() - 1000] ^= 1;
  support::write_text(tau, bytes);
  EXPECT_THAT(complaint(hadrons), says("iDT_1.1.h5", "Fletcher-32"));
}

TEST_F(FormatChecks, EasyDistillationFilesMustFitTheDeck) {
  auto const with_elementals = [&](char const* from, char const* to) {
    return complaint({easy.quark, replaced(easy.elementals, from, to)});
  };
  EXPECT_THAT(with_elementals("derivatives: 2", "derivatives: 1"), says("13 entries", "gives 4"));
  EXPECT_THAT(with_elementals("[0,0,1], ", ""), HasSubstr("4 momenta, but the deck lists 3"));
  EXPECT_THAT(with_elementals("[1,0,-2]", "[1,1,1]"),
              says("[1, 0, -2] in", "lacks the momenta (-1,0,2)"));
  EXPECT_THAT(with_elementals("1.meson", "1.peram"), HasSubstr("[derivatives, momenta, nt"));
  EXPECT_THAT(complaint({replaced(easy.quark, "1.peram", "1.t000.peram"), easy.elementals}),
              HasSubstr("if the path holds {t0}"));
  support::write_npy(folder / "1.t001.peram", {2, 4, 4, 6, 6}, Values(1152));
  EXPECT_THAT(complaint(easy_per_source), says("1.t001.peram", "the shape is [2, 4, 4, 6, 6]"));
}

TEST_F(FormatChecks, AForgottenFormatIsNamed) {
  EXPECT_THAT(complaint({"perambulators: light.1/iDT_1.1.h5", "1.meson"}),
              says("format: hadrons", "format: easydistillation"));
}

TEST_F(FormatChecks, ValuesAreCheckedAsInOurOwnFiles) {
  auto const expect_refusal = [&](auto const& change, char const* words) {
    auto data = project.data();
    change(data.quarks["light"][0][3], data.elementals[{2, "local", {0, 0, 0}}][1]);
    write_hadrons(folder, data);
    write_easy_distillation(folder, data, momenta);
    EXPECT_THAT(complaint(hadrons), HasSubstr(words));
    EXPECT_THAT(complaint(easy), HasSubstr(words));
  };
  expect_refusal([](Values& line, Values&) { line[7] = std::numeric_limits<double>::quiet_NaN(); },
                 "row 2 holds a NaN");
  expect_refusal([](Values& line, Values&) { line = Values(line.size()); }, "row 2 is all zeros");
  expect_refusal(
      [](Values& line, Values&) {
        for (std::size_t b = 1; b <= 16; ++b) line[b * line.size() / 16 - 1] = 0;
      },
      "row 2 has zeros");
  expect_refusal([](Values&, Values& slice) { slice.back() = 0; }, "gives vector 5 no norm");
  expect_refusal([](Values&, Values& slice) { slice[1] += 0.01; }, "slice 1 misses Phi(-p)");
  expect_refusal([](Values&, Values& slice) { slice = Values(slice.size()); },
                 "slice 1 is all zeros");
}
}  // namespace
}  // namespace quarkloom::formats::test::format_checks_tests
