// Distillation: elementals, and perambulators or diluted noises, are the inputs of the plan.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/text.hpp"
#include "graph/insertions.hpp"
#include "inputs/input_paths.hpp"
#include "inputs/spin_rotation.hpp"
#include "inputs/stochastic/noise_file.hpp"
#include "inputs/times.hpp"
#include "study/deck_identity.hpp"
#include "study/needs.hpp"
#include "study/stochastic/plan.hpp"
#include "study/three_point/needs.hpp"

namespace quarkloom::study {
namespace {
// Inserted lines that go through a step together, and the most terms of all their projections.
constexpr std::size_t most_copies = 8;
constexpr std::size_t most_terms_of_copies = 2'000'000;

void add_inserted(Study const& study, Config const& config, Times const& times,
                  inputs::Needs& needs) {
  auto const& deck = study.deck();
  auto const* const currents = study.currents();
  for (auto const* entry : study.inserted()) {
    needs.inserted.push_back({entry->perambulators.at(config), entry->perambulators.place,
                              array_name(*entry, deck, {}).flavors,
                              [=](int nt) { return needed_rows(*currents, times, nt)[entry]; },
                              study.inserted_spins(), deck.vouched});
  }
  // Mirroring relies on g5-hermiticity, which this line lets the readers check.
  for (auto const& role : currents->roles()) {
    auto const [a, b] = role.line.quarks;
    if (!role.is_mirrored || !deck.quarks[a].g5_hermitian || !deck.quarks[b].g5_hermitian) continue;
    for (int const quark : {a, b}) {
      auto& lines = needs.quarks[quark].lines;
      if (lines.empty()) lines.push_back({physics::Side::source, physics::Side::source});
    }
  }
}

inputs::Needs needs_of(Study const& study, Config const& config, Times const& times) {
  auto const& deck = study.deck();
  auto const& expansion = study.expansion();
  inputs::Needs needs{.elementals_path = deck.elementals.at(config),
                      .elementals_place = deck.elementals.place,
                      .vectors = deck.vectors,
                      .vectors_place = deck.vectors_place,
                      .sources = times.forward,
                      .separations = times.separations,
                      .sources_place = deck.sources.place,
                      .separations_place = deck.separations.place,
                      .elementals_layout = deck.elementals_layout,
                      .backward = times.backward,
                      .backward_place = deck.backward.place,
                      .derivatives = study.derivatives()};
  if (deck.baryon_elementals) {
    needs.baryons_path = deck.baryon_elementals->at(config);
    needs.baryons_place = deck.baryon_elementals->place;
  }
  auto const sources = times.sources();
  for (int k = 0; k < std::ssize(deck.quarks); ++k) {
    needs.quarks.push_back(
        quark_needs(deck.quarks[k], config, sources.empty() ? 0 : sources.front().time));
    needs.quarks.back().flavors = study.flavors_of(k);
    needs.quarks.back().used_spins = study.used_spins(k);
    needs.quarks.back().vouched = deck.vouched;
  }
  for (std::size_t input = 0; input < expansion.sources.size(); ++input) {
    auto const* line = std::get_if<wick::LineSource>(&expansion.sources[input]);
    if (line != nullptr && line->pool == physics::no_pool && expansion.needed[input]) {
      needs.quarks[line->quark].lines.push_back({line->to, line->from});
    }
  }
  for (std::size_t k = 0; k < study.elementals().size(); ++k) {
    needs.elementals.push_back({study.elementals()[k], study.elemental_places()[k], deck.vouched});
  }
  for (auto const& [index, use] : study.pools()) {
    auto const& pool = deck.pools[index];
    auto& own = needs.pools[index] = {.quark = deck.quarks[pool.quark].name,
                                      .flavors = study.flavors_of(pool.quark),
                                      .vouched = deck.vouched};
    for (int const noise : pool.noises) own.noises.push_back(noise_paths(pool, config, noise));
    for (auto const& [ends, kinds] : use.lines)
      own.lines.push_back({{ends.first, ends.second}, kinds});
  }
  if (study.currents() != nullptr) add_inserted(study, config, times, needs);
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
  DistillationInputs(Study const& study, Config const& config, Times const& times,
                     Problems& problems)
      : ConfigInputs(study.method().input_paths(config, times)),
        study_(&study),
        config_(config),
        inputs_(needs_of(study, config, times), problems) {}

  [[nodiscard]] Lattice lattice() const override {
    Lattice lattice{inputs_.geometry()};
    for (auto const& [pool, use] : study_->pools())
      lattice.solutions.at(pool) = inputs_.dilution(pool).second;
    return lattice;
  }

  [[nodiscard]] point::Triple box() const override { return inputs_.box(); }

  [[nodiscard]] provenance::Identity identify(provenance::Identity deck) const override {
    for (auto const& [pool, use] : study_->pools()) {
      for (auto const& user : users_of(pool, *study_))
        deck[{provenance::Aspect::dilution, user}] = name_of(inputs_.dilution(pool).first);
    }
    return with_config(with_geometry(std::move(deck), inputs_.geometry()), config_);
  }

  [[nodiscard]] provenance::Fingerprints fingerprints() const override {
    return inputs_.fingerprints();
  }

  [[nodiscard]] std::size_t staging_size(int input) const override {
    if (auto const* half = study_->diluted_inputs().find(input))
      return inputs_.staging_size(inputs::DilutedRequest{half->part, half->pool});
    auto const* source =
        std::get_if<wick::ElementalSource>(&study_->expansion().sources[input % inputs_in_plan()]);
    return inputs_.staging_size(source != nullptr ? inputs::Request(slice_of(*source, 0))
                                                  : inputs::LineRequest{});
  }

  void read(int input, schedule::TimePair step, std::span<Complex> staging) const override {
    if (auto const what = request(input, step)) inputs_.read(*what, staging);
  }

  void convert(int input, schedule::TimePair step, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* device) const override {
    auto const what = request(input, step);
    if (!what) return clear(staging, blocks, device);
    inputs_.convert(
        *what, staging,
        std::holds_alternative<inputs::ElementalRequest>(*what) ? blocks.first(1) : blocks, device);
  }

 private:
  exec::Outcome execute(Machine& machine, std::span<schedule::TimePair const> steps,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    std::set<int> sources;
    for (auto const& step : steps) sources.insert(pair_of(step).source % inputs_.geometry().nt);
    inputs_.check_hermiticity({sources.begin(), sources.end()});
    return machine.executor.run(*this, steps, receiver, heartbeat);
  }

  [[nodiscard]] int inputs_in_plan() const {
    return static_cast<int>(study_->expansion().sources.size());
  }

  [[nodiscard]] inputs::ElementalRequest slice_of(wick::ElementalSource const& source,
                                                  int time) const {
    auto const& all = study_->elementals();
    return {static_cast<int>(std::ranges::lower_bound(all, source.elemental) - all.begin()), time};
  }

  /// Nothing for a copy of an inserted line that has no row in this step.
  [[nodiscard]] std::optional<inputs::Request> request(int input, schedule::TimePair step) const {
    int const nt = inputs_.geometry().nt;
    auto const times = pair_of(step);
    auto const time = [&](physics::Side side) {
      return (side == physics::Side::sink ? times.sink : times.source) % nt;
    };
    if (auto const* half = study_->diluted_inputs().find(input))
      return inputs::DilutedRequest{half->part,     half->pool,       half->noise,
                                    time(half->to), time(half->from), times.source >= nt,
                                    half->by_spin};
    auto const& source = study_->expansion().sources[input % inputs_in_plan()];
    if (auto const* line = std::get_if<wick::LineSource>(&source))
      return inputs::LineRequest{line->quark, time(line->to), time(line->from), times.source >= nt};
    if (auto const* slice = std::get_if<wick::ElementalSource>(&source))
      return slice_of(*slice, time(slice->side));
    auto const* const row =
        insertions()->row(step, input % inputs_in_plan(), input / inputs_in_plan());
    if (row == nullptr) return {};
    auto const& files = study_->inserted();
    auto [dataset, slice] = locate(*row, times, nt);
    return inputs::InsertedRequest{
        static_cast<int>(std::ranges::find(files, entry_of(*row, *study_->currents())) -
                         files.begin()),
        std::move(dataset), slice, times.source >= nt, row->is_turned};
  }

  void clear(std::span<Complex> staging, std::span<Complex* const> blocks,
             tensor::Converter* device) const {
    std::size_t const n = inputs_.geometry().vectors;
    std::fill_n(staging.begin(), n * n, 0);
    for (Complex* const block : blocks.first(inputs::spin_blocks)) {
      if (block == nullptr) continue;
      if (device == nullptr) {
        std::fill_n(block, n * n, 0);
      } else {
        device->convert({.own = {staging.data()}, .rows = n, .columns = n, .results = {block}});
      }
    }
  }

  Study const* study_;
  Config config_;
  inputs::Inputs inputs_;
};

/// As inputs::Inputs::staging_size() would give them.
class DistillationSizes final : public exec::InputSizes {
 public:
  DistillationSizes(Study const& study, Lattice const& lattice)
      : study_(&study), lattice_(lattice), vectors_(lattice.geometry.vectors) {}

