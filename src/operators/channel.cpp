#include "operators/channel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "core/error.hpp"
#include "deck/names.hpp"

namespace quarkloom::operators {
namespace {
using physics::Irrep;

constexpr Each<int> largest_p2{10'000, 100, 16};  // for one, two and three hadrons
constexpr double most_terms_in_own_spins = 1e6;
constexpr double most_terms = 2e7;

physics::Orientation orient(physics::Momentum const& momentum) {
  if (auto const orientation = physics::orientation_of(momentum)) return *orientation;
  throw InputError(Problem{
      "--momentum", fmt::format("the frame ({}) has no irreps here", fmt::join(momentum, ",")),
      "use (0,n,m) or (n,n,m), in any order and with any signs"});
}

std::vector<Multiplet const*> hadrons_of(std::string const& product, int max_p2,
                                         Table const& table) {
  auto const names = split_at_commas(product);
  if (names.size() > most_hadrons) {
    throw InputError(Problem{"--hadrons", fmt::format("a product has {} hadrons", names.size()),
                             fmt::format("use at most {}", most_hadrons)});
  }
  if (int const limit = largest_p2.at(names.size() - 1); max_p2 < 0 || max_p2 > limit) {
    throw InputError(Problem{"--max-p2", fmt::format("the largest p^2 is {}", max_p2),
                             fmt::format("for {}, give 0 to {}", deck::quote(product), limit)});
  }
  std::vector<Multiplet const*> hadrons;
  hadrons.reserve(names.size());
  for (auto const& name : names) hadrons.push_back(&table.find(name));
  return hadrons;
}

std::size_t occurrences(ProductSpace const& space, Irrep const& irrep, int isospin) {
  if (irrep.half_integer != space.is_fermion()) return 0;
  std::size_t count = 0;
  for (auto const& orbit : space.orbits) count += Seeds(space, orbit, irrep, isospin).count();
  return count;
}

}  // namespace

Channel::Channel(Request request, Table const& table)
    : request_(std::move(request)),
      max_p2_(request_.max_p2.value_or(std::max(1, squared(request_.momentum)))) {
  if (request_.twice_isospin.value_or(0) < 0)
    throw InputError(Problem{"--isospin", "it is negative", "give a component as i3"});
  irreps_ = physics::irreps_of(orient(request_.momentum).standard);
  add_singles(table);
  add_products(table);
  if (spaces_.empty())
    throw InputError(Problem{"--hadrons", "none are given", "name some, or a basis with single"});
  check_hadrons();
}

void Channel::add_singles(Table const& table) {
  auto const& [names, derivatives, has_hybrids] = request_.singles;
  if (names.empty() && (derivatives != 0 || !has_hybrids)) {
    throw InputError(Problem{derivatives != 0 ? "--derivatives" : "--single",
                             "there is no basis of single hadrons to apply that to",
                             "name its flavor with single, by a hadron such as pi"});
  }
  for (auto const& name : names) {
    auto const& example = table.find(name, "--single");
    int const most =
        example.is_baryon ? physics::most_baryon_derivatives : physics::most_meson_derivatives;
    if (derivatives < 0 || derivatives > most) {
      throw InputError(Problem{"--derivatives", fmt::format("their number is {}", derivatives),
                               fmt::format("for {}, give 0 to {}", deck::quote(name), most)});
    }
    for (int count = 0; count <= derivatives; ++count) {
      for (auto const& hadron : table.basis(example, count)) {
        if (has_hybrids || !hadron.continuum.value().is_hybrid)
          add_space({&hadron}, name, squared(request_.momentum), table);
      }
    }
  }
  single_spaces_ = spaces_.size();
}

void Channel::add_products(Table const& table) {
  for (auto const& product : request_.products)
    add_space(hadrons_of(product, max_p2_, table), product, max_p2_, table);
}

void Channel::add_space(std::vector<Multiplet const*> const& hadrons, std::string const& name,
                        int max_p2, Table const& table) {
  auto const has = [&](std::vector<Multiplet const*> const& list) {
    return std::ranges::any_of(spaces_, [&](ProductSpace const& earlier) {
      return std::ranges::is_permutation(earlier.hadrons, list);
    });
  };
  if (has(hadrons)) {
    throw InputError(Problem{"--hadrons", deck::quote(name) + " is repeated",
                             "give each product once; in a deck, one with commas needs quotes"});
  }
  if (spaces_.empty()) {
    first_name_ = name;
  } else if (quark_numbers(hadrons) != quark_numbers(spaces_.front().hadrons)) {
    throw InputError(Problem{
        "--hadrons",
        fmt::format("{} and {} differ in flavor or baryon number, so they share no channel",
                    deck::quote(first_name_), deck::quote(name)),
        "check which are antiparticles, such as Kbar, and in a deck that a product with commas "
        "has quotes"});
  }
  std::optional<GParity> parity;
  if (request_.g_parity) {
    if (quark_numbers(hadrons) != QuarkNumbers{}) {
      throw InputError(Problem{"--g-parity",
                               fmt::format("the flavor of {} has no G-parity", deck::quote(name)),
                               "leave it out: it needs as many quarks as antiquarks of u and d, "
                               "and of each other flavor"});
    }
    parity.emplace(*request_.g_parity);
    for (auto const* hadron : hadrons)
      parity->images.push_back(table.conjugate_of(hadron, hadrons));
    if (has(parity->images)) return;
  }
  spaces_.emplace_back(hadrons, orient(request_.momentum).standard, max_p2, parity);
}

// Products of different numbers of hadrons cannot depend on each other. A basis is independent in
// itself, and its local hadrons show whether it repeats another.
void Channel::check_hadrons() const {
  Each<std::vector<Multiplet const*>> used;
  int derivatives = 0;
  for (auto const& space : products()) {
    if (space.hadrons.size() == 1)
      derivatives = std::max(derivatives, space.hadrons[0]->derivatives);
  }
  for (std::size_t k = 0; k < spaces_.size(); ++k) {
    auto const& space = spaces_[k];
    if (k < single_spaces_ && space.hadrons[0]->derivatives > derivatives) continue;
    auto& list = used.at(space.hadrons.size() - 1);
    list.insert(list.end(), space.hadrons.begin(), space.hadrons.end());
    if (space.parity)
      list.insert(list.end(), space.parity->images.begin(), space.parity->images.end());
  }
  for (auto const& list : used)
    check_independent(list, request_.products.empty() ? "--single" : "--hadrons");
}

std::vector<int> Channel::isospins() const {
  std::set<int> found;
  for (auto const& space :
       std::span(spaces_).first(single_spaces_ > 0 ? single_spaces_ : spaces_.size())) {
    auto const own = space.twice_isospins();
    for (int total = std::reduce(own.begin(), own.end()); total >= 0; total -= 2) {
      if (!physics::couple(own, total, total).empty()) found.insert(total);
    }
  }
  return {found.begin(), found.end()};
}

int Channel::isospin() const {
  if (request_.twice_isospin) return *request_.twice_isospin;
  auto const all = isospins();
  if (all.size() == 1) return all.front();
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), half_integer);
  throw InputError(Problem{"--isospin", "these hadrons can have several isospins",
                           fmt::format("choose from {}", fmt::join(names, ", "))});
}

