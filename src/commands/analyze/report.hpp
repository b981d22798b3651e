// commands/analyze/report.hpp: the results of `analyze`, as JSON and as it prints them. See
// docs/analysis.md.
#pragma once
#include <string>
#include <vector>

#include "analysis/three_point/matrix_elements.hpp"
#include "plot/figures.hpp"

namespace quarkloom::commands {
struct Findings {
  std::vector<plot::Analysed> named;
  std::vector<plot::Analysed>
      needed;  // single hadrons and ends of three-point functions that were not asked for
  std::vector<analysis::Single> singles;
  analysis::Scales scales;
  analysis::Kinematics kinematics;
  std::vector<analysis::MatrixElements> matrix_elements;
};

/// If `several` were asked for, each is under its name in "correlators".
[[nodiscard]] std::string to_json(Findings const& findings, bool several);

/// If `several` were asked for, it ends with tables of them all.
[[nodiscard]] std::string summarise(Findings const& findings, bool several);
}  // namespace quarkloom::commands
