// commands/analyze/analyze.hpp: the command `analyze`, from files to energies, a report and plots.
#pragma once
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "analysis/options.hpp"
#include "analysis/scattering/kinematics.hpp"
#include "ensemble/correlator_files.hpp"

namespace quarkloom::commands {
struct AnalyzeOptions {
  ensemble::AnalysisInput input;         // a folder among its files stands for the *.h5 in it
  std::vector<std::string> correlators;  // all, if there are none
  analysis::Options method;
  analysis::Scales scales;
  std::string divisor;                           // --divide-by: a current, or empty
  std::filesystem::path report, samples, plots;  // each may be empty
};

/// A correlator that gives no energy does not stop the others. Its InputError is thrown at the end.
void analyze(AnalyzeOptions options, std::ostream& out, std::ostream& warnings);
}  // namespace quarkloom::commands