int Channel::third() const {
  int const total = isospin();
  int const third = request_.twice_third.value_or(total);
  if (std::abs(third) <= total && (total + third) % 2 == 0) return third;
  throw InputError(Problem{
      "--i3",
      fmt::format("isospin {} has no component {}", half_integer(total), half_integer(third)),
      "go down from the isospin in steps of 1"});
}

void Channel::drop_orbits(
    std::function<bool(ProductSpace const&, Orbit const&)> const& is_unwanted) {
  for (auto& space : spaces_)
    std::erase_if(space.orbits, [&](Orbit const& orbit) { return is_unwanted(space, orbit); });
}

std::size_t Channel::count(Irrep const& irrep, int twice_isospin) const {
  std::size_t count = 0;
  for (auto const& space : spaces_) count += occurrences(space, irrep, twice_isospin);
  return count;
}

Projector Channel::projector(ProductSpace const& space, std::size_t count, Irrep const& irrep,
                             int row, physics::CubicElement const& turn) const {
  auto const couplings = physics::couple(space.twice_isospins(), isospin(), third());
  Projector own(space, irrep, row - 1, couplings, false, turn);
  if (count * own.most_terms() <= most_terms_in_own_spins) return own;
  return {space, irrep, row - 1, couplings, true, turn};
}

std::vector<Projection> Channel::projections(Irrep const& irrep) const {
  // All are counted first, to refuse before any is made.
  std::vector<ProductSpace const*> used;
  double terms = 0;
  for (auto const& space : spaces_) {
    std::size_t const count = occurrences(space, irrep, isospin());
    if (count == 0) continue;
    used.push_back(&space);
    terms += count * projector(space, count, irrep, 1, {}).most_terms();
    if (terms <= most_terms) continue;
    throw InputError(
        Problem{"--max-p2",
                fmt::format("the channel's operators may have more than {:.0f} terms", most_terms),
                "lower it"});
  }
  std::vector<Projection> all;
  for (auto const* space : used) {
    for (auto const& orbit : space->orbits) {
      for (auto const& seed : Seeds(*space, orbit, irrep, isospin()).independent())
        all.push_back({space, &orbit, seed});
    }
  }
  return all;
}

Definitions Channel::define(std::vector<Projection> const& projections, Irrep const& irrep, int row,
                            physics::Momentum const& momentum) const {
  Definitions definitions;
  for (auto const& space : spaces_) {
    std::size_t const count = std::ranges::count(projections, &space, &Projection::space);
    if (count == 0) continue;
    auto const own = projector(space, count, irrep, row, orient(momentum).rotation);
    for (auto const& each : projections) {
      if (each.space == &space) definitions.add(each.name, space, own, *each.orbit, each.seed);
    }
  }
  return definitions;
}

std::string Projection::name_by_spin() const {
  auto const& hadron = *space->hadrons.front();
  if (space->hadrons.size() > 1 || !hadron.continuum) return {};
  if (!space->helicities) return hadron.name;
  return hadron.name + "_h" + half_integer_in_name(hadron.spins() - 1 - 2 * seed.spins[0]);
}

std::string momentum_in_name(physics::Momentum const& momentum) {
  bool const has_two_digits = std::ranges::any_of(momentum, [](int n) { return std::abs(n) > 9; });
  std::string name = fmt::format("{}", fmt::join(momentum, has_two_digits ? "x" : ""));
  std::ranges::replace(name, '-', 'm');
  return name;
}

std::string joined_hadrons(ProductSpace const& space, std::string_view separator) {
  std::string text;
  for (auto const* hadron : space.hadrons)
    text.append(text.empty() ? "" : separator).append(hadron->name);
  return text;
}
}  // namespace quarkloom::operators
