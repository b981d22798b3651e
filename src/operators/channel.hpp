// operators/channel.hpp: the operators that some products of hadrons give in one frame.
//
// They are made in the standard frame and then rotated, so those of all directions are partners, as
// are those of all rows. Faults are InputErrors that name the options of `quarkloom operators`.
#pragma once
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "operators/definitions.hpp"
#include "operators/request.hpp"
#include "operators/table.hpp"

namespace quarkloom::operators {
/// One operator, in whichever row and direction.
struct Projection {
  ProductSpace const* space;
  Orbit const* orbit;
  Seed seed;
  std::string name;  // for the caller to give

  /// For one hadron of a spin J, which has at most one operator for each helicity: its name, with
  /// that helicity if it moves. Otherwise empty.
  [[nodiscard]] std::string name_by_spin() const;
};

class Channel {
 public:
  /// Takes all of the request but its irrep and row. The table must outlive it.
  Channel(Request request, Table const& table);

  /// Without the bases of single hadrons.
  [[nodiscard]] std::span<ProductSpace const> products() const {
    return std::span(spaces_).subspan(single_spaces_);
  }
  [[nodiscard]] std::vector<physics::Irrep> const& irreps() const { return irreps_; }
  [[nodiscard]] int max_p2() const { return max_p2_; }

  /// These three are twice the isospins, which are those of the bases if there are any. The last
  /// two throw if the request leaves a choice, or makes one that there is not.
  [[nodiscard]] std::vector<int> isospins() const;
  [[nodiscard]] int isospin() const;
  [[nodiscard]] int third() const;

  void drop_orbits(std::function<bool(ProductSpace const&, Orbit const&)> const& is_unwanted);

  [[nodiscard]] std::size_t count(physics::Irrep const& irrep, int twice_isospin) const;

  /// By product, and then by ascending momenta. Throws if they would have too many terms.
  [[nodiscard]] std::vector<Projection> projections(physics::Irrep const& irrep) const;

  /// Rows count from 1. The momentum may be any rotation of the request's.
  [[nodiscard]] Definitions define(std::vector<Projection> const& projections,
                                   physics::Irrep const& irrep, int row,
                                   physics::Momentum const& momentum) const;

 private:
  void add_singles(Table const& table);
  void add_products(Table const& table);
  /// Adds none if G-parity makes it one with an earlier product.
  void add_space(std::vector<Multiplet const*> const& hadrons, std::string const& name, int max_p2,
                 Table const& table);
  void check_hadrons() const;
  [[nodiscard]] Projector projector(ProductSpace const& space, std::size_t count,
                                    physics::Irrep const& irrep, int row,
                                    physics::CubicElement const& turn) const;

  Request request_;
  int max_p2_;
  std::vector<physics::Irrep> irreps_;
  std::vector<ProductSpace> spaces_;
  std::size_t single_spaces_ = 0;  // the first ones, from the bases
  std::string first_name_;
};

/// "001", "00m1", or "0x0x12" if a component has two digits.
[[nodiscard]] std::string momentum_in_name(physics::Momentum const& momentum);

/// "pi_pi".
[[nodiscard]] std::string joined_hadrons(ProductSpace const& space, std::string_view separator);
}  // namespace quarkloom::operators
