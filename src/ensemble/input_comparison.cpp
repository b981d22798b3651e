#include "ensemble/input_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "campaign/input_record.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "results/checkpoint.hpp"
#include "study/three_point/needs.hpp"

namespace quarkloom::ensemble {
namespace {
namespace fs = std::filesystem;

constexpr auto same_ensemble_remedy =
    "name the files of one ensemble only. If the inputs merely moved, join the outputs with "
    "`quarkloom collect --same-ensemble`";

/// The paths of a deck's inputs, by what they are to it.
std::map<std::string, deck::PathPattern> inputs_by_role(deck::Deck const& deck) {
  std::map<std::string, deck::PathPattern> inputs;
  for (auto const& [name, index, is_conjugate] : deck.flavors) {
    auto const& quark = deck.quarks[index];
    inputs["flavor " + name] =
        quark.perambulators.pattern.empty() ? quark.propagator.file : quark.perambulators;
    for (std::size_t kind = 0; kind < quark.pools.size(); ++kind) {
      if (quark.pools.at(kind) == physics::no_pool) continue;
      auto const& pool = deck.pools[quark.pools.at(kind)];
      auto& path =
          inputs[kind == 0
                     ? "flavor " + name
                     : fmt::format("the {} lines of {}", physics::line_kinds.at(kind), name)] =
              pool.solutions;
      path.pattern = with_field(path.pattern, "noise", pool.noises.front());
    }
  }
  if (!deck.elementals.pattern.empty()) {
    inputs["the meson elementals"] = deck.elementals;
    inputs["the baryon elementals"] = deck.baryon_elementals.value_or(deck.elementals);
  }
  for (auto const& lines : deck.inserted)
    inputs[describe(study::array_name(lines, deck, "file"))] =
        deck.point_to_all ? lines.propagator.file : lines.perambulators;
  return inputs;
}

std::map<std::string, std::string> names_by_role(deck::Deck const& deck) {
  std::map<std::string, std::string> names;
  for (auto const& [role, path] : inputs_by_role(deck))
    names[role] = fs::path(path.pattern).lexically_normal();
  for (auto const& [name, index, is_conjugate] : deck.flavors) {
    if (auto const& dataset = deck.quarks[index].propagator.dataset.pattern; !dataset.empty())
      names["flavor " + name] += ':' + dataset;
  }
  return names;
}

/// Where the deck is now, if the output still lies where that deck puts it.
std::optional<fs::path> folder_of_deck(deck::Deck const& deck, Config const& config,
                                       fs::path const& output) {
  auto const relative = deck.output.at(config).lexically_normal();
  if (relative.empty() || relative.is_absolute()) return {};
  fs::path folder = fs::absolute(output).lexically_normal();
  for (auto part = relative.end(); part != relative.begin(); folder = folder.parent_path()) {
    if (*--part != folder.filename()) return {};
  }
  return folder;
}

deck::Deck inputs_in(fs::path const& folder, deck::Deck const& deck,
                     std::vector<int> const& sources) {
  deck::Deck moved{.point_to_all = deck.point_to_all,
                   .sources = {{sources}},
                   .quarks = deck.quarks,
                   .flavors = deck.flavors,
                   .elementals = deck.elementals,
                   .output = deck.output,
                   .elementals_layout = deck.elementals_layout,
                   .baryon_elementals = deck.baryon_elementals,
                   .vectors = deck.vectors,
                   .inserted = deck.inserted,
                   .pools = deck.pools};
  for (auto& pool : moved.pools) pool.solutions.folder = pool.random_vectors.folder = folder;
  for (auto& lines : moved.inserted)
    lines.perambulators.folder = lines.propagator.file.folder = folder;
  moved.elementals.folder = moved.output.folder = folder;
  if (moved.baryon_elementals) moved.baryon_elementals->folder = folder;
  for (auto& quark : moved.quarks)
    quark.perambulators.folder = quark.propagator.file.folder = folder;
  return moved;
}

/// The quarks' files that still exist.
std::vector<fs::path> quark_files(deck::Deck const& deck, Config const& config) {
  std::vector<fs::path> paths;
  for (auto const& [role, pattern] : inputs_by_role(deck)) {
    if (!role.starts_with("flavor")) continue;
    // With a file for each source time, there need be none for time 0.
    auto const files = pattern.per_source(config);
    auto const& sources = deck.sources.values;
    auto const path = files && !sources.empty() ? files->at(sources.front()) : pattern.at(config);
    if (std::error_code ignored; fs::exists(path, ignored)) paths.push_back(path);
  }
  return paths;
}

/// How an output's inputs differ from the present ones; empty if they do not, and nothing if they
/// cannot be read. Unless `in_full`, one row of each array is compared, which tells masses apart.
std::optional<std::string> change_in_inputs(fs::path const& path, deck::Deck const& deck,
                                            bool in_full) try {
  auto const output = results::read_output(path);
  auto recorded = results::newest_fingerprints(path, output);
  if (recorded.empty()) return "are newer than it, and `run` has yet to compare them";
  for (auto& [name, fingerprint] : recorded) {
    if (!in_full && !fingerprint.rows.empty()) fingerprint.rows = {*fingerprint.rows.begin()};
  }
  auto const present = campaign::verified(recorded, deck, output.config, path);
  if (in_full && present != recorded) results::save_stamps(path, output, present);
  return "";
} catch (campaign::Conflict const& conflict) {
  return "have changed since it was computed, in " + conflict.difference();
} catch (InputError const&) {
  return {};
}

bool differ(std::vector<Complex> const& a, std::vector<Complex> const& b) {
  double size = 0;
  double miss = 0;
  for (std::size_t k = 0; k < std::min(a.size(), b.size()); ++k) {
    size += std::abs(a[k]);
    miss += std::abs(a[k] - b[k]);
  }
  return miss > 1e-9 * size;
}

/// Whether the output at `path` is a result of the same deck with other values.
bool supersedes(fs::path const& path, results::Ensemble const& whole,
                results::Member const& member) try {
  auto const output = results::read_output(path);
  return common_part(output.identity) == whole.identity &&
         !std::ranges::equal(results::ensemble_of(output).members[0].correlators,
                             member.correlators, std::not_fn(differ));
} catch (InputError const&) {
  return false;
}
}  // namespace

void InputComparison::add(fs::path const& path, deck::Deck const& deck,
                          results::Output const* output) {
  for (auto const& [role, name] : names_by_role(deck)) {
    auto const& [usual, where] = names_.try_emplace(role, name, path).first->second;
    if (name == usual) continue;
    throw InputError(Problem{path.string(),
                             fmt::format("its deck reads {} for {}, but that of {} reads {}",
                                         printable(name), role, where.string(), printable(usual)),
                             same_ensemble_remedy});
  }
  if (output == nullptr) {
    ensembles_.push_back(path);
    return;
  }
  auto const in_place = folder_of_deck(deck, output->config, path);
  if (!in_place && output->deck_folder.empty()) return;
  Located own{path, inputs_in(in_place.value_or(output->deck_folder), deck, output->source_times),
              output->config, in_place.has_value()};
  if (first_) {
    compare_folders(own);
  } else {
    first_ = own;
  }
  auto const recorded = results::newest_fingerprints(path, *output);
  auto const remaining = quark_files(own.deck, own.config);
  auto const is_newer = [&](fs::path const& input) {
    return fs::last_write_time(input) > fs::last_write_time(path);
  };
  if (recorded.empty() ? std::ranges::any_of(remaining, is_newer)
                       : !campaign::is_untouched(recorded, own.deck, own.config)) {
    touched_.push_back(std::move(own));
  } else if (!recorded.empty() && !remaining.empty()) {
    untouched_ = path;
  }
}

void InputComparison::compare_folders(Located const& other) const {
  if (other.deck.elementals.folder == first_->deck.elementals.folder) return;
  // Jobs may each stage the deck and its inputs in a folder of their own, and share that of the
  // outputs.
  if (std::error_code ignored; !(other.is_in_place && first_->is_in_place) &&
                               fs::equivalent(fs::absolute(other.file).parent_path(),
                                              fs::absolute(first_->file).parent_path(), ignored))
    return;
  auto const usual = inputs_by_role(first_->deck);
  for (auto const& [role, pattern] : inputs_by_role(other.deck)) {
    if (!usual.contains(role)) continue;
    // Either campaign may hold links to the inputs of its own configurations only.
    auto const resolve = [](deck::PathPattern const& input, Config const& config) {
      std::error_code ignored;
      return fs::weakly_canonical(input.at(config), ignored);
    };
    auto const own = resolve(pattern, other.config);
    auto const first = resolve(usual.at(role), first_->config);
    if (own == resolve(usual.at(role), other.config) || own.parent_path() == first.parent_path())
      continue;
    throw InputError(
        Problem{other.file.string(),
                fmt::format("its deck reads {} for {}, but that of {}, in another folder, reads {}",
                            printable(own.string()), role, first_->file.string(),
                            printable(first.string())),
                same_ensemble_remedy});
  }
}

void InputComparison::find_changed_inputs(Problems& problems) const {
  // If every input was touched, the campaign was probably copied, and reading all would take hours.
  auto present = untouched_;
  std::vector<std::pair<fs::path, std::string>> changed;
  for (auto const& each : touched_) {
    auto const change = change_in_inputs(each.file, each.deck, untouched_.has_value());
    if (!change) continue;
    if (!change->empty()) {
      changed.emplace_back(each.file, *change);
    } else if (!quark_files(each.deck, each.config).empty()) {
      present = each.file;
    }
  }
  // Results that are all older than their inputs may well be one ensemble.
  if (!present) return;
  for (auto const& [path, change] : changed) {
    problems.add({path.string(),
                  fmt::format("unlike those of {}, its inputs {}", present->string(), change),
                  "run its deck, which compares them or asks for --overwrite, or leave it out; "
                  "`quarkloom collect --same-ensemble` takes it as it is"});
  }
}

void InputComparison::find_stale(results::Ensemble const& whole,
                                 std::map<Config, fs::path> const& origins,
                                 Problems& problems) const {
  find_changed_inputs(problems);
  if (!first_) return;
  for (auto const& member : whole.members) {
    auto const& origin = origins.at(member.config);
    if (std::ranges::count(ensembles_, origin) == 0) continue;
    auto const output = first_->deck.output.at(member.config);
    if (!files::name_is_taken(results::replacement_mark(output)) &&
        !supersedes(output, whole, member))
      continue;
    problems.add({origin.string(),
                  fmt::format("its configuration {} has been superseded by {}",
                              name_of(member.config), output.string()),
                  "collect the present outputs afresh; `quarkloom collect --same-ensemble` takes "
                  "it as it is"});
  }
}
}  // namespace quarkloom::ensemble
