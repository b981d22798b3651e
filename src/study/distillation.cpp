// Exact distillation: perambulators and elementals are the inputs of the plan.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "graph/plan.hpp"
#include "inputs/input_paths.hpp"
#include "inputs/times.hpp"
#include "study/deck_identity.hpp"
#include "study/needs.hpp"

namespace quarkloom::study {
namespace {
inputs::Needs needs_of(Study const& study, int config) {
  auto const& deck = study.deck();
  auto const& expansion = study.expansion();
  inputs::Needs needs{.elementals_path = deck.elementals.at(config),
                      .elementals_place = deck.elementals.place,
                      .vectors = deck.vectors,
                      .vectors_place = deck.vectors_place,
                      .sources = deck.sources.values,
                      .separations = deck.separations.values,
                      .sources_place = deck.sources.place,
                      .separations_place = deck.separations.place,
                      .elementals_layout = deck.elementals_layout};
  if (deck.baryon_elementals) {
    needs.baryons_path = deck.baryon_elementals->at(config);
    needs.baryons_place = deck.baryon_elementals->place;
  }
  for (int k = 0; k < std::ssize(deck.quarks); ++k) {
    needs.quarks.push_back(
        quark_needs(deck.quarks[k], config, needs.sources.empty() ? 0 : needs.sources.front()));
    needs.quarks.back().flavors = study.flavors_of(k);
    needs.quarks.back().used_spins = study.used_spins(k);
    needs.quarks.back().vouched = deck.vouched;
  }
  for (std::size_t input = 0; input < expansion.sources.size(); ++input) {
    auto const* line = std::get_if<wick::LineSource>(&expansion.sources[input]);
    if (line != nullptr && expansion.needed[input]) {
      needs.quarks[line->quark].lines.push_back({line->to, line->from});
    }
  }
  for (std::size_t k = 0; k < study.elementals().size(); ++k) {
    needs.elementals.push_back({study.elementals()[k], study.elemental_places()[k], deck.vouched});
  }
  return needs;
}

constexpr std::size_t momenta_in_a_line = 8;

std::string describe_elementals(std::vector<physics::Elemental> const& elementals) {
  std::map<std::pair<int, std::string>, std::map<int, std::vector<physics::Momentum>>> shells;
  for (auto const& [rank, name, p] : elementals)
    shells[{rank, name}][physics::squared(p)].push_back(p);
  std::string text = "Elementals\n";
  for (auto const& [kind, by_square] : shells) {
    text += fmt::format("  {} {}, with p^2 up to {}\n", kind.first == 2 ? "meson" : "baryon",
                        kind.second, by_square.rbegin()->first);
    for (auto const& [square, momenta] : by_square) {
      for (auto first = momenta.begin(); first != momenta.end();) {
        auto const end = first + std::min<std::ptrdiff_t>(momenta_in_a_line, momenta.end() - first);
        text += fmt::format("    {}\n", list_momenta({first, end}));
        first = end;
      }
    }
  }
  return text;
}

class DistillationInputs final : public ConfigInputs {
 public:
  DistillationInputs(Study const& study, int config, Problems& problems)
      : ConfigInputs(study.method().input_paths(config)),
        study_(&study),
        config_(config),
        inputs_(needs_of(study, config), problems) {}

  [[nodiscard]] Lattice lattice() const override { return {inputs_.geometry()}; }

  [[nodiscard]] provenance::Identity identify(provenance::Identity deck) const override {
    return with_config(with_geometry(std::move(deck), inputs_.geometry()), config_);
  }

  [[nodiscard]] provenance::Fingerprints fingerprints() const override {
    return inputs_.fingerprints();
  }

  exec::Outcome compute(Machine& machine, std::span<schedule::TimePair const> pairs,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    std::set<int> sources;
    for (auto const& pair : pairs) sources.insert(pair.source);
    inputs_.check_hermiticity({sources.begin(), sources.end()});
    return machine.executor.run(*this, pairs, receiver, heartbeat);
  }

  [[nodiscard]] std::size_t staging_size(int input) const override {
    return inputs_.staging_size(request(input, {}));
  }

  void read(int input, schedule::TimePair times, std::span<Complex> staging) const override {
    inputs_.read(request(input, times), staging);
  }

  void convert(int input, schedule::TimePair times, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* device) const override {
    auto const what = request(input, times);
    inputs_.convert(what, staging,
                    std::holds_alternative<inputs::LineRequest>(what) ? blocks : blocks.first(1),
                    device);
  }

