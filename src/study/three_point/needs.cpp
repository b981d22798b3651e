#include "study/three_point/needs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "formats/own_layout.hpp"

namespace quarkloom::study {
namespace {
using physics::Side;

std::string quarks_in_words(std::array<int, 2> quarks, deck::Deck const& deck) {
  return fmt::format("[{}, {}]", deck.quarks[quarks[0]].name, deck.quarks[quarks[1]].name);
}

/// "g1*g4".
std::string gamma_in_words(int gamma) {
  std::vector<std::string> factors;
  for (int mu = 1; gamma > 0; ++mu, gamma /= 2) {
    if (gamma % 2 == 1) factors.push_back(fmt::format("g{}", mu));
  }
  return factors.empty() ? "1" : fmt::format("{}", fmt::join(factors, "*"));
}

/// Why propagators cannot give a term's line, or nothing.
std::optional<std::string> fault_at_a_point(Currents::Term const& term, Currents const& currents) {
  auto const& deck = currents.deck();
  auto const& [matrix, input, line, is_mirrored] = currents.roles()[term.role];
  if (line.to == line.from)
    return fmt::format("an inserted line from the {} to itself", name_of(line.to));
  if (!is_mirrored) return {};
  if (term.bilinear.kernel != physics::local_kernel)
    return "a backward line through the kernel " + term.bilinear.kernel;
  if (deck.quarks[line.quarks[0]].g5_hermitian && deck.quarks[line.quarks[1]].g5_hermitian)
    return {};
  return "a backward line of quarks without g5-hermiticity";
}
}  // namespace

std::set<InsertedRow> distinct_rows(Currents const& currents) {
  InsertionPlan const plan(currents, {});
  auto const& separations = currents.deck().separations.values;
  // A lattice on which only the separation 0 brings the sides together.
  constexpr int nt = 1 << 29;
  std::set<InsertedRow> rows;
  for (int const separation : separations) {
    for (auto const& part : plan.parts({0, physics::wrap(separation, nt)}, nt))
      rows.insert(part.row);
  }
  return rows;
}

void check_inserted(Currents const& currents, Problems& problems) {
  auto const& deck = currents.deck();
  Problems own;
  for (auto const& block : currents.blocks()) {
    auto const& correlator = deck.three_point[block.correlator];
    for (auto const& term : block.terms) {
      if (auto const fault = deck.point_to_all ? fault_at_a_point(term, currents) : std::nullopt) {
        own.add({correlator.place,
                 fmt::format("the correlator {} has {}, which point-to-all propagators do not give",
                             printable(correlator.name), *fault),
                 "use distillation, or choose flavors that leave such diagrams out"});
      }
      if (deck.backward.place.empty() || term.bilinear.kernel == physics::local_kernel) continue;
      own.add({deck.backward.place,
               fmt::format("it is not known how a reflection of time turns the kernel {}",
                           term.bilinear.kernel),
               "put that current into a deck without backward sources"});
    }
  }
  for (auto const& row : own.empty() ? distinct_rows(currents) : std::set<InsertedRow>{}) {
    if (entry_of(row, currents) != nullptr) continue;
    auto const& [kernel, gamma, momentum] = row.bilinear;
    std::string what = "quarks: " + quarks_in_words(row.line.quarks, deck);
    if (deck.point_to_all) {
      what += fmt::format(", gamma: {}, momentum: [{}]", gamma_in_words(gamma),
                          fmt::join(momentum, ", "));
      if (kernel != physics::local_kernel) what += ", kernel: " + kernel;
      if (currents.insertions().kind != physics::Insertions::Kind::summed)
        what += fmt::format(", insertion: {}", row.insertion);
    }
    own.add({deck.three_point.front().place, "the currents need inserted lines with " + what,
             "add an entry for them to inserted"});
  }
  for (auto const& problem : own.all()) problems.add(problem);
}

void refuse_stochastic_lines(Currents const& currents, PoolUses const& pools, Problems& problems) {
  auto const& deck = currents.deck();
  std::set<int> quarks;
  for (auto const& [pool, use] : pools) quarks.insert(deck.pools[pool].quark);
  for (auto const& role : currents.roles()) {
    for (int const quark : role.line.quarks) {
      if (deck.quarks[quark].pools.front() != physics::no_pool) quarks.insert(quark);
    }
  }
  for (int const quark : quarks) {
    auto const& correlator = deck.three_point.front();
    problems.add(
        {correlator.place,
         fmt::format(
             "the correlator {} has the current {}, but lines of the quark {} are stochastic",
             printable(correlator.name), correlator.currents.front().name, deck.quarks[quark].name),
         "give the quarks of a three-point function perambulators"});
  }
}

void check_insertions(Currents const& currents, Times const& times,
                      physics::Geometry const& geometry, int origin, Problems& problems) {
  // Those between two times that fit do too.
  if (currents.insertions().kind != physics::Insertions::Kind::listed) return;
  bool const is_open = geometry.boundary == physics::Boundary::open;
  auto bad = currents.insertions().times;
  std::erase_if(bad, [&](int s) {
    return s > -geometry.nt && s < geometry.nt &&
           std::ranges::none_of(
               times.sources(),
               [&](SourceTime source) {
                 int const time = origin + source.time + source.direction * s;
                 return is_open && (time < 0 || time >= geometry.nt);
               });
  });
  if (bad.empty()) return;
  problems.add(
      {currents.deck().insertions_place,
       fmt::format("with nt = {}, these insertion times {}: {}", geometry.nt,
                   is_open ? "cross the open time boundary" : "are too far from the source",
                   list_integers(bad)),
       "leave them out"});
}

std::pair<std::string, int> locate(InsertedRow const& row, schedule::TimePair pair, int nt) {
  auto const time = [&](Side side) { return (side == Side::sink ? pair.sink : pair.source) % nt; };
  return {formats::inserted_path(row.bilinear, time(row.line.to), time(row.line.from)),
          physics::wrap(pair.source + (pair.source < nt ? row.insertion : -row.insertion), nt)};
}

NeededRows needed_rows(Currents const& currents, Times const& times, int nt) {
  InsertionPlan const plan(currents, {});
  NeededRows rows;
  for (auto const pair : times.pairs(nt)) {
    for (auto const& part : plan.parts(pair, nt)) {
      auto const [dataset, time] = locate(part.row, pair, nt);
      if (auto const* entry = entry_of(part.row, currents)) rows[entry][dataset].insert(time);
    }
  }
  return rows;
}

std::string describe_inserted(Currents const& currents) {
  auto const& deck = currents.deck();
  using Kind = std::pair<wick::InsertedSource, std::string>;
  std::map<Kind, std::map<int, std::set<physics::Momentum>>> kinds;
  for (auto const& [line, bilinear, insertion, is_turned] : distinct_rows(currents))
    kinds[{line, bilinear.kernel}][bilinear.gamma].insert(bilinear.momentum);
  auto const& insertions = currents.insertions();
  std::string text = fmt::format("Inserted lines, at the separations {} and the insertions {}\n",
                                 list_integers(deck.separations.values),
                                 insertions.kind == physics::Insertions::Kind::listed
                                     ? list_integers(insertions.times)
                                     : std::string(name_of(insertions.kind)));
  for (auto const& [kind, gammas] : kinds) {
    auto const& [line, kernel] = kind;
    text += fmt::format("  {} from the {} to the {}, with the kernel {}\n",
                        quarks_in_words(line.quarks, deck), name_of(line.from), name_of(line.to),
                        kernel);
    for (auto const& [gamma, momenta] : gammas) {
      text += fmt::format("    gamma_{} ({}): {}\n", gamma, gamma_in_words(gamma),
                          list_momenta({momenta.begin(), momenta.end()}, momenta.size()));
    }
  }
  return text;
}

std::vector<deck::Inserted const*> entries_in_use(Currents const& currents) {
  std::set<deck::Inserted const*> entries;
  for (auto const& row : distinct_rows(currents)) entries.insert(entry_of(row, currents));
  entries.erase(nullptr);
  return {entries.begin(), entries.end()};
}

provenance::ArrayName array_name(deck::Inserted const& entry, deck::Deck const& deck,
                                 std::string const& dataset) {
  provenance::ArrayName name{.kind = provenance::ArrayName::Kind::inserted, .line = dataset};
  for (int const quark : entry.quarks) {
    std::string least;
    for (auto const& flavor : deck.flavors) {
      if (flavor.quark == quark && (least.empty() || flavor.name < least)) least = flavor.name;
    }
    name.flavors.push_back(least);
  }
  if (deck.point_to_all) {
    name.line = fmt::format("({:.12g}, {:.12g}) {} at {}", entry.factor.real() + 0.0,
                            entry.factor.imag() + 0.0, name_of(entry.bilinear),
                            entry.time ? std::to_string(*entry.time) : "all times");
  }
  return name;
}
}  // namespace quarkloom::study
