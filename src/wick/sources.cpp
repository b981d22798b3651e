#include "wick/sources.hpp"

#include <utility>

#include "wick/limits.hpp"

namespace quarkloom::wick {
namespace {
using physics::Side;
using tensor::Symmetry;

tensor::Scope scope_of(Side side) {
  return side == Side::sink ? tensor::Scope::sink : tensor::Scope::source;
}
}  // namespace

Sources::Sources(tensor::Catalog& catalog, Quarks quarks, std::set<physics::Elemental> elementals,
                 bool use_symmetry, physics::DeclaredDerivatives derivatives)
    : catalog_(&catalog),
      quarks_(std::move(quarks)),
      elementals_(std::move(elementals)),
      use_symmetry_(use_symmetry),
      derivatives_(derivatives) {}

int Sources::input(Source const& source, tensor::Input properties) {
  auto const [at, is_new] = inputs_.try_emplace(source);
  if (is_new) {
    if (!catalog_->has_room()) throw LimitError("more than about 8000 distinct elementals");
    if (!use_symmetry_) properties = {properties.is_line, properties.rank, properties.scope};
    at->second = catalog_->add(properties);
    sources_.push_back(source);
  }
  return at->second;
}

tensor::Line Sources::line(int flavor, Side to, Side from, std::array<tensor::Edge, 2> edges) {
  int const quark = quarks_.of_flavor[flavor];
  bool const hermitian = quarks_.g5_hermitian[quark];
  int const pool = quarks_.pools.contains(quark) ? quarks_.pools[quark].at(kind_of_line(to, from))
                                                 : physics::no_pool;
  bool const mirrored = quarks_.conjugates.contains(flavor) ||
                        (hermitian && to == Side::source && from == Side::sink);
  if (mirrored) {
    std::swap(to, from);
    std::swap(edges[0], edges[1]);
  }
  Symmetry const symmetry =
      hermitian && to == from && pool == physics::no_pool ? Symmetry::hermitian : Symmetry::none;
  int const id =
      input(LineSource{quark, to, from, pool}, {true, 2, scope_of(to) | scope_of(from), symmetry});
  return {id, mirrored, edges};
}

tensor::Line Sources::inserted(std::array<int, 2> flavors, Side to, Side from,
                               std::array<tensor::Edge, 2> edges) {
  InsertedSource source{{quarks_.of_flavor[flavors[0]], quarks_.of_flavor[flavors[1]]}, to, from};
  bool const mirrored = to == Side::source && from == Side::sink;
  if (mirrored) {
    source = {{source.quarks[1], source.quarks[0]}, from, to};
    std::swap(edges[0], edges[1]);
  }
  return {input(source, {true, 2, tensor::Scope::insertion}), mirrored, edges};
}

tensor::SignedLabel Sources::label(physics::Elemental const& elemental, Side side) {
  tensor::Input properties{
      .rank = elemental.rank,
      .scope = scope_of(side),
      .antisymmetric_axes = physics::antisymmetric_axes(elemental, derivatives_)};
  auto const other = physics::adjoint_of(elemental, derivatives_);
  if (other && other->elemental == elemental)
    properties.symmetry = other->sign == 1 ? Symmetry::hermitian : Symmetry::antihermitian;
  bool const adjoint = use_symmetry_ && other && elemental < other->elemental &&
                       elementals_.contains(other->elemental);
  int const id = input(ElementalSource{adjoint ? other->elemental : elemental, side}, properties);
  auto label = catalog_->label_of({id, adjoint != (side == Side::source), adjoint ? 1 : 0});
  if (adjoint) label.sign = static_cast<std::int16_t>(label.sign * other->sign);
  return label;
}
}  // namespace quarkloom::wick
