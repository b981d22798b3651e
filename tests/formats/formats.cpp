// One data set gives the same pion, moving rho and nucleon in every format.
#include <fstream>

#include "commands/inspect/inspect.hpp"
#include "formats/foreign_project.hpp"
#include "results/output.hpp"
#include "study/config_inputs.hpp"
#include "study/study_inputs.hpp"

namespace quarkloom::formats::test::formats_tests {
using namespace support;

namespace {
using support::clearly_different;
using support::replaced;
using support::rounding;
using testing::HasSubstr;

constexpr double single_rounding = 1e-5;  // floats are good to 6e-8, and diagrams cancel a little

TEST_F(Formats, HadronsGivesTheSameCorrelators) {
  EXPECT_LT(error({hadrons.quark, own.elementals}), rounding);
  EXPECT_LT(error(hadrons), single_rounding);
  EXPECT_LT(error(hadrons, false, "vectors: 4"), single_rounding);
  std::string const backward = ", g5_hermitian: false";
  EXPECT_LT(error({hadrons.quark + backward, own.elementals}), rounding);
  for (HadronsStyle const& style :
       {HadronsStyle{.part = H5T_NATIVE_FLOAT, .spin_operator = "Gamma5"},
        HadronsStyle{.part = H5T_IEEE_F64BE}, HadronsStyle{.compressed = true}}) {
    write_hadrons(folder, project.data(), style);
    EXPECT_LT(error(hadrons, false, "vectors: 5"), single_rounding);
  }
}

TEST_F(Formats, EasyDistillationGivesTheSameCorrelators) {
  EXPECT_LT(error(easy, true), rounding);
  EXPECT_LT(error(easy_per_source, true, "vectors: 4"), rounding);
  EXPECT_LT(error({hadrons.quark, easy.elementals}, true), rounding);

  write_easy_distillation(folder, project.data(), momenta, {">c8", 2});
  EXPECT_LT(error(easy, true, "vectors: 4"), single_rounding);

  write_easy_distillation(folder, project.data(), momenta, {.version = 0});
  auto const elementals = replaced(easy.elementals, "path", "shape: [13, 4, 5, 6, 6], path");
  EXPECT_LT(error({easy.quark + ", shape: [5, 5, 4, 4, 6, 6]", elementals}, true), rounding);
  EXPECT_LT(error({easy_per_source.quark + ", shape: [5, 4, 4, 6, 6]", elementals}), rounding);
  EXPECT_THAT(complaint(easy), says("1.peram", "1.meson", "add its shape at"));
}

TEST_F(Formats, AWrongConventionWouldBeNoticed) {
  for (Slip const slip : {Slip::momentum_sign, Slip::index_order}) {
    write_hadrons(folder, project.data(), {.slip = slip});
    write_easy_distillation(folder, project.data(), momenta, {}, slip);
    EXPECT_GT(error(hadrons), clearly_different);
    EXPECT_GT(error(easy), clearly_different);
  }
  write_hadrons(folder, project.data(), {.slip = Slip::sink_time});
  write_easy_distillation(folder, project.data(), momenta, {}, Slip::sink_time);
  EXPECT_THAT(complaint(hadrons), HasSubstr("misses g5-hermiticity"));
  EXPECT_THAT(complaint(easy), says("misses g5-hermiticity", "rolled"));
}

TEST_F(Formats, TheDecksBoundaryAndMomentaCountAndBelongToTheIdentity) {
  Keys const periodic{replaced(easy.quark, "antiperiodic", "periodic"), easy.elementals};
  Keys const swapped{easy.quark, replaced(replaced(easy.elementals, "[-1,0,2]", "[+1,0,-2]"),
                                          "[1,0,-2]", "[-1,0,2]")};
  EXPECT_GT(error(periodic), clearly_different);
  EXPECT_GT(error(swapped), clearly_different);

  launch(deck(easy), {.overwrite = true});
  EXPECT_THAT(launch(deck(easy_per_source), {}).written, testing::IsEmpty());
  // Without the files, only the deck can tell.
  std::filesystem::remove(folder / "1.t004.peram");
  std::filesystem::remove(folder / "1.meson");
  EXPECT_THAT(launch(deck(easy_per_source), {}).written, testing::IsEmpty());
  EXPECT_THAT(refusal([&] { launch(deck(periodic), {}); }), HasSubstr("time_boundary of flavor"));
  EXPECT_THAT(refusal([&] { launch(deck(swapped), {}); }), HasSubstr("momenta of the elementals"));
}

TEST_F(Formats, EveryFileThatIsReadIsRecordedFingerprintedAndWatched) {
  auto const text =
      replaced(deck(hadrons), "[3, 1], separations: [-1, 0, 2]", "[3], separations: [2]");
  launch(text, {});
  std::vector<std::string> names;
  for (auto const& path : results::read_output(folder / "out.h5").inputs)
    names.push_back(path.filename());
  EXPECT_THAT(
      names, testing::UnorderedElementsAre("iDT_0.1.h5", "iDT_3.1.h5", "Identity_p0_0_0.h5",
                                           "Identity_p1_0_-2.h5", "Identity_p-1_0_2.h5", "phi.h5"));
  {
    study::Study const study(folder / "other.yaml", {});
    study::StudyInputs const inputs(study, 1, study::written_times(study.deck()),
                                    {{5, 6, physics::Boundary::antiperiodic}});
    auto const* const opened = &inputs.first();
    opened->require_unchanged();
    std::ofstream(folder / "light.1/iDT_0.1.h5", std::ios::app) << 'x';
    EXPECT_THAT(refusal([&] { opened->require_unchanged(); }), says("iDT_0.1.h5", "written to"));
  }
  for (auto const* input : {"light.1/iDT_4.1.h5", "rho-rho.1/Identity_p0_0_0.h5", "phi.h5"}) {
    study::Options options;
    options.report = folder / input;
    EXPECT_THAT(refusal([&] { launch(text, options); }), HasSubstr("one of its inputs"));
  }
  auto data = project.data();
  data.quarks["light"][0][0].back() += 1;
  write_hadrons(folder, data);
  EXPECT_THAT(refusal([&] { launch(text, {}); }), HasSubstr("the perambulators of flavor d and u"));
}

TEST_F(Formats, InspectKnowsEach) {
  auto const inspected = [&](char const* name) {
    std::ostringstream out;
    commands::inspect(folder / name, out, false);
    return out.str();
  };
  EXPECT_THAT(inspected("light.1/iDT_3.1.h5"),
              says("of Hadrons", "source time     3", "6, double precision\n"));
  EXPECT_THAT(inspected("rho-rho.1/Identity_p1_0_-2.h5"),
              says("Identity", "(-1,0,2) in a deck", "6, single precision\n"));
  EXPECT_THAT(inspected("1.peram"),
              says("[5, 5, 4, 4, 6, 6]", "all source times: nt 5, 6 vectors"));
  EXPECT_THAT(inspected("1.t002.peram"), HasSubstr("one source time: nt 5"));
  EXPECT_THAT(inspected("1.meson"), HasSubstr("13 derivative entries, 4 momenta, nt 5"));
}
}  // namespace
}  // namespace quarkloom::formats::test::formats_tests
