#include "ensemble/gather.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/text.hpp"
#include "ensemble/equal_samples.hpp"
#include "ensemble/input_comparison.hpp"
#include "files/atomic_file.hpp"
#include "files/faults.hpp"
#include "results/checkpoint.hpp"
#include "study/operator_traits.hpp"

namespace quarkloom::ensemble {
namespace {
namespace fs = std::filesystem;

/// A campaign has few decks, and the run accepted each. Only their paths can be at fault from here.
deck::Deck parse_recorded(std::string const& text) {
  Problems ignored;
  return deck::parse(text, "deck.yaml", ignored);
}

void require_not_superseded(fs::path const& path) {
  std::error_code ignored;
  for (auto const& name : {path, fs::canonical(path, ignored)}) {
    auto const mark = results::replacement_mark(name);
    if (!files::name_is_taken(mark)) continue;
    throw InputError(Problem{
        path.string(), "`run --overwrite` was to replace this old result, but has not done so yet",
        fmt::format("run the deck again, without --overwrite, to finish that; or remove {} to "
                    "keep the old result",
                    mark.parent_path().string())});
  }
}

class Gatherer {
 public:
  explicit Gatherer(Leniency leniency) : leniency_(leniency) {}

  void add(fs::path const& path) {
    auto const output = read_if_output(path);
    results::Ensemble part = output ? results::ensemble_of(*output) : results::read_ensemble(path);
    part.identity = common_part(output ? output->identity : part.identity);
    auto members = std::exchange(part.members, {});
    if (whole_.members.empty()) {
      whole_ = part;
      first_ = path;
    }
    require_same_ensemble(part, path);
    if (!whole_.members.empty()) require_alike(members.front(), path);
    if (!leniency_.same_ensemble)
      inputs_.add(path, recorded(part.deck_text), output ? &*output : nullptr);
    if (output) repeated_.add(path, *output);
    for (auto& member : members) {
      auto const [at, is_new] = origins_.try_emplace(member.config, path);
      if (!is_new) {
        throw InputError(Problem{path.string(),
                                 fmt::format("configuration {} is also in {}",
                                             name_of(member.config), at->second.string()),
                                 "name each configuration once, and the files of one ensemble "
                                 "only; for replicas, give the deck streams"});
      }
      // The result then does not depend on the order of the files.
      if (at == origins_.begin()) whole_.deck_text = part.deck_text;
      reorder_operators(part, member);
      whole_.members.push_back(std::move(member));
    }
  }

  results::Ensemble take() {
    Problems problems;
    inputs_.find_stale(whole_, origins_, problems);
    find_equal_samples(whole_, origins_, problems);
    problems.throw_if_any();
    std::ranges::sort(whole_.members, {}, &results::Member::config);
    return std::move(whole_);
  }

 private:
  deck::Deck const& recorded(std::string const& text) {
    auto const known = decks_.find(text);
    return (known != decks_.end() ? known : decks_.emplace(text, parse_recorded(text)).first)
        ->second;
  }

  /// Nothing if the file is an ensemble.
  std::optional<results::Output> read_if_output(fs::path const& path) {
    auto const kind = results::kind_of(path);
    if (kind == results::ResultKind::ensemble) return {};
    if (kind != results::ResultKind::output) {
      throw InputError(Problem{path.string(),
                               "this is neither an output of `run` nor an ensemble of `collect`",
                               "leave it out: other data cannot be joined with those"});
    }
    require_not_superseded(path);
    auto output = results::read_output(path);
    if (output.format_version == 1) derive_traits(output, path);
    return output;
  }

  void derive_traits(results::Output& output, fs::path const& path) {
    auto const& deck = recorded(output.deck_text);
    auto const traits = study::traits_of(deck, study::vacuum_operators(deck));
    for (auto& op : output.operators) {
      auto const at = std::ranges::find(deck.operators, op.name, &deck::NamedOperator::name);
      if (!traits.contains(static_cast<int>(at - deck.operators.begin()))) {
        throw InputError(Problem{path.string(),
                                 "the deck that it records does not define " + printable(op.name),
                                 "run this configuration again with --overwrite"});
      }
      op.traits = traits.at(static_cast<int>(at - deck.operators.begin()));
    }
  }

