// support/point_project.hpp: a point-to-all deck with random propagators on disk.
#pragma once
#include <array>
#include <string>
#include <vector>

#include "support/project.hpp"

namespace quarkloom::support {
/// [t], each [z, y, x, sink spin, source spin, sink colour, source colour] as Chroma has it.
using Propagator = std::vector<Values>;

/// Nothing relates the two ends of these propagators, as if they were smeared differently.
struct PointData {
  PointData(std::array<int, 4> lattice, std::array<int, 4> position, unsigned seed = 1);

  std::array<int, 4> extents, source;  // x, y, z, t
  std::string record;                  // antiperiodic, unless it is changed
  bool single_precision = false;
  Propagator light, strange;

  /// Of a site in a time slice, from the source.
  [[nodiscard]] Complex phase(physics::Momentum p, std::size_t site) const;
};

/// As matrix_deck(), with propagators, a strange quark and the hadrons kp, sigma and wide.
[[nodiscard]] std::string point_deck(std::vector<std::string> const& operators,
                                     std::string const& separations = "[1, 2, -3]");

/// The correlators by distillation, with a vector for each site and colour. No separation may be 0.
[[nodiscard]] Correlators by_distillation(std::string const& deck_text, PointData const& data);

class PointProject {
 public:
  PointProject(std::string const& deck_text, PointData const& data);

  [[nodiscard]] std::filesystem::path path(std::string const& name) const { return folder_ / name; }
  void write(PointData const& data, int config) const;

  /// On the CPU, unless another is given. Replaces earlier outputs.
  [[nodiscard]] Computed run(study::Options const& options = {},
                             kernels::Device* device = nullptr) const;
  [[nodiscard]] campaign::Report plan(study::Options const& options = {}) const;

 private:
  TemporaryFolder folder_;
};
}  // namespace quarkloom::support
