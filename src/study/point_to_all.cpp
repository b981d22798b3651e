// Point-to-all propagators: sums over the sink's lattice sites are the inputs of the plan. Times
// count from the propagators' source, which may move from one configuration to the next.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/chroma_propagator.hpp"
#include "inputs/propagators.hpp"
#include "study/deck_identity.hpp"
#include "study/needs.hpp"
#include "study/point_rules.hpp"
#include "study/slice_sums.hpp"
#include "study/three_point/needs.hpp"

namespace quarkloom::study {
namespace {
/// If every correlator vanishes the output still needs a lattice.
std::vector<int> quarks_to_open(Study const& study, std::vector<int> const& quarks) {
  return quarks.empty() && !study.deck().quarks.empty() ? std::vector{0} : quarks;
}

std::vector<inputs::PropagatorNeeds> propagators_of(Study const& study,
                                                    point::Reduction const& reduction,
                                                    Config const& config) {
  std::vector<inputs::PropagatorNeeds> needs;
  for (int const quark : quarks_to_open(study, reduction.quarks)) {
    auto& own = needs.emplace_back(propagator_needs(study.deck().quarks[quark], config));
    own.used_spins = study.used_spins(quark);
    own.vouched = study.deck().vouched;
  }
  for (auto const* line : study.inserted()) {
    auto& own = needs.emplace_back(propagator_needs(*line, config));
    own.used_spins = study.inserted_spins();
    own.vouched = study.deck().vouched;
  }
  return needs;
}

/// The cost of some time slices, from that of their DAG.
exec::Statistics with_site_sums(exec::Statistics statistics, point::Slicing const& slicing,
                                std::size_t slices) {
  statistics.multiply_adds += slices * slicing.multiply_adds;
  statistics.traffic.peak_bytes += slicing.device_bytes;
  statistics.traffic.bytes_to_device += slices * slicing.slice_bytes;
  statistics.host_bytes += slicing.host_bytes;
  return statistics;
}

std::size_t elements_of(point::Reduction const& reduction, int input) {
  return tensor::count_elements(reduction.tensors[reduction.inputs[input].tensor].layout);
}

class ReducedSizes final : public exec::InputSizes {
 public:
  explicit ReducedSizes(point::Reduction const& reduction) : reduction_(&reduction) {}
  [[nodiscard]] std::size_t staging_size(int input) const override {
    return elements_of(*reduction_, input);
  }

 private:
  point::Reduction const* reduction_;
};

/// The sums over sites get up to three quarters of the memory, and the DAG what they leave.
Compiled fit_with_site_sums(graph::Dag const& dag, point::Reduction const& reduction,
                            point::Triple box, std::span<schedule::TimePair const> pairs,
                            exec::Constraints rest) {
  auto const slicing = point::slice(reduction, box, rest.batch_limits, rest.pool_is_on_host,
                                    rest.device_bytes / 4 * 3, rest.host_bytes / 4 * 3);
  std::size_t const on_host =
      slicing.host_bytes + (rest.pool_is_on_host ? slicing.device_bytes : 0);
  rest.device_bytes -= std::min(rest.device_bytes, slicing.device_bytes);
  rest.host_bytes -= std::min(rest.host_bytes, on_host);
  // The executor then asks for the slices one after another, and for finished tensors.
  rest.batch_limits.lanes = rest.batch_limits.readers = 1;
  rest.batch_limits.converts_inputs = false;
  try {
    return {exec::fit(dag, pairs, ReducedSizes(reduction), rest), slicing};
  } catch (exec::BudgetError const& error) {
    throw exec::BudgetError(error.on_host,
                            error.needed + (error.on_host ? on_host : slicing.device_bytes));
  }
}

class PropagatorInputs final : public ConfigInputs {
 public:
  PropagatorInputs(Study const& study, point::Reduction const& reduction, Config const& config,
                   Problems& problems)
      : ConfigInputs(study.method().input_paths(config, {})),
        study_(&study),
        reduction_(&reduction),
        config_(config),
        files_(propagators_of(study, reduction, config), study.deck().separations.values,
               study.deck().separations.place, problems) {}

