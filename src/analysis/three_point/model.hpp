// analysis/three_point/model.hpp: two- and three-point functions as sums over states with priors.
//
// Every parameter is in units of its prior, and so is expected at 0 +- 1.
#pragma once
#include <span>
#include <vector>

#include "analysis/three_point/element.hpp"

namespace quarkloom::analysis {
class ThreePointModel {
 public:
  /// `states` are at each end, the lowest included. `scale` is the size of a matrix element.
  ThreePointModel(Element const& element, int states, double scale);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// In units of the scale: how far the elements of higher states lie from those of a conserved
  /// charge, which joins only equal states and is the same for all.
  double spread = 1;

  /// One term of an end's two-point function, whose lowest has the amplitude 1.
  struct Term {
    double gap = 0, amplitude = 1;
    double overlap = 1;  // the size that it has at an end of a three-point function
    bool oscillates = false, is_positive = false;

    [[nodiscard]] double at(int time) const;  // without either factor, over the lowest term
  };

  struct End {
    double energy = 0;
    std::vector<Term> terms;
    double backward_gap = 0, backward = 0, constant = 0;
    Shape const* shape = nullptr;

    /// The two-point function over the forward part of its lowest state.
    [[nodiscard]] double excess(int time) const;
  };

  /// The model for some parameters.
  struct Values {
    End sink, source;
    std::vector<double> elements;  // [sink term, source term]
    std::vector<double> outside;  // for each term of either end: what a sum has beyond the two ends
    bool is_summed = false;
    double mirror = 0;              // a sum has this times itself at the period less the separation
    std::size_t first_element = 0;  // among the parameters

    /// Over all insertion times on one way, without the lowest states' exponentials.
    [[nodiscard]] double sum(int separation) const;
    /// As Element::values.
    [[nodiscard]] double three_point(InsertionTime time) const;
  };
  [[nodiscard]] Values at(std::span<double const> parameters) const;

 private:
  [[nodiscard]] End end_at(TwoPoint const& side, double const*& next) const;

  Element const* element_;
  int states_;
  double scale_;
  std::size_t size_ = 0;
};
}  // namespace quarkloom::analysis
