// What a point-to-all run refuses, and how it goes on with a campaign.
#include <gmock/gmock.h>

#include <limits>

#include "point/site_program.hpp"
#include "results/output.hpp"
#include "support/point_project.hpp"
#include "support/program.hpp"
#include "support/propagator_writer.hpp"

namespace quarkloom::support::faults_tests {
namespace {
using testing::HasSubstr;

class PointFaults : public testing::Test {
 protected:
  PointData data{{2, 3, 2, 4}, {1, 2, 0, 3}};
  std::string deck = point_deck({"kp(0,1,0)"});

  void add_keys(std::string const& keys) {
    for (std::string const quark : {"props/light", "props/strange"})
      deck = replaced(deck, quark, (quark + ", ").append(keys));
  }
  static void expect_refusal(PointProject const& project, std::string const& words) {
    EXPECT_THAT([&] { (void)project.run(); }, testing::ThrowsMessage<InputError>(HasSubstr(words)));
    EXPECT_FALSE(std::filesystem::exists(project.path("out/correlators_1.h5")));
  }
  void expect_refusal(std::string const& words) const { expect_refusal({deck, data}, words); }
  void expect_refused_record(std::string const& from, std::string const& to,
                             std::string const& words) const {
    PointData changed = data;
    changed.record = replaced(data.record, from, to);
    expect_refusal({deck, changed}, words);
  }
};

TEST_F(PointFaults, LinesWithinOneSide) {
  deck = point_deck({"meson0(0,0,0)"});
  deck = replaced(deck, "hadrons:", "hadrons:\n  meson0: meson(ubar, g5, u)");
  expect_refusal("<O0 O0^dagger> has a line of \"light\" from the ");
}

TEST_F(PointFaults, LinesWithinOneSideThatCancelAreFine) {
  EXPECT_LT(relative_error(PointProject(point_deck({"pi0(0,1,0)"}), data).run().correlators,
                           PointProject(point_deck({"pip(0,1,0)"}), data).run().correlators),
            rounding);
}

TEST_F(PointFaults, BackwardLinesWithoutHermiticity) {
  add_keys("g5_hermitian: false");
  expect_refusal("\"strange\" needs a backward line");
  deck = replaced(deck, "O0: kp", "O0: sigma");
  EXPECT_NO_THROW((void)PointProject(deck, data).run());
}

TEST_F(PointFaults, ElementalsThatAreNotLocal) {
  deck = point_deck({"rho_D(0,0,0)"});
  expect_refusal("no elemental \"D3\"");
}

TEST_F(PointFaults, KeysStandInForTheRecordAndMustNotContradictIt) {
  auto const expected = PointProject(deck, data).run().correlators;
  std::string const record = std::exchange(data.record, "");
  expect_refusal("add the key source");
  expect_refusal("add the key time_boundary");
  add_keys("source: [1, 2, 0, 3], time_boundary: antiperiodic");
  EXPECT_EQ(PointProject(deck, data).run().correlators, expected);
  data.record = record;
  expect_refused_record("1 2 0 3", "0 0 0 0", "gives the source [0, 0, 0, 0], but");
  expect_refused_record("1 1 1 -1", "1 1 1 1", "gives the time_boundary periodic, but");
}

TEST_F(PointFaults, TheSeaQuarksBoundaryIsNotThePropagators) {
  auto const expected = PointProject(deck, data).run().correlators;
  data.record = "<Config_info><boundary>1 1 1 1</boundary></Config_info>" + data.record;
  EXPECT_EQ(PointProject(deck, data).run().correlators, expected);
  expect_refused_record("<boundary>1 1 1 -1</boundary>", "", "add the key time_boundary");
  expect_refused_record("1 1 1 -1", "-1 1 1 -1", "boundary \"-1 1 1 -1\"");
}

TEST_F(PointFaults, TheKeyMustKeepTheTimeOfAWallSource) {
  auto const expected = PointProject(deck, data).run().correlators;
  data.record = "<t_source>3</t_source><boundary>1 1 1 -1</boundary>";
  add_keys("source: [1, 2, 0, 3]");
  EXPECT_EQ(PointProject(deck, data).run().correlators, expected);
  expect_refused_record(">3<", ">1<", "gives the source time 1, but");
}

TEST_F(PointFaults, RecordsOfOtherThings) {
  expect_refused_record("1 2 0 3", "1203", "t_srce \"1203\"");
  expect_refused_record("1 2 0 3", "2 2 0 3", "outside the lattice");
  expect_refused_record("<t_srce>", "<t_srce>0 0 0 0</t_srce><t_srce>", "not give one source");
  expect_refused_record("1 1 1 -1", "1 -1 1 -1", "boundary \"1 -1 1 -1\"");
  expect_refused_record("1 1 1 -1", "1 1 1 0", "cross the open time boundary");
  expect_refused_record("<j_decay>", "<FermBC>TWISTED_FERMBC</FermBC><j_decay>",
                        "periodic in space");
  expect_refused_record("FULL", "UPPER", "all four source spins");
  expect_refused_record("<j_decay>3", "<j_decay>2", "fourth direction");
  expect_refused_record("<j_decay>", "<SeqSource></SeqSource><j_decay>", "sequential");
}

TEST_F(PointFaults, DatasetsThatAreMissingOrAmbiguous) {
  std::string const sound = deck;
  deck = replaced(sound, "props/light", "props/up");
  expect_refusal("one of /props/light, /props/strange");
  deck = replaced(sound, "props/light", "props");
  expect_refusal("not a whole propagator");
  deck = replaced(sound, ", dataset: props/light", "");
  expect_refusal("holds 2 propagators");
}

TEST_F(PointFaults, QuarksThatDoNotBelongTogether) {
  deck = replaced(deck, "\"prop_{cfg}.h5\", dataset: props/strange", "other.h5");
  auto const with_other = [&](std::array<int, 4> extents, std::string const& record,
                              std::string const& words) {
    PointProject const project(deck, data);
    support::write_propagator(project.path("other.h5"), {"s", extents, record, false,
                                                         [](int) { return std::span<Complex>(); }});
    expect_refusal(project, words);
  };
  with_other({2, 3, 4, 4}, data.record, "the lattice is [2, 3, 4, 4], but");
  with_other({2, 3, 2, 2000}, data.record, "extents from 1 to 1024");
  with_other(data.extents, support::chroma_record({}, -1), "the source is [0, 0, 0, 0], but");
  with_other(data.extents, support::chroma_record(data.source, 1),
             "the time_boundary is periodic, but");
  with_other(data.extents, data.record, "never written");
}

TEST_F(PointFaults, BadValues) {
  data.strange[1][200] = std::numeric_limits<double>::quiet_NaN();
  expect_refusal("props/strange: error: time slice 1");
  std::fill_n(data.strange[1].begin(), 2 * 144, 0);
  expect_refusal("time slice 1 drops to zero at z = 0");
  std::fill_n(data.strange[1].begin() + 2 * 144, 144, 1e-9);
  EXPECT_NO_THROW((void)PointProject(deck, data).run());
  data.strange[1].assign(data.strange[1].size(), 0);
  expect_refusal("time slice 1 is all zeros");
}

TEST_F(PointFaults, SitesThatWereWrittenInPart) {
  Values const whole = data.strange[1];
  for (bool const single : {false, true}) {
    data.single_precision = single;
    auto const with_blanks = [&](auto const& is_blank, Complex value, std::string const& words) {
      for (std::size_t k = 0; k < whole.size(); ++k)
        data.strange[1][k] = is_blank(k) ? value : whole[k];
      expect_refusal(words);
    };
    with_blanks([&](auto k) { return k + 2 >= whole.size(); }, 0,
                "(1, 2, 1) of time slice 1 has zeros");
    with_blanks([](auto k) { return k / 9 % 4 == 3; }, 0, "source spin 3, which the deck uses");
    with_blanks([](auto k) { return k / 9 % 4 == 3 && k % 3 == 2; }, 0,
                "source spin 3 and colour 2");
    with_blanks([](auto k) { return k > 500; }, -999, "the fill value (-999, 0)");
    with_blanks([](auto) { return true; }, 1, "the fill value (1, 0)");
  }
  deck += "vouch_for: [zeros]\n";
  EXPECT_NO_THROW((void)PointProject(deck, data).run());
}

TEST_F(PointFaults, SpinsThatTheDeckDoesNotUseMayBeZero) {
  deck = replaced(point_deck({"left(0,1,0)"}),
                  "hadrons:", "hadrons:\n  left: meson(dbar, g4 * (1 + g5), u)");
  auto const chiral = PointProject(deck, data).run().correlators;
  for (auto& slice : data.light) {
    for (std::size_t k = 0; k < slice.size(); ++k) {
      if (k / 36 % 4 < 2 && k / 9 % 4 < 2) slice[k] = 0;
    }
  }
  EXPECT_LT(relative_error(PointProject(deck, data).run().correlators, chiral), rounding);
  deck = replaced(deck, "g4 * (1 + g5)", "g5");
  expect_refusal("which the deck uses");
}

TEST_F(PointFaults, TooManyPropagators) {
  EXPECT_THROW(point::SiteProgramBuilder(kernels::most_site_quarks + 1), wick::LimitError);
}

TEST_F(PointFaults, ACampaignHasASourceForEachConfigurationAndOneLattice) {
  PointProject const project(replaced(deck, "[1]", "[1, 2, 3]"), data);
  project.write({data.extents, {0, 0, 1, 2}}, 2);
  project.write({{2, 2, 2, 4}, {}}, 3);
  std::vector<std::string> const run{"run", project.path("deck.yaml")};
  auto const first = run_program(run);
  EXPECT_EQ(first.status, 2);
  EXPECT_THAT(first.err, HasSubstr("configuration 3 has the box 2 x 2 x 2"));
  EXPECT_EQ(results::read_output(project.path("out/correlators_2.h5")).source_times,
            std::vector{2});

  project.write(data, 3);
  std::filesystem::remove(project.path("prop_1.h5"));
  EXPECT_THAT(run_program(run).out, HasSubstr("finished already: 2"));
  project.write({data.extents, data.source, 2}, 3);
  EXPECT_THAT(run_program(run).err, HasSubstr("the propagator of flavor s"));
}

TEST_F(PointFaults, InspectAndDrawingsKnowPropagators) {
  PointProject const project(deck, data);
  EXPECT_THAT(
      run_program({"inspect", project.path("prop_1.h5")}).out,
      HasSubstr("/props/light: 2 x 3 x 2 x 4, double precision, source at (1, 2, 0, 3), anti"));
  (void)project.plan({.graph_dot = project.path("graph.dot")});
  EXPECT_THAT(read_text(project.path("graph.dot")), HasSubstr("sink hadron"));
}
}  // namespace
}  // namespace quarkloom::support::faults_tests
