#include "deck/noises/noises.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "deck/integers.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
constexpr std::string_view dilution_example = "{time: full, spin: full, vector: interlace 8}";
constexpr std::string_view lines_example =
    "{sink: {solutions: \"relative_{cfg}.h5\", noises: [0, 1]}}";
constexpr std::size_t most_noises = 1000;

physics::Dilution read_dilution(YamlEntry const& entry, Faults& faults) {
  physics::Dilution dilution;
  if (!expect(entry, Node::Kind::map, dilution_example, faults)) return dilution;
  Record const record(entry, "\"dilution\"", {"time", "spin", "vector"}, faults);
  for (auto const& [axis, member] : physics::diluted_axes) {
    auto const* const own = record.require(axis, "full");
    if (own == nullptr) continue;
    if (auto const scheme = physics::parse_scheme(own->value->text)) {
      dilution.*member = *scheme;
    } else {
      faults.add(own->line, fmt::format("the {} dilution is {}", axis, describe(*own->value)),
                 fmt::format("write {}", physics::scheme_forms));
    }
  }
  return dilution;
}

/// What the files of sLapH-contractions do not record.
void read_foreign_keys(Record const& record, Deck const& deck, Pool& pool, Faults& faults) {
  auto& layout = pool.layout;
  if (auto const* format = record.find("format")) {
    auto const* const found = formats::find_format(lower_case(format->value->text));
    if (found == nullptr || found->open_noise == nullptr) {
      faults.add(format->line, "\"format\" is " + describe(*format->value),
                 "for solutions, write quarkloom or slaph");
      return;
    }
    layout.format = found;
  }
  if (layout.is_own()) {
    for (auto const* key : {"random_vectors", "shape", "time_boundary"}) {
      if (auto const* entry = record.find(key))
        faults.add(entry->line, "solutions in our format take no " + quote(key),
                   "remove it, or add format: slaph");
    }
    return;
  }
  (void)record.require("dilution", dilution_example);
  if (auto const* path = record.require(
          "random_vectors", "\"randomvector.rndvecnb{noise:02d}.u.nbev0120.{cfg:04d}\""))
    pool.random_vectors = read_path(*path, deck, faults, PathKind::file_or_one_per_noise);
  if (auto const* shape = record.require("shape", "[48, 120]: nt and the number of vectors"))
    layout.shape = read_time_and_vectors(*shape, faults);
  layout.boundary =
      read_boundary(record.require("time_boundary", "antiperiodic, as in the solver"), faults)
          .value_or(layout.boundary);
}

/// Replaces those of its solutions, noises and dilution that the record has.
void read_pool(Record const& record, Deck const& deck, Pool& pool, Faults& faults) {
  if (auto const* path = record.find("solutions")) {
    pool.solutions = read_path(*path, deck, faults, PathKind::file_or_one_per_noise);
    pool.layout.dilution.reset();
  }
  if (auto const* dilution = record.find("dilution"))
    pool.layout.dilution = read_dilution(*dilution, faults);
  auto const* const noises =
      pool.noises.empty() ? record.require("noises", "{first: 0, last: 4}") : record.find("noises");
  if (noises == nullptr) return;
  pool.noises = read_integers(*noises, 0, faults).values;
  std::ranges::sort(pool.noises);
  if (pool.noises.size() > most_noises)
    faults.add(noises->line, fmt::format("there are more than {} noises", most_noises),
               "list fewer");
}

/// Such a file holds one noise, and does not say which.
void require_file_for_each_noise(Pool const& pool, int line, Deck const& deck, Faults& faults) {
  if (pool.noises.size() == 1 && std::ranges::count(deck.pools, pool.quark, &Pool::quark) == 0)
    return;
  for (auto const* path : {&pool.solutions, &pool.random_vectors}) {
    if (path->pattern.find("{noise") == std::string::npos)
      faults.add(line, fmt::format("{} names one file for several noises", quote(path->pattern)),
                 "put {noise} or {noise:02d} in the path");
  }
}

