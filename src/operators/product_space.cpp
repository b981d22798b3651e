#include "operators/product_space.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace quarkloom::operators {
namespace {
using physics::Momentum;

std::vector<Momentum> momenta_up_to(int max_p2) {
  std::vector<Momentum> all;
  int const reach = static_cast<int>(std::sqrt(max_p2));
  for (int z = -reach; z <= reach; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (squared({x, y, z}) <= max_p2) all.push_back({x, y, z});
      }
    }
  }
  return all;
}

std::vector<Each<Momentum>> choices(std::size_t hadrons, Momentum total, int max_p2) {
  // The first hadron takes what the others leave.
  std::vector<Each<Momentum>> all{{total}};
  auto const allowed = momenta_up_to(max_p2);
  for (std::size_t k = 1; k < hadrons; ++k) {
    for (auto const& earlier : std::exchange(all, {})) {
      for (auto const& p : allowed) {
        auto& choice = all.emplace_back(earlier);
        choice.at(k) = p;
        for (std::size_t axis = 0; axis < 3; ++axis) choice[0].at(axis) -= p.at(axis);
      }
    }
  }
  std::erase_if(all, [&](auto const& choice) { return squared(choice[0]) > max_p2; });
  return all;
}

/// All that take the hadrons `from` to the order of `hadrons`.
std::vector<Exchange> exchanges_of(std::vector<Multiplet const*> const& from,
                                   std::vector<Multiplet const*> const& hadrons) {
  std::vector<Exchange> all;
  Each<int> to{0, 1, 2};
  for (bool more = true; more;
       more = std::next_permutation(to.begin(), to.begin() + std::ssize(hadrons))) {
    Exchange exchange{to};
    bool keeps_kinds = true;
    for (std::size_t k = 0; k < hadrons.size(); ++k) {
      keeps_kinds = keeps_kinds && hadrons[to.at(k)] == from[k];
      for (std::size_t j = 0; j < k; ++j) {
        if (to.at(j) > to.at(k) && hadrons[j]->is_baryon && hadrons[k]->is_baryon)
          exchange.sign *= -1;
      }
    }
    if (keeps_kinds) all.push_back(exchange);
  }
  return all;
}

/// An orbit is known by its choice with the largest key, which has large momenta first and along z.
auto key_of(Each<Momentum> const& momenta) {
  Each<std::array<int, 4>> key{};
  std::ranges::transform(momenta, key.begin(), [](Momentum const& p) {
    return std::array{squared(p), p[2], p[1], p[0]};
  });
  return key;
}
}  // namespace

ProductSpace::ProductSpace(std::vector<Multiplet const*> multiplets, Momentum total, int max_p2,
                           std::optional<GParity> g_parity)
    : hadrons(std::move(multiplets)),
      parity(std::move(g_parity)),
      group(physics::little_group(total)) {
  if (hadrons.size() == 1 && hadrons[0]->continuum && squared(total) > 0)
    helicities = on_annihilated(hadrons[0]->spins() - 1, physics::rotation_from_z(total));
  auto const plain = exchanges_of(hadrons, hadrons);
  std::vector<Exchange> after_g;
  if (parity) {
    std::ranges::copy(physics::little_group(total), std::back_inserter(group));
    for (std::size_t k = 0; k < hadrons.size(); ++k)
      conjugations_.push_back(hadrons[k]->g_conjugation(*parity->images[k]).value());
    conjugations_[0] = Complex(parity->sign) * conjugations_[0];
    after_g = exchanges_of(parity->images, hadrons);
    if (!after_g.empty()) reordering = after_g.front();
  }
  for (std::size_t g = 0; g < group.size(); ++g) {
    auto& matrices = spin.emplace_back();
    for (std::size_t k = 0; k < hadrons.size(); ++k)
      matrices.push_back(helicities ? adjoint(*helicities) * action(g, k, {}) : action(g, k, {}));
  }
  for (auto const& momenta : choices(hadrons.size(), total, max_p2)) {
    if (auto orbit = orbit_of(momenta, plain, after_g)) orbits.push_back(std::move(*orbit));
  }
  std::ranges::sort(orbits, {}, [](Orbit const& orbit) {
    auto const& p = orbit.momenta;
    return std::pair(squared(p[0]) + squared(p[1]) + squared(p[2]), key_of(p));
  });
}

std::optional<Orbit> ProductSpace::orbit_of(Each<Momentum> const& momenta,
                                            std::vector<Exchange> const& plain,
                                            std::vector<Exchange> const& after_g) const {
  Orbit orbit{momenta};
  for (std::size_t g = 0; g < group.size(); ++g) {
    for (auto const& exchange : conjugates(g) ? after_g : plain) {
      Each<Momentum> image{};
      for (std::size_t k = 0; k < hadrons.size(); ++k)
        image.at(exchange.to.at(k)) = group[g](momenta.at(k));
      if (key_of(image) > key_of(momenta)) return {};
      if (image == momenta) orbit.stabiliser.emplace_back(g, exchange);
    }
  }
  return orbit;
}

physics::SmallMatrix ProductSpace::action(std::size_t element, std::size_t hadron,
                                          physics::CubicElement const& turn) const {
  auto matrix = hadrons[hadron]->matrix(turn * group[element]);
  if (helicities) matrix = matrix * *helicities;
  return conjugates(element) ? conjugations_[hadron] * matrix : matrix;
}

bool ProductSpace::is_fermion() const {
  return std::ranges::count(hadrons, true, &Multiplet::is_baryon) % 2 == 1;
}

QuarkNumbers quark_numbers(std::vector<Multiplet const*> const& hadrons) {
  QuarkNumbers numbers{};
  for (auto const* hadron : hadrons)
    hadron->components.front().front().content.count_quarks(numbers);
  return numbers;
}

std::vector<int> ProductSpace::twice_isospins() const {
  std::vector<int> isospins;
  isospins.reserve(hadrons.size());
  for (auto const* hadron : hadrons) isospins.push_back(hadron->twice_isospin());
  return isospins;
}
}  // namespace quarkloom::operators