  [[nodiscard]] Lattice lattice() const override { return {files_.geometry(), files_.box()}; }
  [[nodiscard]] int time_origin() const override { return files_.source()[3]; }

  [[nodiscard]] provenance::Identity identify(provenance::Identity deck) const override {
    return with_config(
        with_source(std::move(deck), files_.geometry(), files_.box(), files_.source()), config_);
  }

  [[nodiscard]] provenance::Fingerprints fingerprints() const override { return fingerprints_; }

  [[nodiscard]] std::size_t staging_size(int input) const override {
    return elements_of(*reduction_, input);
  }

  void read(int input, schedule::TimePair times, std::span<Complex> staging) const override {
    if (reduction_->tensors[reduction_->inputs[input].tensor].is_constant) {
      reduction_->fill(input, {}, staging.data());
      return;
    }
    auto const& slice = sums_->at(times.sink);
    reduction_->fill(input, slice.sums, staging.data());
    for (auto const& [file, hash] : slice.hashes)
      fingerprints_[name_of_file(file)].rows[slice.time] = hash;
  }

  void convert(int /*input*/, schedule::TimePair /*times*/, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* /*device*/) const override {
    std::ranges::copy(staging, blocks.front());
  }

 private:
  exec::Outcome execute(Machine& machine, std::span<schedule::TimePair const> steps,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    if (!machine.summer)
      machine.summer.emplace(*reduction_, machine.compiled.slicing, machine.device);
    std::vector<SliceSums::Task> tasks;
    for (auto const& step : steps)
      tasks.push_back({step.sink, pair_of(step).sink, files_for(step)});
    std::ranges::sort(tasks, {}, &SliceSums::Task::step);
    SliceSums sums(files_, *machine.summer, std::move(tasks));
    sums_ = &sums;
    std::size_t finished = 0;
    auto outcome = machine.executor.run(
        *this, steps,
        [&](std::size_t step, auto values) {
          receiver(step, values);
          ++finished;
        },
        heartbeat);
    outcome.statistics = with_site_sums(outcome.statistics, machine.compiled.slicing, finished);
    return outcome;
  }

  /// An inserted line without a row in this step takes the first file, and its outputs are not
  /// used.
  [[nodiscard]] std::vector<int> files_for(schedule::TimePair step) const {
    std::vector<int> files(reduction_->quarks.size());
    std::iota(files.begin(), files.end(), 0);
    auto const& entries = study_->inserted();
    for (int const input : reduction_->inserted) {
      auto const* const row = insertions()->row(step, input, 0);
      auto const from_last =
          row == nullptr
              ? files_.size()
              : entries.end() - std::ranges::find(entries, entry_of(*row, *study_->currents()));
      files.push_back(files_.size() - static_cast<int>(from_last));
    }
    return files;
  }

  [[nodiscard]] provenance::ArrayName name_of_file(std::size_t file) const {
    auto const& quarks = reduction_->quarks;
    if (file >= quarks.size())
      return array_name(*study_->inserted()[file - quarks.size()], study_->deck(), {});
    return {provenance::ArrayName::Kind::propagator, study_->flavors_of(quarks[file])};
  }

  Study const* study_;
  point::Reduction const* reduction_;
  Config config_;
  inputs::Propagators files_;
  mutable provenance::Fingerprints fingerprints_;  // only the thread that calls compute() reads
  SliceSums* sums_ = nullptr;                      // during compute()
};

class PointToAll final : public Method {
 public:
  explicit PointToAll(Study const& study) : study_(&study) {}

  [[nodiscard]] std::optional<physics::Operator> at_source(
      physics::Operator const& op) const override {
    return point::at_one_site(op);
  }
  [[nodiscard]] bool has_one_point_functions() const override { return false; }
  /// Each entry of a spin table costs products at every site.
  [[nodiscard]] bool suits_line_counts() const override { return false; }

  void take_diagrams(Problems& problems) override {
    if (suits_propagators(*study_, problems)) reduction_ = point::reduce(study_->expansion());
  }

