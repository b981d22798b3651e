#include "driver/ensemble_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "driver/input_record.hpp"
#include "io/checkpoint.hpp"
#include "io/text.hpp"

namespace quarkloom::driver {
namespace {
namespace fs = std::filesystem;

constexpr auto same_ensemble_remedy =
    "name the files of one ensemble only. If the inputs merely moved, join the outputs with "
    "`quarkloom collect --same-ensemble`";

/// The paths of a deck's inputs, by what they are to it.
std::map<std::string, deck::PathPattern> inputs_by_role(deck::Deck const& deck) {
  std::map<std::string, deck::PathPattern> inputs;
  for (auto const& [name, index] : deck.flavors) {
    auto const& quark = deck.quarks[index];
    inputs["flavor " + name] = deck.point_to_all ? quark.propagator.file : quark.perambulators;
  }
  if (!deck.point_to_all) {
    inputs["the meson elementals"] = deck.elementals;
    inputs["the baryon elementals"] = deck.baryon_elementals.value_or(deck.elementals);
  }
  return inputs;
}

std::map<std::string, std::string> names_by_role(deck::Deck const& deck) {
  std::map<std::string, std::string> names;
  for (auto const& [role, path] : inputs_by_role(deck))
    names[role] = fs::path(path.pattern).lexically_normal();
  for (auto const& [name, index] : deck.flavors) {
    if (auto const& dataset = deck.quarks[index].propagator.dataset.pattern; !dataset.empty())
      names["flavor " + name] += ':' + dataset;
  }
  return names;
}

/// Where the deck is now, if the output still lies where that deck puts it.
std::optional<fs::path> folder_of_deck(deck::Deck const& deck, int config, fs::path const& output) {
  auto const relative = deck.output.at(config).lexically_normal();
  if (relative.empty() || relative.is_absolute()) return {};
  fs::path folder = fs::absolute(output).lexically_normal();
  for (auto part = relative.end(); part != relative.begin(); folder = folder.parent_path()) {
    if (*--part != folder.filename()) return {};
  }
  return folder;
}

deck::Deck inputs_in(fs::path const& folder, deck::Deck const& deck) {
  deck::Deck moved{.point_to_all = deck.point_to_all,
                   .quarks = deck.quarks,
                   .flavors = deck.flavors,
                   .elementals = deck.elementals,
                   .elementals_layout = deck.elementals_layout,
                   .baryon_elementals = deck.baryon_elementals,
                   .vectors = deck.vectors};
  moved.elementals.folder = folder;
  if (moved.baryon_elementals) moved.baryon_elementals->folder = folder;
  for (auto& quark : moved.quarks)
    quark.perambulators.folder = quark.propagator.file.folder = folder;
  return moved;
}

/// Each separation is compared on its own scale, since correlators fall by many orders.
bool agree(std::span<Complex const> a, std::span<Complex const> b, std::size_t separations,
           double tolerance) {
  for (std::size_t t = 0; t < separations; ++t) {
    double size = 0;
    double miss = 0;
    for (std::size_t k = t; k < a.size(); k += separations) {
      size += std::abs(a[k]);
      miss += std::abs(a[k] - b[k]);
    }
    if (miss > tolerance * size) return false;
  }
  return true;
}

/// Pairs of members with equal values of one correlator. Those have nearly equal sums of moduli,
/// so only neighbours in the order of that sum need be compared.
std::vector<std::pair<int, int>> equal_members(io::Ensemble const& ensemble,
                                               std::size_t correlator) {
  std::size_t const separations = ensemble.separations.size();
  // Among thousands of true samples, one or two numbers can agree to many digits by chance.
  double const tolerance = separations < 3 ? 1e-13 : 1e-8;
  std::vector<std::pair<double, io::Member const*>> sorted;
  for (auto const& member : ensemble.members) {
    auto const& values = member.correlators[correlator];
    double const size = std::accumulate(values.begin(), values.end(), 0.0,
                                        [](double sum, Complex z) { return sum + std::abs(z); });
    if (size > 0) sorted.emplace_back(size, &member);
  }
  std::ranges::sort(sorted);
  std::vector<std::pair<int, int>> pairs;
  for (auto own = sorted.begin(); own != sorted.end(); ++own) {
    for (auto next = own + 1; next != sorted.end() && next->first <= own->first * (1 + tolerance);
         ++next) {
      if (!agree(own->second->correlators[correlator], next->second->correlators[correlator],
                 separations, tolerance))
        continue;
      pairs.emplace_back(std::minmax(own->second->config, next->second->config));
      break;
    }
  }
  return pairs;
}

constexpr auto equal_remedy =
    "equal data are one sample: check whether an input was copied or linked, and leave one out";
}  // namespace

void InputComparison::add(fs::path const& path, deck::Deck const& deck, io::Output const* output) {
  for (auto const& [role, name] : names_by_role(deck)) {
    auto const& [usual, where] = names_.try_emplace(role, name, path).first->second;
    if (name == usual) continue;
    throw InputError(
        Problem{path.string(),
                fmt::format("its deck reads {} for {}, but that of {} reads {}",
                            io::printable(name), role, where.string(), io::printable(usual)),
                same_ensemble_remedy});
  }
  auto const folder = output != nullptr ? folder_of_deck(deck, output->config, path) : std::nullopt;
  if (!folder) return;
  Campaign campaign{path, inputs_in(*folder, deck), output->config};
  if (first_) {
    compare_folders(campaign);
  } else {
    first_ = campaign;
  }
  auto const recorded = io::newest_fingerprints(path, *output);
  if (recorded.empty()) return;
  if (is_untouched(recorded, campaign.deck, output->config)) {
    untouched_ = path;
  } else {
    touched_.push_back(std::move(campaign));
  }
}

void InputComparison::compare_folders(Campaign const& other) const {
  if (other.deck.elementals.folder == first_->deck.elementals.folder) return;
  auto const usual = inputs_by_role(first_->deck);
  for (auto const& [role, pattern] : inputs_by_role(other.deck)) {
    if (!usual.contains(role)) continue;
    // Either campaign may hold links to the inputs of its own configurations only.
    auto const resolve = [](deck::PathPattern const& input, int config) {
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
                            io::printable(own.string()), role, first_->file.string(),
                            io::printable(first.string())),
                same_ensemble_remedy});
  }
}

