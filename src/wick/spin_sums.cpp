#include "wick/spin_sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "physics/spin.hpp"
#include "tensor/interner.hpp"
#include "tensor/sum.hpp"
#include "wick/limits.hpp"

namespace quarkloom::wick {
namespace {
using tensor::Tally;

// Terms that cancel less than this leave a correlator 12 digits.
constexpr double near_cancellation = 0.01;

using Spin = std::vector<Complex>;  // as in a Vertex

/// A hadron without its spins.
struct Slot {
  std::vector<physics::Field> fields;
  physics::Elemental elemental;

  auto operator<=>(Slot const&) const = default;
  [[nodiscard]] bool is_odd() const { return fields.size() % 2 == 1; }
};

/// A coefficient times a spin tensor in each slot.
using SpinIds = std::array<std::uint32_t, tensor::max_vertices / 2>;
using Products = std::vector<std::pair<SpinIds, Complex>>;

/// Terms that differ in their spin tensors alone.
struct LikeTerms {
  std::vector<std::size_t> terms;
  Products products;
  double size = 0;  // of the terms as they were written
};

double size_of(Spin const& spin) {
  return std::transform_reduce(spin.begin(), spin.end(), 0.0, std::plus(), Tally::size_of);
}

Spin totals(std::vector<Tally> const& tallies) {
  Spin spin(tallies.size());
  std::ranges::transform(tallies, spin.begin(),
                         [](Tally const& tally) { return tally.cancels() ? 0.0 : tally.total(); });
  return spin;
}

void check_count(std::size_t products) {
  if (products <= max_pairings) return;
  throw LimitError(fmt::format("more than {:.0f} products of spin matrices", max_pairings));
}

/// The mean over all orders of equal slots. Empty if no two are equal.
std::optional<Products> symmetrised(Products products, std::vector<Slot> const& slots) {
  if (std::ranges::adjacent_find(slots) == slots.end()) return {};
  for (std::size_t last = 1; last < slots.size(); ++last) {
    std::size_t const first = std::ranges::find(slots, slots[last]) - slots.begin();
    std::map<SpinIds, Tally> sums;
    for (auto const& [ids, coefficient] : products) {
      for (std::size_t k = first; k <= last; ++k) {
        SpinIds exchanged = ids;
        std::swap(exchanged.at(k), exchanged.at(last));
        sums[exchanged].add(k != last && slots[k].is_odd() ? -coefficient : coefficient);
      }
      check_count(sums.size());
    }
    products.clear();
    for (auto const& [ids, sum] : sums) {
      if (!sum.cancels()) products.emplace_back(ids, sum.total() / double(last - first + 1));
    }
  }
  return products;
}

class Summer {
 public:
  /// Files a term with its family, with its hadrons sorted by slot.
  void add(std::size_t index, physics::OperatorTerm const& term) {
    std::vector<Slot> slots;
    SpinIds ids{};
    Complex coefficient = term.coefficient;
    double size = Tally::size_of(coefficient);
    for (auto const& vertex : term.vertices) {
      size *= size_of(vertex.spin);
      slots.push_back({vertex.fields, vertex.elemental});
      std::size_t k = slots.size() - 1;
      ids.at(k) = id_of(vertex, slots.back());
      for (; k > 0 && slots[k] < slots[k - 1]; --k) {
        if (slots[k].is_odd() && slots[k - 1].is_odd()) coefficient = -coefficient;
        std::swap(slots[k], slots[k - 1]);
        std::swap(ids.at(k), ids.at(k - 1));
      }
    }
    LikeTerms& family = families_[std::move(slots)];
    family.terms.push_back(index);
    family.products.emplace_back(ids, coefficient);
    family.size += size;
  }

  /// The order as written comes first, since a product of sums is still one in that order.
  void replace_cancelling(SpinSums& result) {
    std::size_t const written = spins_.size();
    for (auto& [slots, family] : families_) {
      spins_.resize(written);
      bool cancels = take_sum(family.products, slots.size(), family);
      if (auto const mean = symmetrised(family.products, slots)) {
        cancels = take_sum(*mean, slots.size(), family) || cancels;
      }
      if (!cancels) continue;
      for (auto const index : family.terms) result.is_replaced[index] = true;
      for (auto const& [ids, coefficient] : family.products) {
        auto& term = result.sums.emplace_back(physics::OperatorTerm{coefficient, {}});
        for (std::size_t k = 0; k < slots.size(); ++k)
          term.vertices.push_back({slots[k].fields, spins_[ids.at(k)], slots[k].elemental});
      }
    }
  }

 private:
  /// Its largest entry is 1, at `pivot`, where all later ones of its basis have 0.
  struct BasisTensor {
    std::uint32_t id;
    std::size_t pivot;
  };
  using Coordinates = std::vector<std::pair<std::uint32_t, Complex>>;