  [[nodiscard]] tensor::Expressions const& networks() const override {
    return reduction_.expressions;
  }
  [[nodiscard]] std::vector<std::size_t> extents(Lattice const& /*lattice*/) const override {
    return reduction_.extents;
  }

  [[nodiscard]] std::vector<std::filesystem::path> input_paths(
      Config const& config, Times const& /*times*/) const override {
    std::vector<std::filesystem::path> paths;
    for (auto const& quark : propagators_of(*study_, reduction_, config)) {
      if (std::ranges::count(paths, quark.path) == 0) paths.push_back(quark.path);
    }
    return paths;
  }

  [[nodiscard]] std::vector<NeededInput> needed_arrays(
      Config const& /*config*/, Times const& times,
      physics::Geometry const& /*geometry*/) const override {
    std::vector<NeededInput> all;
    all.reserve(reduction_.quarks.size());
    for (int const quark : reduction_.quarks) {
      all.push_back({{{provenance::ArrayName::Kind::propagator, study_->flavors_of(quark)},
                      times.separations}});
    }
    return all;
  }

  [[nodiscard]] std::unique_ptr<ConfigInputs> open(Config const& config, Times const& /*times*/,
                                                   Problems& problems) const override {
    return std::make_unique<PropagatorInputs>(*study_, reduction_, config, problems);
  }

  [[nodiscard]] Lattice imagine(Options::Sizes const& sizes) const override {
    if (!sizes.box)
      throw InputError(Problem{"--extent", "without files, the size of the box is not known",
                               "give it, such as 48 or 32,32,64"});
    auto const& [separations, place] = study_->deck().separations;
    int const nt = sizes.nt.value();
    if (std::ranges::any_of(separations,
                            [&](int separation) { return std::abs(separation) >= nt; }))
      throw InputError(Problem{place, fmt::format("a separation is too long for nt = {}", nt),
                               fmt::format("choose separations from {} to {}", 1 - nt, nt - 1)});
    return {{.nt = nt}, *sizes.box};
  }

  [[nodiscard]] double input_bytes(Lattice const& lattice, Times const& /*times*/) const override {
    auto const [x, y, z] = lattice.box;
    return 1.0 * (reduction_.quarks.size() + study_->inserted().size()) * lattice.geometry.nt * x *
           y * z * formats::site_numbers * sizeof(Complex);
  }

  /// Each row has its own sums over sites, and so is a step like a time slice.
  [[nodiscard]] graph::Dag with_insertions(graph::Dag dag, InsertionPlan& /*plan*/,
                                           std::size_t /*rows*/) const override {
    return dag;
  }

  [[nodiscard]] Compiled fit(graph::Dag const& dag, Lattice const& lattice,
                             std::span<schedule::TimePair const> pairs,
                             exec::Constraints constraints) const override {
    return fit_with_site_sums(dag, reduction_, lattice.box, pairs, constraints);
  }

  [[nodiscard]] exec::Statistics predict(Compiled const& compiled,
                                         std::span<schedule::TimePair const> pairs) const override {
    return with_site_sums(exec::predict(compiled.program, pairs), compiled.slicing, pairs.size());
  }

  [[nodiscard]] std::string describe_needs() const override { return {}; }

  [[nodiscard]] std::string describe_size(Lattice const& lattice) const override {
    return fmt::format("sites: {}", fmt::join(lattice.box, " x "));
  }

  [[nodiscard]] std::string describe_input(int input) const override {
    auto const [tensor, momentum] = reduction_.inputs[input];
    if (reduction_.tensors[tensor].is_constant) return "source hadron";
    return fmt::format("sink hadron\n({})", fmt::join(reduction_.momenta[momentum], ","));
  }

  [[nodiscard]] std::string describe_vanishing() const override {
    return "vanishes at a point source, so its correlators from there are zero";
  }

 private:
  Study const* study_;
  point::Reduction reduction_;
};
}  // namespace

std::unique_ptr<Method> make_point_to_all(Study const& study) {
  return std::make_unique<PointToAll>(study);
}
}  // namespace quarkloom::study
