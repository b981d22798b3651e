// analysis/folding.hpp: brings a correlator to the separations that the analysis uses.
#pragma once
#include <string>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/options.hpp"
#include "analysis/shape.hpp"

namespace quarkloom::analysis {
struct Folded {
  /// Separations are positive, ascending, within the options' range and at most half a period.
  /// Sources that are the sinks in another order have the sinks' order.
  Data data;
  std::vector<Shape> shapes;  // [sink, source]
  /// Positions in `shapes` of a periodic meson's elements whose sign nothing gives. They are even.
  std::vector<std::size_t> open_signs;

  [[nodiscard]] Shape const& shape(std::size_t sink, std::size_t source) const {
    return shapes[sink * data.sources.size() + source];
  }
  /// The shape of any combination of the elements.
  [[nodiscard]] Shape common_shape() const;
};

/// Averages a meson's forward and backward parts, unless the data show that they differ.
/// Throws InputError if fewer than three separations are left.
[[nodiscard]] Folded fold(Data const& data, Options const& options,
                          std::vector<std::string>& notes);
}  // namespace quarkloom::analysis
