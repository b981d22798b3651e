#include "study/source_times.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inputs/perambulator_file.hpp"
#include "inputs/stochastic/noise_file.hpp"
#include "study/needs.hpp"

namespace quarkloom::study {
namespace {
constexpr int most_files_tried = 1024;

/// With a file for each source time, any one of them describes all.
inputs::QuarkNeeds any_file_of(deck::Quark const& quark, Config const& config) {
  auto const files = quark.perambulators.per_source(config);
  for (int t0 = 0; files && t0 < most_files_tried; ++t0) {
    if (std::error_code ignored; std::filesystem::exists(files->at(t0), ignored))
      return quark_needs(quark, config, t0);
  }
  return quark_needs(quark, config, 0);
}

std::vector<int> stored_times(deck::Deck const& deck, std::span<int const> quarks,
                              PoolUses const& pools, Config const& config, bool may_be_gone) {
  std::optional<std::vector<int>> common;
  auto const is_gone = [&](std::filesystem::path const& path) {
    std::error_code ignored;
    return may_be_gone &&
           std::filesystem::status(path, ignored).type() == std::filesystem::file_type::not_found;
  };
  auto const keep = [&](std::vector<int> const& own) {
    if (!common) common = own;
    std::erase_if(*common, [&](int time) { return !std::ranges::binary_search(own, time); });
  };
  for (int const quark : quarks) {
    auto const needs = any_file_of(deck.quarks[quark], config);
    if (is_gone(needs.path)) return {};
    keep(inputs::PerambulatorFile(needs).source_times());
  }
  for (auto const& [index, use] : pools) {
    for (int const noise : deck.pools[index].noises) {
      auto const paths = noise_paths(deck.pools[index], config, noise);
      if (is_gone(paths.solutions)) return {};
      if (use.kinds == std::set{kind_of_line(physics::Side::sink, physics::Side::sink)}) continue;
      keep(inputs::NoiseFile(paths).source_times());
    }
  }
  return common.value_or(std::vector<int>{});
}

void add_stored(deck::Deck const& deck, std::span<int const> quarks, PoolUses const& pools,
                Config const& config, std::optional<EarlierTimes> const& earlier, Times& times) {
  auto const stored = stored_times(deck, quarks, pools, config, earlier.has_value());
  for (auto const& [list, part] :
       {std::pair{&deck.sources, &Times::forward}, {&deck.backward, &Times::backward}}) {
    if (!list->is_stored) continue;
    if (earlier) times.*part = earlier->times.*part;
    auto& own = times.*part;
    bool const was_sorted = std::ranges::is_sorted(own);
    std::ranges::copy_if(stored, std::back_inserter(own),
                         [&](int time) { return std::ranges::count(own, time) == 0; });
    if (was_sorted) std::ranges::sort(own);
    if (!own.empty() || earlier) continue;
    throw InputError(
        Problem{list->place,
                fmt::format("the quarks of configuration {} have no source time in common",
                            name_of(config)),
                "look at their files with `quarkloom inspect`"});
  }
}

int time_extent(deck::Deck const& deck, std::span<int const> quarks, PoolUses const& pools,
                Config const& config) {
  if (!quarks.empty())
    return inputs::PerambulatorFile(any_file_of(deck.quarks.at(quarks.front()), config)).nt();
  auto const& pool = deck.pools.at(pools.begin()->first);
  return inputs::NoiseFile(noise_paths(pool, config, pool.noises.front())).description().nt;
}
}  // namespace

Times written_times(deck::Deck const& deck) {
  return {deck.sources.values, deck.backward.values, deck.separations.values};
}

Times find_times(deck::Deck const& deck, std::span<int const> quarks, PoolUses const& pools,
                 Config const& config, std::optional<EarlierTimes> const& earlier) {
  Times times = written_times(deck);
  if (deck.sources.is_stored || deck.backward.is_stored)
    add_stored(deck, quarks, pools, config, earlier, times);
  if (!deck.offsets) return times;
  auto const offset = deck::look_up(deck.offsets->table, config);
  if (!offset) {
    throw InputError(Problem{deck.offsets->place,
                             fmt::format("configuration {} has no offset", name_of(config)),
                             "give every configuration one"});
  }
  int const nt = earlier ? earlier->nt : time_extent(deck, quarks, pools, config);
  for (auto* const list : {&times.forward, &times.backward}) {
    // A time beyond the lattice stays, and is refused with the others' faults.
    for (int& time : *list)
      time = time < nt ? physics::wrap(time + static_cast<int>(*offset) % nt, nt) : time;
  }
  return times;
}
}  // namespace quarkloom::study
