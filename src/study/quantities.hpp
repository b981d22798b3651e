// study/quantities.hpp: the numbers that are kept of each time pair, as sums of the expansion's
// outputs.
//
// They are the elements of each correlator, the one-point functions at the sink and then at the
// source, each by its operator's name, and the elements of each diagram. Checkpoints store them in
// that order.
#pragma once
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "study/operator_traits.hpp"
#include "tensor/expressions.hpp"

namespace quarkloom::study {
/// A list of weighted sums of outputs.
class Sums {
 public:
  /// Appends one.
  void add(std::span<std::size_t const> outputs, double weight = 1);

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] std::vector<Complex> evaluate(std::span<Complex const> outputs) const;

  /// Sets `matrices` to those of `all` that the `wanted` sums need, and returns sums of their
  /// outputs. Those that are not wanted are zero.
  [[nodiscard]] Sums narrowed(std::span<std::size_t const> wanted,
                              std::vector<tensor::Matrix> const& all,
                              std::vector<tensor::Matrix>& matrices) const;

 private:
  [[nodiscard]] std::span<std::size_t const> outputs_of(std::size_t sum) const;

  std::vector<std::size_t> starts_{0}, outputs_;
  std::vector<double> weights_;
};

/// Each number here is the position of a first quantity.
struct Quantities {
  struct Correlator {
    std::size_t elements = 0;
    std::map<std::string, std::size_t> diagrams;  // by label
  };

  std::vector<Correlator> correlators;
  std::map<int, std::size_t> at_sink, at_source;  // by operator
  Sums sums;
};

/// `outputs` are by sink and source, and `by_matrix` is from wick::part_by_label(). The outputs of
/// the one-point functions follow each other.
[[nodiscard]] Quantities list_sums(
    deck::Deck const& deck, std::map<std::pair<int, int>, std::size_t> const& outputs,
    std::map<std::size_t, std::map<std::string, std::size_t>> const& by_matrix,
    VacuumOperators const& vacuum, std::size_t first_one_point);
}  // namespace quarkloom::study