  [[nodiscard]] std::size_t staging_size(int input) const override {
    if (auto const* half = study_->diluted_inputs().find(input))
      return inputs::DilutedRequest{half->part}.staging_size(
          vectors_, lattice_.solutions.at(half->pool).columns());
    auto const& sources = study_->expansion().sources;
    auto const* source = std::get_if<wick::ElementalSource>(&sources[input % sources.size()]);
    if (source == nullptr) return inputs::spin_blocks * vectors_ * vectors_;
    if (source->elemental.rank == 3) return vectors_ * vectors_ * vectors_;
    auto const adjoint = physics::adjoint_of(source->elemental, study_->derivatives());
    bool const has_partner = adjoint && adjoint->elemental != source->elemental &&
                             std::ranges::binary_search(study_->elementals(), adjoint->elemental);
    return (has_partner ? 2 : 1) * vectors_ * vectors_;
  }

 private:
  Study const* study_;
  Lattice lattice_;
  std::size_t vectors_;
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

  [[nodiscard]] graph::Dag plan(tensor::Expressions const& part, Lattice const& lattice,
                                graph::Savings savings) const override {
    return study_->pools().empty() ? Method::plan(part, lattice, savings)
                                   : plan_with_noises(*study_, part.matrices, lattice, savings);
  }

