// kernels/elementals/mesons.hpp: the meson elementals of a time slice, with their work shared.
//
// Each letter is W = -(1 + cos q) (F - B) + i sin q (F + B), where q depends on the momentum. So a
// name with n letters is a sum of up to 2^n fields that do not depend on it, each of which can be
// summed for all momenta at once. Fields whose first steps agree share those. Of an elemental and
// its adjoint only one is computed, or the upper triangle of both.
#pragma once
#include <map>

#include "kernels/elementals/elementals.hpp"
#include "physics/operator.hpp"

namespace quarkloom::kernels {
class Mesons {
 public:
  /// Without `shares_momenta`, each momentum has its own fields, one for each name. That is less
  /// work if a sum costs as much for each further momentum, as on a GPU.
  Mesons(std::span<physics::Elemental const> wanted, Triple const& lattice, std::size_t vectors,
         bool shares_momenta);

  /// Takes a field for each derivative.
  void compute(ElementalKernels& kernels);

  /// [i, j] of one that was wanted.
  [[nodiscard]] std::span<Complex const> operator[](physics::Elemental const& elemental) const {
    return matrices_.at(elemental);
  }

  /// One sum over sites, of the vectors with the field that these steps make.
  struct Product {
    std::vector<LinkStep> steps;
    std::vector<MesonSum> sums;
    bool upper_only = false;
  };
  [[nodiscard]] std::vector<Product> const& products() const { return products_; }

 private:
  [[nodiscard]] bool is_halved(physics::Elemental const& elemental) const;
  void add_products(std::vector<physics::Elemental> const& group);
  void fill_adjoints();

  Triple lattice_;
  std::size_t vectors_;
  bool shares_momenta_;
  std::map<physics::Elemental, std::vector<Complex>> matrices_;  // with the adjoint of each
  std::vector<Product> products_;
};
}  // namespace quarkloom::kernels