int number_of(Pool const& pool, int line, Deck& deck, Faults& faults) {
  auto const known = std::ranges::find_if(deck.pools, [&](Pool const& other) {
    return other.quark == pool.quark && other.solutions.pattern == pool.solutions.pattern &&
           other.noises == pool.noises;
  });
  if (known != deck.pools.end()) {
    auto& dilution = known->layout.dilution;
    if (!dilution) dilution = pool.layout.dilution;
    if (pool.layout.dilution && pool.layout.dilution != dilution)
      faults.add(line, "two kinds of line have the same noises, but state different dilutions",
                 "state it once, or give one kind other solutions");
    return static_cast<int>(known - deck.pools.begin());
  }
  if (!pool.layout.is_own()) require_file_for_each_noise(pool, line, deck, faults);
  if (deck.pools.size() == physics::most_pools)
    faults.abandon(line,
                   fmt::format("the deck has more than {} pools of noises", physics::most_pools),
                   "split it");
  deck.pools.push_back(pool);
  return static_cast<int>(deck.pools.size()) - 1;
}

void read_lines(YamlEntry const& section, Pool const& usual, bool is_exact,
                std::array<std::optional<Pool>, 4>& pools, Deck const& deck, Faults& faults) {
  if (!expect(section, Node::Kind::map, lines_example, faults)) return;
  Record const kinds(section, "\"lines\"", {physics::line_kinds.begin(), physics::line_kinds.end()},
                     faults);
  for (std::size_t kind = 0; kind < pools.size(); ++kind) {
    auto const* const entry = kinds.find(physics::line_kinds.at(kind));
    if (entry == nullptr || !expect(*entry, Node::Kind::map, "{noises: [2, 3]}", faults)) continue;
    using KeyNames = std::vector<std::string_view>;
    Record const record(
        *entry, fmt::format("the {} lines", entry->key),
        usual.layout.is_own() ? KeyNames{"solutions", "noises", "dilution"} : KeyNames{"noises"},
        faults);
    if (is_exact) (void)record.require("solutions", "\"relative_{cfg}.h5\"");
    Pool& pool = pools.at(kind).emplace(usual);
    pool.place = faults.place(entry->line);
    read_pool(record, deck, pool, faults);
  }
}

void read_conjugates(YamlEntry const& entry, Deck& deck, Faults& faults) {
  if (deck.quarks.back().g5_hermitian)
    faults.add(entry.line, "a g5-hermitian quark is its own conjugate",
               "add g5_hermitian: false, as for a twisted mass, or remove conjugates");
  for (auto const& item : read_list(entry, "[d]", faults).value_or(std::vector<YamlEntry>{})) {
    auto const flavor = std::ranges::find(deck.flavors, item.value->text, &Flavor::name);
    if (flavor != deck.flavors.end() && flavor->quark + 1 == std::ssize(deck.quarks)) {
      flavor->is_conjugate = true;
    } else {
      faults.add(item.line, fmt::format("{} is no flavor of this quark", quote(item.value->text)),
                 "list it under flavors too");
    }
  }
}
}  // namespace

bool has_solutions(YamlEntry const& quark) {
  return std::ranges::count(quark.value->entries, "solutions", &YamlEntry::key) > 0;
}

void read_noises(Record const& record, Deck& deck, Faults& faults) {
  std::size_t const earlier = faults.count();
  bool const is_exact = record.find("solutions") == nullptr;
  Pool usual{.quark = static_cast<int>(deck.quarks.size()) - 1, .place = deck.quarks.back().place};
  std::array<std::optional<Pool>, physics::line_kinds.size()> pools;
  if (!is_exact) {
    read_foreign_keys(record, deck, usual, faults);
    read_pool(record, deck, usual, faults);
    pools.fill(usual);
  }
  auto const* const lines = record.find("lines");
  if (lines != nullptr) read_lines(*lines, usual, is_exact, pools, deck, faults);
  if (auto const* conjugates = record.find("conjugates"))
    read_conjugates(*conjugates, deck, faults);
  for (std::size_t kind = 0; kind < pools.size() && faults.count() == earlier; ++kind) {
    if (auto const& pool = pools.at(kind);
        pool && !pool->noises.empty() && !pool->solutions.pattern.empty())
      deck.quarks.back().pools.at(kind) = number_of(
          *pool, lines != nullptr ? lines->line : record.find("solutions")->line, deck, faults);
  }
}
}  // namespace quarkloom::deck
