// What a data set does not record: its separations, its period, its signs and its hadrons.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "ensemble/sources.hpp"

namespace quarkloom::ensemble {
namespace {
constexpr int largest_time = 1'000'000;

void set_separations(AnalysisInput const& input, results::Samples const& samples,
                     analysis::Data& data) {
  auto& times = data.separations;
  times.resize(samples.length);
  std::iota(times.begin(), times.end(), 0);
  auto const& header = samples.separations;
  if (!header.empty() && header != times) {
    if (std::ranges::min(header) < -largest_time || std::ranges::max(header) > largest_time) {
      throw InputError(Problem{samples.place, "the header's separations are beyond any lattice",
                               "give each sample a row, and each separation a column"});
    }
    times = header;
    data.notes.push_back(
        fmt::format("The header names the separations {}.", list_integers(header)));
  }
  int const first = input.first_time.value_or(times.front());
  if (first < -largest_time || first > largest_time) {
    throw InputError(Problem{"--first-time", fmt::format("{} is beyond any lattice", first),
                             "give the separation of each sample's first value"});
  }
  int const shift = first - times.front();
  for (auto& time : times) time += shift;
}

void set_backward(std::vector<std::string> const& words, analysis::Data& data) {
  auto& time = data.time;
  if (words.empty()) return;
  if (words.size() == 1 && words[0] == "other") {
    time.backward = analysis::Backward::baryon;
    return;
  }
  auto const operators = std::max(data.sinks.size(), data.sources.size());
  std::vector<int> signs;
  for (auto const& word : words) signs.push_back(word == "even" ? 1 : word == "odd" ? -1 : 0);
  if (std::ranges::count(signs, 0) > 0 || (signs.size() != 1 && signs.size() != operators)) {
    throw InputError(Problem{
        "--backward",
        fmt::format("\"{}\" does not fit {}", list_words(words), printable(data.name)),
        fmt::format(
            "give even, odd or other; or even or odd for each operator, of which there are {}",
            operators)});
  }
  time.sink_signs.assign(data.sinks.size(), signs.size() == 1 ? signs[0] : 1);
  time.source_signs.assign(data.sources.size(), 1);
  if (signs.size() == 1) return;
  if (data.sinks.size() == operators) time.sink_signs = signs;
  if (data.sources.size() == operators) time.source_signs = signs;
}
}  // namespace

void set_times(AnalysisInput const& input, results::Samples const& samples, analysis::Data& data) {
  set_separations(input, samples, data);
  int const hadrons = input.hadrons.value_or(1);
  if (hadrons < 1) {
    throw InputError(
        Problem{"--hadrons", fmt::format("{} is out of range", hadrons), "give 1 or more"});
  }
  data.time.may_be_thermal = !input.hadrons;
  if (!input.period) {
    if (hadrons == 1 && input.backward.empty()) return;
    throw InputError(Problem{hadrons > 1 ? "--hadrons" : "--backward",
                             "what goes round the lattice depends on its time extent",
                             "give that as --period. With open boundaries nothing goes round: pass "
                             "only --hadrons 1"});
  }
  auto const [first, last] = std::ranges::minmax(data.separations);
  if (*input.period < std::max({1, last, -first})) {
    throw InputError(Problem{"--period",
                             fmt::format("the separations {} to {} do not fit a period of {}",
                                         first, last, *input.period),
                             "give the lattice's time extent, and check --first-time"});
  }
  data.time.period = input.period;
  data.time.backward = analysis::Backward::meson;
  data.time.hadrons = hadrons;
  if (hadrons > 1) data.time.thermal = analysis::Thermal::time_dependent;
  set_backward(input.backward, data);
}
}  // namespace quarkloom::ensemble