  /// Sorts the quarks of a local baryon in `slot`.
  std::uint32_t id_of(physics::Vertex const& vertex, Slot& slot) {
    bool const is_local_baryon = slot.is_odd() && slot.elemental.name == physics::local_elemental;
    words_.resize(vertex.spin.size() * sizeof(Complex) / sizeof(std::uint32_t));
    std::memcpy(words_.data(), vertex.spin.data(), vertex.spin.size() * sizeof(Complex));
    if (is_local_baryon) {
      for (auto const field : vertex.fields) words_.push_back(2 * field.flavor + field.bar);
      std::ranges::sort(slot.fields);
    }
    auto const [id, is_new] = ids_.intern(words_);
    if (is_new) spins_.push_back(is_local_baryon ? with_sorted_quarks(vertex).spin : vertex.spin);
    return id;
  }

  /// Gives `family` the sum of `products` if that is much smaller, and returns whether it was.
  bool take_sum(Products products, std::size_t slots, LikeTerms& family) {
    for (std::size_t slot = 0; slot < slots; ++slot) products = in_one_basis(products, slot);
    double total = 0;
    for (auto const& [ids, coefficient] : products) {
      double size = Tally::size_of(coefficient);
      for (auto const id : std::span(ids).first(slots)) size *= size_of(spins_[id]);
      total += size;
    }
    if (total >= near_cancellation * family.size) return false;
    family.products = std::move(products);
    family.size = total;
    return true;
  }

  /// Adds up the products that differ in `slot` alone, and writes the sums in independent tensors.
  /// Proportional sums are taken once, so that their rounding cancels along with them in the next
  /// slot, and each factor of a product of sums keeps its own digits.
  Products in_one_basis(Products const& products, std::size_t slot) {
    std::map<SpinIds, tensor::Sum> rows;
    for (auto [ids, coefficient] : products) {
      std::uint32_t const id = std::exchange(ids.at(slot), 0);
      rows[ids].push_back({tensor::index_of(id), coefficient});
    }
    tensor::SumTable distinct;
    std::vector<Coordinates> coordinates;  // of each distinct sum
    std::vector<BasisTensor> basis;
    Products result;
    for (auto& [ids, row] : rows) {
      tensor::tidy(row);
      if (row.empty()) continue;
      auto const [sum, scale] = distinct.intern(std::move(row));
      if (sum == coordinates.size()) coordinates.push_back(eliminate(distinct[sum], basis));
      for (auto const& [id, value] : coordinates[sum]) {
        result.emplace_back(ids, scale * value).first.at(slot) = id;
      }
      check_count(result.size());
    }
    return result;
  }

  /// Gaussian elimination of a sum of tensors. What is left of it joins the basis.
  Coordinates eliminate(tensor::Sum const& sum, std::vector<BasisTensor>& basis) {
    std::vector<Tally> tallies;
    auto const add = [&](std::uint32_t id, Complex factor) {
      tallies.resize(spins_[id].size());
      for (std::size_t k = 0; k < tallies.size(); ++k) tallies[k].add(factor * spins_[id][k]);
    };
    for (auto const& [index, value] : sum) add(tensor::number_in(index), value);
    Coordinates coordinates;
    for (auto const [id, pivot] : basis) {
      if (tallies[pivot].cancels()) continue;
      add(id, -coordinates.emplace_back(id, tallies[pivot].total()).second);
    }
    Spin rest = totals(tallies);
    std::size_t const pivot = std::ranges::max_element(rest, {}, Tally::size_of) - rest.begin();
    Complex const largest = rest[pivot];
    if (largest == 0.0) return coordinates;
    for (auto& value : rest) value /= largest;
    basis.push_back({static_cast<std::uint32_t>(spins_.size()), pivot});
    spins_.push_back(std::move(rest));
    coordinates.emplace_back(basis.back().id, largest);
    return coordinates;
  }

  std::map<std::vector<Slot>, LikeTerms> families_;
  std::vector<Spin> spins_;  // those written, then the bases of one family
  tensor::Interner ids_;
  std::vector<std::uint32_t> words_;
};
}  // namespace

physics::Vertex with_sorted_quarks(physics::Vertex const& baryon) {
  constexpr std::size_t n = physics::spins;
  physics::Vertex sorted = baryon;
  std::ranges::sort(sorted.fields);
  std::vector<Tally> tallies(baryon.spin.size());
  std::array<std::size_t, 3> order{0, 1, 2};
  double count = 0;
  do {
    if (!std::ranges::equal(order, sorted.fields, {}, [&](auto k) { return baryon.fields[k]; }))
      continue;
    ++count;
    for (std::size_t flat = 0; flat < tallies.size(); ++flat) {
      std::array const spins{flat / (n * n), flat / n % n, flat % n};
      tallies[(spins[order[0]] * n + spins[order[1]]) * n + spins[order[2]]].add(baryon.spin[flat]);
    }
  } while (std::ranges::next_permutation(order).found);
  sorted.spin = totals(tallies);
  for (auto& value : sorted.spin) value /= count;
  return sorted;
}

SpinSums sum_cancelling_spins(physics::Operator const& op) {
  Summer summer;
  for (std::size_t k = 0; k < op.terms.size(); ++k) summer.add(k, op.terms[k]);
  SpinSums result{std::vector<bool>(op.terms.size()), {}};
  summer.replace_cancelling(result);
  return result;
}
}  // namespace quarkloom::wick
