// ensemble/fixture.hpp: a small finished campaign, and ways to look at refusals.
#pragma once
#include <gmock/gmock.h>

#include "ensemble/correlator_files.hpp"
#include "hdf5/metadata.hpp"
#include "results/output.hpp"
#include "support/failures.hpp"
#include "support/project.hpp"

namespace quarkloom::ensemble::test {
namespace fs = std::filesystem;
using namespace support;
using ensemble::AnalysisInput;
using support::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

inline constexpr char const* scalar = "(meson(ubar, 1, u) + i * meson(dbar, 1, d))(0,0,0)";
inline constexpr char const* two_pions = "pip(0,0,1) * pim(0,0,-1)";

[[nodiscard]] inline analysis::Data load_correlator(AnalysisInput const& input) {
  return CorrelatorFiles(input, {}).load(input.correlator);
}

[[nodiscard]] inline std::vector<std::string> list_correlators(
    std::vector<std::filesystem::path> const& files) {
  return CorrelatorFiles({files}, {}).names();
}

inline std::string refusal_of(AnalysisInput const& input) {
  return refusal([&] { return load_correlator(input); });
}

inline hdf5::Handle open_for_changes(fs::path const& path) {
  return hdf5::Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
}

/// Configurations 8, 10 and 12, each with inputs of its own. By default O0 and O1 have one-point
/// functions, and O2 has none.
struct Campaign {
  static constexpr std::array configs{8, 10, 12};

  explicit Campaign(std::vector<std::string> const& operators = {scalar, two_pions, "pi0(0,0,0)"},
                    Shape const& shape = {})
      : project(replaced(matrix_deck(operators, "{sources: [0, 3], separations: [2, -1]}"),
                         "configs: [1]", "configs: [8, 10, 12]"),
                shape) {
    for (int const config : configs) {
      project.replace_inputs(random_inputs(project.deck(), shape, config), config);
      files.push_back(project.deck().output.at(config));
    }
    (void)project.run();
  }

  Project project;
  std::vector<fs::path> files;
};
}  // namespace quarkloom::ensemble::test
