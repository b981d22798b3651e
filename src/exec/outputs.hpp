// exec/outputs.hpp: the last, scalar stage of a time pair, on the host. See graph/projection.hpp.
#pragma once
#include <array>
#include <span>
#include <vector>

#include "schedule/schedule.hpp"

namespace quarkloom::exec {
class Outputs {
 public:
  explicit Outputs(schedule::Schedule const& schedule);

  /// `traces` are those of each scope. The result is valid until the next call.
  std::span<Complex const> evaluate(std::array<Complex const*, 3> const& traces);

 private:
  void add_values(std::array<Complex const*, 3> const& traces);
  void add_amplitudes(graph::AmplitudeTerm const& term);
  void project(graph::ProjectedMatrix const& matrix, Complex* outputs);

  schedule::Schedule const* schedule_;
  graph::Projection const* projection_;
  std::vector<std::uint8_t> phases_;    // of each trace
  std::vector<std::size_t> starts_{0};  // of each value
  std::vector<Complex> values_, factors_, amplitudes_, column_, outputs_;
};
}  // namespace quarkloom::exec
