#include "operators/multiplet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/error.hpp"

namespace quarkloom::operators {
namespace {
constexpr double tolerance = 1e-12;

[[noreturn]] void refuse(Multiplet const& multiplet, std::string const& cause, std::string remedy) {
  throw InputError(Problem{multiplet.place,
                           fmt::format("in the hadron {}, {}", multiplet.name, cause),
                           std::move(remedy)});
}

bool is_negligible(QuarkContent const& rest, QuarkContent const& scale) {
  return rest.norm() <= tolerance * tolerance * scale.norm();
}

void check_norms(Multiplet const& multiplet) {
  auto const& spins = multiplet.components.front();
  double const norm = spins.front().content.norm();
  for (auto const& a : spins) {
    if (bool const is_usable = a.content.norm() > 1e-20 && a.content.norm() < 1e20; !is_usable) {
      refuse(multiplet, a.name + " vanishes, or is of an absurd size",
             "check its symmetry, which for a baryon must be total in flavor and spin");
    }
    for (auto const& b : spins) {
      if (std::abs(a.content.overlap(b.content) / norm - (&a == &b ? 1.0 : 0.0)) <= tolerance)
        continue;
      refuse(multiplet,
             &a == &b ? fmt::format("{} has {:.6g} times the squared norm of {}", a.name,
                                    a.content.norm() / norm, spins.front().name)
                      : fmt::format("{} and {} are not orthogonal", a.name, b.name),
             "make the spin components orthogonal and of one norm");
    }
  }
}

void check_isospin(Multiplet const& multiplet) {
  auto const& all = multiplet.components;
  int const count = static_cast<int>(all.size());
  for (int spin = 0; spin < multiplet.spins(); ++spin) {
    if (auto const& top = all.front()[spin];
        !is_negligible(top.content.laddered(false), top.content)) {
      refuse(multiplet, top.name + " is not the highest member of an isospin multiplet",
             "list all members, from the highest third component down");
    }
    for (int member = 0; member < count; ++member) {
      auto const& own = all[member][spin];
      QuarkContent rest = own.content.laddered(true);
      bool const is_last = member + 1 == count;
      double const factor = std::sqrt((member + 1) * (count - 1 - member));
      if (!is_last) rest.add(-factor, all[member + 1][spin].content);
      if (is_negligible(rest, own.content)) continue;
      refuse(multiplet,
             is_last ? own.name + " is not the lowest member of an isospin multiplet"
                     : fmt::format("lowering the isospin of {} does not give {:.6g} times {}",
                                   own.name, factor, all[member + 1][spin].name),
             "list all members, with the signs that follow from u -> d and dbar -> -ubar");
    }
  }
}

/// Column k has the shares of the highest member's components in image(k).
template <class Image>
physics::SmallMatrix in_components(Multiplet const& multiplet, Image const& image) {
  auto const& basis = multiplet.components.front();
  physics::SmallMatrix result{multiplet.spins()};
  for (int from = 0; from < result.size; ++from) {
    QuarkContent const content = image(from);
    for (int to = 0; to < result.size; ++to) {
      Complex const entry = basis[to].content.overlap(content) / basis[to].content.norm();
      if (std::abs(entry) > tolerance) result(to, from) = entry;
    }
  }
  return result;
}

/// Whether the shares in a column of `matrix` are all of `content`.
bool lies_in(Multiplet const& multiplet, QuarkContent const& content,
             physics::SmallMatrix const& matrix, int column) {
  QuarkContent rest = content;
  for (int to = 0; to < matrix.size; ++to)
    rest.add(-matrix(to, column), multiplet.components.front()[to].content);
  return is_negligible(rest, content);
}

// Rotations commute with isospin, so the other members follow.
void check_rotations(Multiplet const& multiplet) {
  auto const& spins = multiplet.components.front();
  for (auto const& g : physics::little_group({})) {
    auto const matrix = multiplet.matrix(g);
    for (int from = 0; from < matrix.size; ++from) {
      if (lies_in(multiplet, spins[from].content.rotated(g), matrix, from)) continue;
      refuse(multiplet,
             fmt::format("a rotation or reflection of {} leads outside the spin components",
                         spins[from].name),
             "list all components, with one parity");
    }
  }
}
}  // namespace

physics::SmallMatrix Multiplet::matrix(physics::CubicElement const& g) const {
  if (continuum) {
    return Complex(g.parity < 0 ? continuum->parity : 1) * on_annihilated(spins() - 1, g.spinor);
  }
  return in_components(*this,
                       [&](int from) { return components.front()[from].content.rotated(g); });
}

physics::SmallMatrix on_annihilated(int twice_spin, physics::SmallMatrix const& spinor) {
  auto matrix = physics::on_spin(twice_spin, spinor);
  for (auto& entry : matrix.entries)
    entry = std::norm(entry) > tolerance * tolerance ? std::conj(entry) : 0;
  return matrix;
}

std::optional<physics::SmallMatrix> Multiplet::g_conjugation(Multiplet const& other) const {
  if (is_baryon || other.spins() != spins() || other.members.size() != members.size()) return {};
  auto const image = [&](int from) { return components.front()[from].content.g_conjugated(); };
  auto matrix = in_components(other, image);
  for (int from = 0; from < spins(); ++from) {
    if (!lies_in(other, image(from), matrix, from)) return {};
  }
  return matrix;
}

void Multiplet::check() const {
  check_norms(*this);
  check_isospin(*this);
  check_rotations(*this);
}

// Gram and Schmidt's method on the highest members, since lowering keeps any relation among them.
void check_independent(std::vector<Multiplet const*> const& multiplets, char const* option) {
  std::vector<std::pair<Multiplet const*, QuarkContent>> basis;
  for (auto const* multiplet : multiplets) {
    if (std::ranges::any_of(basis, [&](auto const& known) { return known.first == multiplet; }))
      continue;
    for (auto const& component : multiplet->components.front()) {
      QuarkContent rest = component.content;
      double const norm = rest.norm();
      std::set<std::string> others;
      for (auto const& [owner, earlier] : basis) {
        Complex const overlap = earlier.overlap(rest);
        // Adding mere rounding would make every vector dense.
        if (std::norm(overlap) <= 1e-4 * tolerance * tolerance * norm) continue;
        rest.add(-overlap, earlier);
        if (std::norm(overlap) > tolerance * norm) others.insert(owner->name);
      }
      if (is_negligible(rest, component.content)) {
        throw InputError(Problem{option,
                                 fmt::format("as quark fields, {} is a linear combination of {}",
                                             multiplet->name, fmt::join(others, ", ")),
                                 "use only independent hadrons, or the operators repeat"});
      }
      basis.emplace_back(multiplet, QuarkContent{}).second.add(1 / std::sqrt(rest.norm()), rest);
    }
  }
}
}  // namespace quarkloom::operators