  [[nodiscard]] std::vector<std::filesystem::path> input_paths(Config const& config,
                                                               Times const& times) const override {
    return inputs::input_paths(needs_of(*study_, config, times));
  }

  [[nodiscard]] std::vector<NeededInput> needed_arrays(
      Config const& config, Times const& wanted, physics::Geometry const& geometry) const override {
    using Kind = provenance::ArrayName::Kind;
    std::vector<NeededInput> all;
    Problems ignored;  // the caller has a result with these times on this lattice
    auto const needs = needs_of(*study_, config, wanted);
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

  [[nodiscard]] std::unique_ptr<ConfigInputs> open(Config const& config, Times const& times,
                                                   Problems& problems) const override {
    return std::make_unique<DistillationInputs>(*study_, config, times, problems);
  }

  [[nodiscard]] Lattice imagine(Options::Sizes const& sizes) const override {
    auto const& deck = study_->deck();
    Problems problems;
    if (!sizes.vectors && !deck.vectors)
      problems.add({"--vectors", "without files, the number of vectors is not known", "give it"});
    if (sizes.vectors && deck.vectors > sizes.vectors)
      problems.add({"--vectors",
                    fmt::format("that is fewer than the deck uses, at {}", deck.vectors_place),
                    "change one of the two"});
    for (auto const* list : {&deck.sources, &deck.backward}) {
      if (list->is_stored)
        problems.add({list->place, "without files, the stored source times are not known",
                      "for this estimate, list as many as there will be"});
    }
    physics::Geometry const geometry{sizes.nt.value(),
                                     deck.vectors.value_or(sizes.vectors.value_or(0))};
    (void)inputs::check_times(needs_of(*study_, {}, written_times(deck)), geometry, problems);
    Lattice lattice{geometry};
    for (auto const& [index, use] : study_->pools()) {
      auto const& pool = deck.pools[index];
      if (auto const& dilution = pool.layout.dilution) {
        int const vectors = sizes.vectors.value_or(geometry.vectors);
        problems.collect([&] { inputs::require_fit(*dilution, geometry.nt, vectors, pool.place); });
        lattice.solutions.at(index) = dilution->shape(vectors, physics::GammaBasis::degrand_rossi);
      } else {
        problems.add({pool.place, "without files, the dilution of these noises is not known",
                      "state it, as in dilution: {time: full, spin: full, vector: interlace 8}"});
      }
    }
    problems.throw_if_any();
    return lattice;
  }

  /// A source time's dataset reaches to its last row that is needed.
  [[nodiscard]] double input_bytes(Lattice const& lattice, Times const& wanted) const override {
    auto const [nt, vectors, boundary] = lattice.geometry;
    Problems ignored;
    auto const needs = needs_of(*study_, {}, wanted);
    auto const times = inputs::check_times(needs, lattice.geometry, ignored);
    double values = 0;
    for (auto const& quark : needs.quarks) {
      for (auto const& [t0, rows] : inputs::needed_rows(quark, times, nt))
        values += (*rows.rbegin() + 1.0) * inputs::spin_blocks * vectors * vectors;
    }
    for (auto const& elemental : study_->elementals())
      values += nt * std::pow(vectors, elemental.rank);
    for (auto const& [index, pool] : needs.pools) {
      for (auto const& line : pool.lines) {
        auto const [to, from] = line.first;
        std::size_t const solutions = to != from                    ? times.pairs.size()
                                      : to == physics::Side::source ? times.sources.size()
                                                                    : times.slices.size();
        values += 1.0 * solutions * pool.noises.size() * inputs::spins * vectors *
                  lattice.solutions.at(index).columns();
      }
    }
    for (auto const& file : needs.inserted) {
      for (auto const& [dataset, rows] : file.rows(nt))
        values += 1.0 * rows.size() * inputs::spin_blocks * vectors * vectors;
    }
    return values * sizeof(Complex);
  }

  [[nodiscard]] graph::Dag with_insertions(graph::Dag dag, InsertionPlan& plan,
                                           std::size_t rows) const override {
    dag = graph::with_summed_derivatives(std::move(dag));
    std::size_t const terms = dag.projection->terms.size() + dag.projection->amplitudes;
    std::size_t const most = std::clamp<std::size_t>(most_terms_of_copies / terms, 1, most_copies);
    // Steps of equal size leave the fewest copies idle.
    std::size_t const steps = (rows + most - 1) / most;
    plan.copies = (rows + steps - 1) / steps;
    return graph::along_insertions(dag, plan.copies);
  }

  [[nodiscard]] Compiled fit(graph::Dag const& dag, Lattice const& lattice,
                             std::span<schedule::TimePair const> pairs,
                             exec::Constraints constraints) const override {
    return {exec::fit(dag, pairs, DistillationSizes(*study_, lattice), constraints)};
  }

  [[nodiscard]] exec::Statistics predict(Compiled const& compiled,
                                         std::span<schedule::TimePair const> pairs) const override {
    return exec::predict(compiled.program, pairs);
  }

  [[nodiscard]] std::string describe_needs() const override {
    std::string const heading = "Perambulators\n";
    std::string text = describe_elementals(study_->elementals()) + heading;
    for (auto const& quark : needs_of(*study_, {}, {}).quarks) {
      if (quark.path.empty()) continue;
      bool const from_sink =
          std::ranges::count(quark.lines, physics::Side::sink, &inputs::LineEnds::from) > 0;
      text += fmt::format("  {}: {}\n", quark.name,
                          quark.lines.empty() ? "not needed"
                          : from_sink         ? "from the source times and from every sink time"
                                              : "from the source times");
    }
    if (text.ends_with(heading)) text.resize(text.size() - heading.size());
    return text + describe_pools(study_->pools(), study_->deck());
  }

  [[nodiscard]] std::string describe_size(Lattice const& lattice) const override {
    return fmt::format("vectors: {}", lattice.geometry.vectors);
  }

  [[nodiscard]] std::string describe_input(int input) const override {
    if (auto const* half = study_->diluted_inputs().find(input)) {
      if (half->part == inputs::DilutedPart::unit) return "unit matrix";
      return fmt::format("{}\n{} to {}",
                         half->part == inputs::DilutedPart::noise ? "noise" : "solution",
                         name_of(half->from), name_of(half->to));
    }
    auto const& source = study_->expansion().sources[input % study_->expansion().sources.size()];
    if (auto const* line = std::get_if<wick::InsertedSource>(&source))
      return fmt::format("inserted line\n{} to {}", name_of(line->from), name_of(line->to));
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
