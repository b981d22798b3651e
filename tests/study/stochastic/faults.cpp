// Noises that would bias a result, or cannot give one, are refused. Finished work is kept.
#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "study/stochastic/project.hpp"
#include "support/input_files.hpp"
#include "support/program.hpp"

namespace quarkloom::study::test::stochastic_faults_tests {
namespace {
using namespace support;

class NoiseFaults : public testing::Test {
 protected:
  NoiseFaults() { project.write(data); }

  [[nodiscard]] std::string complaint(std::string const& more = "") const {
    return refusal([&] { return project.run(keys + more); });
  }

  [[nodiscard]] campaign::Report resume() const {
    std::ostringstream ignored;
    return commands::run(project.exact.deck().path, {}, *comm::make_single_job(),
                         *kernels::make_host_device({2}), {ignored, ignored});
  }

  NoisyProject project{matrix_deck({"rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1)"}), {.vectors = 4}};
  formats::SolutionData data = project.solved(dilution_of("full", "full", "interlace 2"), 5);
  std::string keys = "solutions: noises.h5, noises: [0, 1, 2, 3]";
};

TEST_F(NoiseFaults, InTheDeck) {
  EXPECT_EQ(complaint(), "");
  for (auto const& [more, words] : std::vector<std::array<std::string, 2>>{
           {", lines: {sink: {noises: [3, 4]}}", "share only some noises"},
           {", lines: {sink: {noises: [5]}}", "/noise/r_5"},
           {", lines: {sinks: {noises: [4]}}", "sinks"},
           {", lines: {sink: {noises: {first: 4, last: 1004}}}", "more than 1000 noises"},
           {", dilution: {time: full, spin: full, vector: full}", "but the deck states"},
           {", dilution: {time: half, spin: full, vector: full}", "interlace K or block K"},
           {", lines: {backward: {dilution: {time: none, spin: full, vector: full}}}",
            "but the deck states"},
           {", dilution: {time: full, spin: full, vector: interlace 2}, lines: {backward: "
            "{dilution: {time: none, spin: full, vector: full}}}",
            "state different dilutions"},
           {", conjugates: [d]", "its own conjugate"},
           {", g5_hermitian: false, conjugates: [s]", "no flavor of this quark"},
           {", shape: [4, 4]", "take no \"shape\""},
           {", format: hadrons", "quarkloom or slaph"},
           {", perambulators: light_1.h5", "perambulators"}})
    EXPECT_THAT(complaint(more), says(words));
  keys = "solutions: noises.h5, noises: [0, 1, 2]";
  EXPECT_THAT(complaint(), says("light needs 4 noises"));
}

TEST_F(NoiseFaults, InTheFiles) {
  auto const with = [&](auto const& change) {
    auto changed = data;
    change(changed);
    project.write(changed);
    return complaint();
  };
  std::array const used{1, 0, 1};
  EXPECT_THAT(with([](auto& own) { own.noises[2] = own.noises[0]; }), says("r_2", "equals", "r_0"));
  EXPECT_THAT(with([](auto& own) { own.noises[1][20] *= 1.01; }),
              says("r_1", "time slice 1 has the modulus 1.01"));
  EXPECT_THAT(with([&](auto& own) { own.solutions.erase(used); }), says("/solution/r_1/b_0/t_1"));
  EXPECT_THAT(with([&](auto& own) { own.solutions[used][3] = NAN; }), says("t_1", "NaN"));
  EXPECT_THAT(with([&](auto& own) { std::ranges::fill(own.solutions[used], 0); }),
              says("t_1", "is blank"));
  EXPECT_THAT(with([&](auto& own) { std::fill_n(own.solutions[used].rbegin(), 9, 0); }),
              says("t_1", "ends in blanks"));
  // A solution has 4 x 4 x 4 x 2 values.
  auto const blank = [&](auto const& is_lost) {
    return with([&](auto& own) {
      for (int k = 0; k < 128; ++k) own.solutions[used][k] *= is_lost(k) ? 0 : 1;
    });
  };
  EXPECT_THAT(blank([](int k) { return k / 2 % 4 == 3; }), says("t_1", "at sink vector 3"));
  EXPECT_THAT(blank([](int k) { return k < 96; }), says("t_1", "at sink spin 0"));
  EXPECT_THAT(blank([](int k) { return k == 45; }), says("t_1", "blank in 1 of its 128"));
  for (auto const other : {std::array{2, 0, 1}, {1, 0, 2}}) {
    EXPECT_THAT(with([&](auto& own) { own.solutions[used] = own.solutions[other]; }),
                says("r_1/b_0/t_1", "this solution equals"));
  }
  for (auto const& [scheme, words] :
       {std::pair{"block 3", "does not fit"}, {"interlace 4", "shape"}, {"some", "some"}}) {
    project.write(data);
    Editor(project.exact.path("noises.h5")).set_attribute("vector_dilution", scheme);
    EXPECT_THAT(complaint(), says(words));
  }
}

TEST_F(NoiseFaults, OfAPoolWithAFileForEachNoise) {
  for (int noise = 0; noise < 4; ++noise) project.write(data, fmt::format("n{:02}.h5", noise));
  auto const expected = project.run(keys);
  keys = "solutions: \"n{noise:02d}.h5\", noises: [0, 1, 2, 3]";
  EXPECT_EQ(project.run(keys), expected);
  project.write(project.solved({}, 4), "n03.h5");
  EXPECT_THAT(complaint(), says("n03.h5", "vector: full", "make the noises of a pool alike"));
}

TEST(Noises, ThatAreEqualWhereARunUsesThemAreRefused) {
  NoisyProject const project(matrix_deck({"pip(0,0,0)"}, "{sources: [1], separations: [1]}"),
                             {.vectors = 17});
  auto const dilution = dilution_of("full", "full", "interlace 2");
  auto const complaint = [&](int time) {
    auto noises = project.solved(dilution, 2).noises;
    for (int k = time * 4 * 17; k < (time + 1) * 4 * 17; ++k) noises[1][k] = -noises[0][k];
    project.write(sample::diluted(project.lines(), dilution, noises));
    return refusal([&] { return project.run("solutions: noises.h5, noises: [0, 1]"); });
  };
  EXPECT_EQ(complaint(0), "");
  EXPECT_THAT(complaint(1), says("r_1", "equals", "r_0", "time slice 1"));
}

TEST(Noises, ThatTheirSolutionsWereNotSolvedForAreRefused) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", folder / "s", "--free", "--extent", "4", "--nt", "4",
                         "--vectors", "21", "--noises", "2"})
                .status,
            0);
  auto const complaint = [&](std::string const& more) {
    write_text(folder / "s/noisy.yaml", R"x(configs: [1]
quarks: {light: {flavors: [u, d], solutions: light_noises_1.h5, noises: [0, 1]}}
elementals: elementals_1.h5
channels: {pion: {hadrons: pi}}
time: {sources: [0], separations: [1]}
output: noisy.h5
)x" + more);
    return refusal([&] { return run_deck(folder / "s/noisy.yaml", {}, nullptr); });
  };
  EXPECT_EQ(complaint(""), "");
  Editor(folder / "s/light_noises_1.h5")
      .store("/noise/r_1", sample::z4_noise({4, 21}, 7), {4, 4, 21});
  EXPECT_THAT(complaint(""), says("/solution/r_1/b_0/t_0", "another noise than", "/noise/r_1"));
  EXPECT_EQ(complaint("vouch_for: [conventions]"), "");
}

