#include "bench.hpp"

#include <algorithm>
#include <sstream>

#include "campaign/compile.hpp"
#include "files/atomic_file.hpp"
#include "inputs.hpp"
#include "results/output.hpp"

namespace quarkloom::benchmarks {
namespace fs = std::filesystem;

Bench::Bench(Workload workload, int repeats) : workload_(std::move(workload)), repeats_(repeats) {
  write_inputs(workload_, folder_.path());
}

fs::path Bench::write_deck(int separations) const {
  Workload workload = workload_;
  if (separations > 0) workload.separations = separations;
  files::write_atomically(folder_.path() / "deck.yaml", workload.deck(), true);
  return folder_.path() / "deck.yaml";
}

void Bench::check_result() {
  auto const result =
      results::read_output(folder_.path() / "correlators.h5").correlators.front().per_source;
  if (first_result_.empty()) first_result_ = result;
  double error = 0;
  double size = 0;
  for (std::size_t k = 0; k < result.size(); ++k) {
    error += std::norm(result[k] - first_result_[k]);
    size += std::norm(first_result_[k]);
  }
  if (!(error < 1e-20 * size))
    throw std::runtime_error("two runs of " + workload_.name + " disagree");
}

std::vector<campaign::Report> Bench::run(std::vector<Variant> const& variants) {
  std::vector<campaign::Report> best(variants.size());
  for (int repeat = 0; repeat < repeats_; ++repeat) {
    for (std::size_t k = 0; k < variants.size(); ++k) {
      auto [options, separations] = variants[k];
      options.overwrite = true;
      std::ostringstream ignored;
      auto const report = commands::run(write_deck(separations), options, *job_,
                                        *campaign::open_device(options, *job_), {ignored, ignored});
      if (separations == 0) check_result();
      if (repeat == 0 || report.seconds < best[k].seconds) best[k] = report;
    }
  }
  return best;
}

campaign::Report Bench::rehearse(kernels::Device& device) const {
  std::ostringstream ignored;
  return commands::run(write_deck(0), {.overwrite = true}, *job_, device, {ignored, ignored});
}

campaign::Report Bench::plan(study::Options const& options) const {
  std::ostringstream ignored;
  return commands::plan(write_deck(0), options, *campaign::open_device(options, *job_), ignored);
}
}  // namespace quarkloom::benchmarks
