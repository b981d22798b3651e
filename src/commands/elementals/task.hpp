// commands/elementals/task.hpp: the files and datasets of one call, with its options checked.
#pragma once
#include <optional>
#include <vector>

#include "commands/elementals/elementals.hpp"
#include "formats/eigenvector_file.hpp"
#include "formats/gauge/gauge_file.hpp"
#include "physics/operator.hpp"

namespace quarkloom::commands {
struct ElementalTask {
  formats::EigenvectorFile input;
  std::size_t vectors = 0;  // the first of the input's
  std::optional<formats::GaugeFile> links;
  gauge::Stout stout;
  double max_residual = 0;
  std::vector<physics::Elemental> datasets;  // sorted

  [[nodiscard]] kernels::ElementalSizes sizes() const;

  /// About what a rank takes.
  [[nodiscard]] double bytes(int threads) const;
};

/// Opens the files, and reads no more than their headers. Throws InputError.
[[nodiscard]] ElementalTask make_task(ElementalOptions const& options);
}  // namespace quarkloom::commands
