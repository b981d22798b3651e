#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <unordered_map>

#include "analysis/checks.hpp"
#include "core/text.hpp"
#include "ensemble/sources.hpp"
#include "results/data_set.hpp"
#include "results/ensemble.hpp"

namespace quarkloom::ensemble {
namespace {
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr std::string_view sink_mark = "{sink}";
constexpr std::string_view source_mark = "{source}";

/// As in gvar, each file's samples follow those of the one before.
results::DataSet read(std::vector<fs::path> const& files, results::DataSetOptions const& options) {
  results::DataSet set;
  std::set<fs::path> seen;
  for (auto const& path : files) {
    auto const kind = results::kind_of(path);
    if (!seen.insert(fs::canonical(path)).second)
      throw InputError(Problem{path.string(), "the file is named twice", "name it once"});
    if (kind == results::ResultKind::text) {
      results::read_text_data_set(path, options, set);
    } else if (kind == results::ResultKind::other_hdf5) {
      results::read_hdf5_data_set(path, options, set);
    } else {
      throw InputError(
          Problem{files.front().string(),
                  fmt::format("this is not a file of quarkloom, but {} is", path.string()),
                  "name the files of one ensemble only"});
    }
  }
  return set;
}

bool has(std::string_view pattern, std::string_view mark) {
  return pattern.find(mark) != std::string_view::npos;
}

/// Whether a key starts and ends as a name or a pattern does.
bool may_mean(std::string_view pattern, std::string const& key) {
  std::size_t const start =
      std::min({pattern.find(sink_mark), pattern.find(source_mark), pattern.find("{T}")});
  if (start == std::string_view::npos) return pattern.empty() || key == pattern;
  return key.starts_with(pattern.substr(0, start)) &&
         key.ends_with(pattern.substr(pattern.rfind('}') + 1));
}

/// The operators whose diagonal elements are among the keys.
Names diagonal_operators(std::string const& pattern, Names const& keys) {
  std::size_t const fixed = filled(pattern, "", "").size();
  std::size_t const marks = filled(pattern, "x", "x").size() - fixed;
  std::size_t const start = std::min(pattern.find(sink_mark), pattern.find(source_mark));
  Names operators;
  for (auto const& key : keys) {
    if (key.size() <= fixed) continue;
    auto const name = key.substr(start, (key.size() - fixed) / marks);
    if (filled(pattern, name, name) == key) operators.push_back(name);
  }
  return operators;
}

/// The name and operators.
analysis::Data labels(AnalysisInput const& input, Names const& keys) {
  auto const& pattern = input.correlator;
  if (!has(pattern, sink_mark) && !has(pattern, source_mark)) {
    auto const key = choose_correlator(input, keys);
    if (input.operators.empty()) return {.name = key, .sinks = {key}, .sources = {key}};
    throw InputError(Problem{"--operators", "the correlator's name has no place for an operator",
                             "write it as in --correlator 'pion.{sink}{source}'"});
  }
  auto const operators =
      input.operators.empty() ? diagonal_operators(pattern, keys) : input.operators;
  if (operators.empty()) {
    throw InputError(Problem{"--correlator",
                             fmt::format("no key is a diagonal element of {}", printable(pattern)),
                             "make it fit these keys: " + list_words(keys, 40)});
  }
  return {.name = pattern,
          .sinks = has(pattern, sink_mark) ? operators : Names{"sink"},
          .sources = has(pattern, source_mark) ? operators : Names{"source"}};
}

/// In row-major order.
Names element_keys(AnalysisInput const& input, analysis::Data const& data, Names const& keys) {
  Names elements;
  Names missing;
  for (auto const& sink : data.sinks) {
    for (auto const& source : data.sources) {
      auto const& key = elements.emplace_back(filled(data.name, sink, source));
      if (!std::ranges::binary_search(keys, key)) missing.push_back(key);
    }
  }
  if (!missing.empty()) {
    throw InputError(Problem{
        input.files.front().string(),
        "these elements of the matrix are missing: " + list_words(missing),
        "choose --operators whose elements all exist. The keys are " + list_words(keys, 40)});
  }
  if (std::set(elements.begin(), elements.end()).size() < elements.size()) {
    throw InputError(Problem{"--operators", "two elements of the matrix would have the same key",
                             "leave out an operator whose name repeats another's"});
  }
  return elements;
}

void require_same_shape(results::Samples const& own, std::string const& key,
                        results::Samples const& first, std::string const& first_key) {
  if (own.count() == first.count() && own.length == first.length) {
    if (own.separations == first.separations) return;
    throw InputError(Problem{own.place,
                             "its header gives other separations than that of " + first.place,
                             "give the tables of one correlator the same header"});
  }
  throw InputError(Problem{
      own.place,
      fmt::format("{} has {} samples of {} values, but {} has {} of {}", printable(key),
                  own.count(), own.length, printable(first_key), first.count(), first.length),
      "give every element of the matrix the same configurations and separations"});
}

std::span<Complex const> sample_of(results::Samples const& samples, int number) {
  return std::span(samples.values).subspan((number - 1) * samples.length, samples.length);
}

/// A copy would count as a measurement of its own, and make the errors too small.
void refuse_copies(results::Samples const& samples, std::string const& key,
                   std::vector<int> const& numbers) {
  // A symmetry may make an element of a matrix vanish.
  if (std::ranges::count(samples.values, Complex()) == std::ssize(samples.values)) return;
  std::unordered_map<std::string_view, int> firsts;
  std::vector<int> copies;
  int original = 0;
  for (int const number : numbers) {
    auto const sample = sample_of(samples, number);
    auto const [first, is_new] = firsts.try_emplace(
        {reinterpret_cast<char const*>(sample.data()), sample.size_bytes()}, number);
    if (is_new) continue;
    if (copies.empty()) original = first->second;
    copies.push_back(number);
  }
  if (copies.empty()) return;
  bool const is_run = copies.size() > 1 && copies.back() - copies.front() + 1 == std::ssize(copies);
  throw InputError(
      Problem{samples.place,
              fmt::format("sample {} of {} equals sample {}, so they are not two measurements",
                          copies.front(), printable(key), original),
              "give each configuration once: delete the copies, or pass --exclude " +
                  (is_run ? fmt::format("{}:{}", copies.front(), copies.back())
                          : fmt::format("{}", fmt::join(copies, ",")))});
}
}  // namespace

std::string filled(std::string_view pattern, std::string const& sink, std::string const& source) {
  std::string key;
  while (!pattern.empty()) {
    if (pattern.starts_with(sink_mark)) {
      key += sink;
      pattern.remove_prefix(sink_mark.size());
    } else if (pattern.starts_with(source_mark)) {
      key += source;
      pattern.remove_prefix(source_mark.size());
    } else {
      key += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return key;
}

results::DataSet read_data_sets(AnalysisInput const& input, Names const& correlators) {
  if (input.label_columns.value_or(0) < 0) {
    throw InputError(Problem{"--label-columns",
                             fmt::format("{} is out of range", *input.label_columns),
                             "give 0 or more"});
  }
  results::DataSetOptions options{.label_columns = input.label_columns};
  if (!correlators.empty()) {
    options.names = [&](std::string const& key) {
      return std::ranges::any_of(correlators,
                                 [&](auto const& each) { return may_mean(each, key); });
    };
  }
  auto set = read(input.files, options);
  auto const place = input.files.front().string();
  if (set.empty()) {
    throw InputError(Problem{place, "the file holds no samples",
                             "name outputs of `run`, an ensemble, a gvar data set, or a table "
                             "with a sample in each row"});
  }
  if (set.size() >= analysis::fewest_samples &&
      std::ranges::all_of(set, [](auto const& each) { return each.second.count() == 1; })) {
    throw InputError(Problem{place, fmt::format("each of the {} keys has one sample", set.size()),
                             "if the first column only labels the rows, pass --label-columns 1"});
  }
  return set;
}

analysis::Data load_from(results::DataSet const& set, Names const& names,
                         AnalysisInput const& input) {
  auto data = labels(input, names);
  auto const elements = element_keys(input, data, names);
  auto const& first = set.at(elements.front());
  for (auto const& key : elements) {
    auto const& samples = set.at(key);
    if (samples.fault) throw InputError(*samples.fault);
    require_same_shape(samples, key, first, elements.front());
  }
  data.notes = first.notes;
  set_times(input, first, data);
  std::vector<int> numbers(first.count());
  std::iota(numbers.begin(), numbers.end(), 1);
  data.configs = kept_configs(input, {numbers.begin(), numbers.end()});
  set_weights(input, {}, data);
  numbers.resize(data.configs.size());
  std::ranges::transform(data.configs, numbers.begin(), &Config::number);
  for (auto const& key : elements) refuse_copies(set.at(key), key, numbers);
  for (int const number : numbers) {
    for (auto const& key : elements) {
      auto const sample = sample_of(set.at(key), number);
      data.values.insert(data.values.end(), sample.begin(), sample.end());
    }
  }
  return data;
}
}  // namespace quarkloom::ensemble