 private:
  [[nodiscard]] inputs::Request request(int input, schedule::TimePair times) const {
    auto const time = [&](physics::Side side) {
      return side == physics::Side::sink ? times.sink : times.source;
    };
    auto const& source = study_->expansion().sources[input];
    if (auto const* line = std::get_if<wick::LineSource>(&source)) {
      return inputs::LineRequest{line->quark, time(line->to), time(line->from)};
    }
    auto const& [elemental, side] = std::get<wick::ElementalSource>(source);
    auto const& all = study_->elementals();
    return inputs::ElementalRequest{
        static_cast<int>(std::ranges::lower_bound(all, elemental) - all.begin()), time(side)};
  }

  Study const* study_;
  int config_;
  inputs::Inputs inputs_;
};

class Distillation final : public Method {
 public:
  explicit Distillation(Study const& study) : study_(&study) {}

  [[nodiscard]] std::optional<physics::Operator> at_source(
      physics::Operator const& /*op*/) const override {
    return {};
  }
  [[nodiscard]] bool has_one_point_functions() const override { return true; }
  [[nodiscard]] bool suits_line_counts() const override { return true; }
  void take_diagrams(Problems& /*problems*/) override {}
  [[nodiscard]] tensor::Expressions const& networks() const override {
    return study_->expansion().expressions;
  }
  [[nodiscard]] std::vector<std::size_t> extents(Lattice const& lattice) const override {
    return {static_cast<std::size_t>(lattice.geometry.vectors)};
  }

  [[nodiscard]] std::vector<std::filesystem::path> input_paths(int config) const override {
    return inputs::input_paths(needs_of(*study_, config));
  }

  [[nodiscard]] std::vector<NeededInput> needed_arrays(
      int config, physics::Geometry const& geometry) const override {
    using Kind = provenance::ArrayName::Kind;
    std::vector<NeededInput> all;
    Problems ignored;  // the caller has a result with these times on this lattice
    auto const needs = needs_of(*study_, config);
    auto const times = inputs::check_times(needs, geometry, ignored);
    for (auto const& quark : needs.quarks) {
      auto& arrays = all.emplace_back();
      for (auto const& [t0, rows] : inputs::rows_of_lines(quark, times, geometry.nt))
        arrays.push_back({{Kind::perambulator, quark.flavors, t0}, {rows.begin(), rows.end()}});
    }
    auto& elementals = all.emplace_back();
    for (auto const& elemental : study_->elementals())
      elementals.push_back({{.kind = Kind::elemental, .elemental = elemental}, times.slices});
    return all;
  }

  [[nodiscard]] std::unique_ptr<ConfigInputs> open(int config, Problems& problems) const override {
    return std::make_unique<DistillationInputs>(*study_, config, problems);
  }

  [[nodiscard]] Compiled compile(ConfigInputs const& opened,
                                 std::span<schedule::TimePair const> pairs, graph::Savings savings,
                                 exec::Constraints constraints) const override {
    return {exec::fit(graph::plan(networks(), extents(opened.lattice()), savings), pairs, opened,
                      constraints)};
  }

  [[nodiscard]] exec::Statistics predict(Compiled const& compiled,
                                         std::span<schedule::TimePair const> pairs) const override {
    return exec::predict(compiled.program, pairs);
  }

  [[nodiscard]] std::string describe_needs() const override {
    std::string text = describe_elementals(study_->elementals()) + "Perambulators\n";
    for (auto const& quark : needs_of(*study_, study_->configs().front()).quarks) {
      bool const from_sink =
          std::ranges::count(quark.lines, physics::Side::sink, &inputs::LineEnds::from) > 0;
      text += fmt::format("  {}: {}\n", quark.name,
                          quark.lines.empty() ? "not needed"
                          : from_sink         ? "from the source times and from every sink time"
                                              : "from the source times");
    }
    return text;
  }

  [[nodiscard]] std::string describe_size(Lattice const& lattice) const override {
    return fmt::format("vectors: {}", lattice.geometry.vectors);
  }

  [[nodiscard]] std::string describe_input(int input) const override {
    auto const& source = study_->expansion().sources[input];
    if (auto const* line = std::get_if<wick::LineSource>(&source)) {
      return fmt::format("{}\n{} to {}", study_->deck().quarks[line->quark].name,
                         name_of(line->from), name_of(line->to));
    }
    auto const& [elemental, side] = std::get<wick::ElementalSource>(source);
    return fmt::format("{}\n{}", name_of(elemental), name_of(side));
  }

  [[nodiscard]] std::string describe_vanishing() const override {
    return "vanishes, so its correlators are zero";
  }

 private:
  Study const* study_;
};
}  // namespace

std::unique_ptr<Method> make_distillation(Study const& study) {
  return std::make_unique<Distillation>(study);
}
}  // namespace quarkloom::study