TEST_F(NoiseFaults, OfOneKindOfLineThatMovedToOtherSolutions) {
  (void)project.run(keys);
  project.write(data, "copy.h5");
  project.write(project.solved(data.dilution, 4, 1), "other.h5");
  for (auto const kind : physics::line_kinds) {
    project.use(keys + fmt::format(", lines: {{{}: {{solutions: other.h5}}}}", kind));
    EXPECT_THAT(refusal([&] { return resume(); }), says(std::string(kind) + " lines", "other.h5"));
  }
  project.use(replaced(keys, "noises.h5", "copy.h5"));
  EXPECT_EQ(resume().finished_before, 1);
}

TEST_F(NoiseFaults, OfAConfigurationWithAnotherDilutionThanAFinishedOne) {
  project.write(data, "n1.h5");
  project.write(project.solved(dilution_of("full", "full", "block 2"), 4, 1), "n2.h5");
  std::filesystem::copy(project.exact.path("elementals_1.h5"),
                        project.exact.path("elementals_2.h5"));
  keys = "solutions: \"n{cfg}.h5\", noises: [0, 1, 2, 3]";
  (void)project.run(keys);
  project.text = replaced(project.text, "configs: [1]", "configs: [1, 2]");
  project.use(keys);
  EXPECT_THAT(run_program({"run", project.exact.deck().path}).err,
              says("configuration 2", "vector: block 2", "others have", "vector: interlace 2"));
  EXPECT_FALSE(std::filesystem::exists(project.exact.deck().output.at(2)));
}

TEST_F(NoiseFaults, WithACurrent) {
  project.text = replaced(project.text, "correlators:", R"x(currents: {V: "current(ubar, g4, u)"}
inserted: [{quarks: [light, light], perambulators: ll.h5}]
correlators:
  three: {operators: [O0], currents: ["V(0,0,0)"]})x");
  project.text = replaced(project.text, "time: {", "time: {insertions: between, ");
  EXPECT_THAT(complaint(), says("stochastic", "three"));
}

TEST_F(NoiseFaults, SpareACampaignThatGrows) {
  auto const whole = project.text;
  auto const expected = project.run(keys);
  std::filesystem::remove(project.exact.deck().output.at(1));
  project.text = replaced(whole, "sources: [0, 1]", "sources: [1]");
  project.use(keys);
  EXPECT_EQ(resume().time_pairs, 2);
  project.text = whole;
  project.use(keys);
  EXPECT_EQ(resume().time_pairs, 2);
  EXPECT_LT(relative_error(read_correlators(project.exact.deck().output.at(1)), expected),
            rounding);
  EXPECT_EQ(resume().finished_before, 1);

  project.use(replaced(keys, "3]", "3, 4]"));
  EXPECT_THAT(refusal([&] { return resume(); }), says("noises"));
  project.use(keys);
  data.solutions[{1, 0, 1}][0] *= 2;
  project.write(data);
  EXPECT_THAT(refusal([&] { return resume(); }), says("solution"));
}

TEST_F(NoiseFaults, AreForeseenByPlanAndInspect) {
  project.use(keys);
  EXPECT_THAT(run_program({"plan", project.exact.deck().path}).out,
              says("needs 4 noises, and has 4", "the projector of each sink time"));
  EXPECT_THAT(run_program({"inspect", project.exact.path("noises.h5")}).out, says("interlace 2"));
  project.use(keys + ", dilution: {time: full, spin: full, vector: interlace 8}");
  EXPECT_THAT(run_program({"plan", project.exact.deck().path, "--nt", "8", "--vectors", "4"}).err,
              says("interlace 8 does not fit the extent 4"));
}
}  // namespace
}  // namespace quarkloom::study::test::stochastic_faults_tests