  void require_same_ensemble(results::Ensemble const& part, fs::path const& path) const {
    auto names = difference(whole_.identity, part.identity);
    if (!names) names = difference(part.identity, whole_.identity);
    if (!names && (part.geometry != whole_.geometry || part.separations != whole_.separations ||
                   part.correlators != whole_.correlators)) {
      names = "its labels";
    }
    if (names) {
      throw InputError(
          Problem{path.string(),
                  fmt::format("this belongs to another deck or ensemble than {}: it differs in {}",
                              first_.string(), printable(*names)),
                  "name the files of one deck and one ensemble only; if the deck was extended, run "
                  "it to the end"});
    }
  }

  void require_alike(results::Member const& member, fs::path const& path) const {
    auto const& first = whole_.members.front();
    if (member.config.stream.empty() != first.config.stream.empty()) {
      throw InputError(Problem{
          path.string(), fmt::format("of this and {}, only one names its stream", first_.string()),
          "run the deck with streams over all outputs, which names them without computing "
          "anything"});
    }
    if (member.weight.has_value() != first.weight.has_value() && !leniency_.has_other_weights) {
      throw InputError(Problem{path.string(),
                               fmt::format("of this and {}, only one has weights", first_.string()),
                               "give --weights for all"});
    }
  }

  /// Two decks with one identity may define their operators in different orders.
  void reorder_operators(results::Ensemble const& part, results::Member& member) const {
    auto const at_sink = member.at_sink;
    auto const at_source = member.at_source;
    std::size_t const times = part.separations.size();
    for (std::size_t k = 0; k < part.operators.size(); ++k) {
      std::size_t const to = results::index_of(whole_.operators, part.operators[k].name);
      std::ranges::copy(std::span(at_sink).subspan(k * times, times), &member.at_sink[to * times]);
      member.at_source[to] = at_source[k];
    }
  }

  Leniency leniency_;
  results::Ensemble whole_;
  fs::path first_;
  std::map<Config, fs::path> origins_;
  std::map<std::string, deck::Deck> decks_;  // by text
  InputComparison inputs_;
  RepeatedInputs repeated_;
};
}  // namespace

std::vector<fs::path> with_folders_opened(std::vector<fs::path> const& paths) {
  std::vector<fs::path> files;
  Problems problems;
  for (auto const& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    std::set<fs::path> found;
    for (auto const& entry : fs::directory_iterator(path, ignored)) {
      auto const& file = entry.path();
      if (file.extension() != ".h5" || file.filename().string().starts_with('.')) continue;
      problems.collect([&] {
        if (results::kind_of(file) != results::ResultKind::other_hdf5) found.insert(file);
      });
    }
    problems.throw_if_any();
    if (found.empty()) {
      throw InputError(Problem{
          path.string(), "this folder shows no *.h5 file that is an output of `run` or an ensemble",
          "name the folder of the deck's `output`, or the files themselves"});
    }
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

results::Ensemble gather(std::vector<fs::path> const& files, Leniency leniency) {
  Problems problems;
  Gatherer gatherer(leniency);
  for (auto file = files.begin(); file != files.end() && !problems.is_full(); ++file)
    problems.collect([&] { gatherer.add(*file); });
  problems.throw_if_any();
  return gatherer.take();
}

std::vector<Config> lacking_one_points(results::Ensemble const& ensemble, std::size_t index) {
  std::vector<Config> configs;
  for (auto const& member : ensemble.members) {
    if (std::isnan(member.at_sink[index * ensemble.separations.size()].real()) &&
        std::isnan(member.at_source[index].real())) {
      configs.push_back(member.config);
    }
  }
  return configs;
}
}  // namespace quarkloom::ensemble
