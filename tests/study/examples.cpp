// The studies in input/ do what their comments say.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "results/output.hpp"
#include "study/study.hpp"
#include "support/data.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::examples_tests {
namespace {
using namespace support;
namespace fs = std::filesystem;

/// The first command in a file's comments that runs `verb`, from that word on.
std::vector<std::string> command_in(fs::path const& file, std::string const& verb) {
  std::string const text = read_text(file);
  auto const start = text.find("quarkloom " + verb);
  std::istringstream line(text.substr(start, text.find('\n', start) - start));
  std::vector<std::string> words;
  for (std::string word; line >> word;) words.push_back(word);
  words.erase(words.begin());
  return words;
}

std::string with_few_times(std::string deck) {
  auto const start = deck.find("\ntime:");
  return deck.replace(start, deck.find("\noutput:") - start,
                      "\ntime: {sources: [0, 2, 4, 6], separations: [1]}");
}

/// One configuration's elements need not be positive, but at separation 1 the noise is small.
void expect_positive_diagonal(results::CorrelatorRecord const& correlator,
                              results::Output const& output) {
  std::size_t const size = correlator.sinks.size();
  for (std::size_t k = 0; k < size; ++k) {
    double sum = 0;
    for (std::size_t source = 0; source < output.source_times.size(); ++source) {
      sum += correlator.per_source.at((source * size + k) * size + k).real();
    }
    // Far above the rounding noise that a vanishing operator would leave.
    EXPECT_GT(sum, 1e-9 * largest_magnitude(correlator.per_source)) << correlator.sinks[k];
  }
}

struct Study : testing::TestWithParam<std::string> {
  fs::path folder = fs::path("input") / GetParam();
};

TEST_P(Study, RunsOnTheSampleThatItNames) {
  TemporaryFolder const sample;
  auto command = command_in(folder / "deck.yaml", "sample");
  command.at(1) = sample.path();
  command.insert(command.end(), {"--configs", "1", "--extent", "4", "--nt", "8", "--vectors", "8",
                                 "--threads", "1"});
  auto const made = run_program(command);
  ASSERT_EQ(made.status, 0) << made.err;

  auto const copy = sample / GetParam();
  fs::copy(folder, copy);
  write_text(copy / "deck.yaml", with_few_times(read_text(folder / "deck.yaml")));
  for (char const* verb : {"plan", "run"}) {
    auto const outcome =
        run_program({verb, copy / "deck.yaml", "--configs", "1", "--threads", "1"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("warning")));
  }

  auto const output = results::read_output(copy / "out/correlators_1.h5");
  EXPECT_GE(output.correlators.size(), 4U);
  for (auto const& correlator : output.correlators) {
    EXPECT_TRUE(std::isfinite(largest_magnitude(correlator.per_source))) << correlator.name;
    expect_positive_diagonal(correlator, output);
  }
}

// Whatever the mass, p^2 = 2, 1, 0 has less energy than 1, 1, 1.
TEST(ThreePions, SkipNoLevelInTheMovingFrame) {
  study::Study const study("input/three-pions/deck.yaml", {});
  auto const& deck = study.deck();
  std::vector<std::multiset<int>> levels;
  for (int const index :
       std::ranges::find(deck.correlators, "I3_P001_A2", &deck::Correlator::name)->sinks) {
    auto& squares = levels.emplace_back();
    for (auto const& vertex : deck.operators[index].value.terms.front().vertices)
      squares.insert(physics::squared(vertex.elemental.momentum));
  }
  EXPECT_EQ(levels, (std::vector<std::multiset<int>>{{1, 0, 0}, {1, 1, 1}, {1, 1, 1}, {2, 1, 0}}));
}

INSTANTIATE_TEST_SUITE_P(Input, Study,
                         testing::Values("rho", "three-pions", "nucleon-pion", "deuteron",
                                         "d-dstar", "charmonium", "nucleon", "rho-stochastic"),
                         [](auto const& study) {
                           std::string name = study.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });
}  // namespace
}  // namespace quarkloom::examples_tests