void InputComparison::find_stale(Problems& problems) const {
  // Results that are all older than their inputs may well be one ensemble.
  if (!untouched_) return;
  for (auto const& [path, deck, config] : touched_) {
    auto const output = io::read_output(path);
    auto const recorded = io::newest_fingerprints(path, output);
    try {
      if (auto const present = verified(recorded, deck, config, path); present != recorded)
        io::save_stamps(path, output, present);
    } catch (Conflict const& conflict) {
      problems.add({path.string(),
                    fmt::format("unlike those of {}, its inputs have changed since it was "
                                "computed, in {}",
                                untouched_->string(), conflict.difference()),
                    "run it again with --overwrite and --configs, or leave it out; "
                    "`quarkloom collect --same-ensemble` takes it as it is"});
    } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): unreadable inputs prove nothing
    }
    if (problems.is_full()) return;
  }
}

void RepeatedInputs::add(fs::path const& path, io::Output const& output) {
  for (auto const& [name, fingerprint] : output.fingerprints) {
    // A meson at rest has the same elemental on every configuration.
    if (name.kind == io::ArrayName::Kind::elemental) continue;
    std::uint64_t sum = 0;
    for (auto const& [row, hash] : fingerprint.rows) sum += hash;
    int const config = configs_.try_emplace(sum, output.config).first->second;
    if (config == output.config) continue;
    throw InputError(Problem{path.string(),
                             fmt::format("configurations {} and {} have equal values in {}", config,
                                         output.config, describe(name)),
                             equal_remedy});
  }
}

void find_equal_samples(io::Ensemble const& ensemble, std::map<int, fs::path> const& origins,
                        Problems& problems) {
  for (std::size_t k = 0; k < ensemble.correlators.size(); ++k) {
    auto const pairs = equal_members(ensemble, k);
    for (auto const& [first, second] : pairs) {
      problems.add({origins.at(second).string(),
                    fmt::format("configurations {} and {} have equal values in the correlator {}",
                                first, second, io::printable(ensemble.correlators[k].name)),
                    equal_remedy});
    }
    if (!pairs.empty()) return;
  }
}
}  // namespace quarkloom::driver
