#include "bench.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "campaign/compile.hpp"
#include "files/atomic_file.hpp"
#include "inputs.hpp"
#include "results/output.hpp"

namespace quarkloom::benchmarks {
namespace fs = std::filesystem;

double relative_difference(std::vector<Complex> const& found,
                           std::vector<Complex> const& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    error += std::norm(found[k] - expected.at(k));
    size += std::norm(expected[k]);
  }
  return std::sqrt(error / size);
}

Bench::Bench(Workload workload, int repeats) : workload_(std::move(workload)), repeats_(repeats) {
  write_inputs(workload_, folder_.path());
}

fs::path Bench::write_deck(int separations) const {
  Workload workload = workload_;
  if (separations > 0) workload.separations = separations;
  files::write_atomically(folder_.path() / "deck.yaml", workload.deck(), true);
  return folder_.path() / "deck.yaml";
}

std::vector<Complex> Bench::result() const {
  std::vector<Complex> values;
  auto const output = results::read_output(folder_.path() / "correlators.h5");
  for (auto const& correlator : output.correlators)
    values.insert(values.end(), correlator.per_source.begin(), correlator.per_source.end());
  return values;
}

void Bench::check_result() {
  if (first_result_.empty()) first_result_ = result();
  if (!(relative_difference(result(), first_result_) < 1e-10))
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

campaign::Report Bench::run_on(kernels::Device& device) const {
  std::ostringstream ignored;
  return commands::run(write_deck(0), {.overwrite = true}, *job_, device, {ignored, ignored});
}

campaign::Report Bench::plan(study::Options const& options, kernels::Device* device) const {
  std::ostringstream ignored;
  auto const own = device == nullptr ? campaign::open_device(options, *job_) : nullptr;
  return commands::plan(write_deck(0), options, own ? *own : *device, ignored, ignored);
}
}  // namespace quarkloom::benchmarks
