#include "support/point_project.hpp"

#include <fmt/format.h>

#include <numbers>
#include <random>

#include "support/propagator_writer.hpp"

namespace quarkloom::support {
namespace {
constexpr std::string_view distilled_light = R"(perambulators: "light_{cfg}.h5"})";
constexpr std::string_view point_quarks = R"(propagator: "prop_{cfg}.h5", dataset: props/light}
  strange: {flavors: [s], propagator: "prop_{cfg}.h5", dataset: props/strange})";

std::size_t volume(std::array<int, 4> extents) {
  return std::size_t{1} * extents[0] * extents[1] * extents[2];
}

/// The line from the source's site alone, in the Dirac-Pauli basis.
Values as_perambulator(Values const& slice, PointData const& data) {
  auto const u = physics::to_dirac_pauli(physics::GammaBasis::degrand_rossi);
  auto const [x, y, z, t] = data.source;
  std::size_t const n = 3 * volume(data.extents);
  std::size_t const origin = (z * data.extents[1] + y) * data.extents[0] + x;
  Values line(16 * n * n);
  for (std::size_t k = 0; k < slice.size(); ++k) {
    int const stored = static_cast<int>(k / 9 % 16);
    for (int spins = 0; spins < 16; ++spins) {
      line[(spins * n + k / 144 * 3 + k / 3 % 3) * n + origin * 3 + k % 3] +=
          u(spins / 4, stored / 4) * slice[k] * std::conj(u(spins % 4, stored % 4));
    }
  }
  return line;
}

Values as_elemental(physics::Elemental const& elemental, PointData const& data) {
  std::size_t const n = 3 * volume(data.extents);
  Values values(n * n * (elemental.rank == 3 ? n : 1));
  for (std::size_t i = 0; i < n; ++i) {
    Complex const phase = data.phase(elemental.momentum, i / 3);
    std::size_t const j = i - i % 3 + (i + 1) % 3;
    std::size_t const k = i - i % 3 + (i + 2) % 3;
    if (elemental.rank == 2) {
      values[i * n + i] = phase;
    } else {
      values[(i * n + j) * n + k] = phase;
      values[(i * n + k) * n + j] = -phase;
    }
  }
  return values;
}
}  // namespace

PointData::PointData(std::array<int, 4> lattice, std::array<int, 4> position, unsigned seed)
    : extents(lattice), source(position), record(support::chroma_record(position, -1)) {
  std::mt19937 engine(seed);
  std::normal_distribution<float> normal(0, 0.25F);
  for (auto* quark : {&light, &strange}) {
    quark->assign(extents[3], Values(144 * volume(extents)));
    for (auto& slice : *quark) {
      for (auto& value : slice) value = {normal(engine), normal(engine)};
    }
  }
}

Complex PointData::phase(physics::Momentum p, std::size_t site) const {
  double turns = 0;
  for (std::size_t axis = 0; axis < 3; site /= extents.at(axis++)) {
    turns += p.at(axis) * (1.0 * (site % extents.at(axis)) - source.at(axis)) / extents.at(axis);
  }
  return std::polar(1.0, -2 * std::numbers::pi * turns);
}

std::string point_deck(std::vector<std::string> const& operators, std::string const& separations) {
  auto text = matrix_deck(operators, "{separations: " + separations + "}");
  text = replaced(text, std::string(distilled_light), std::string(point_quarks));
  return replaced(text, "elementals: elementals_{cfg}.h5\nhadrons:", R"(hadrons:
  kp: meson(sbar, g5 + 0.3*i*g1*g4, u)
  sigma: baryon(u, C*g5, s, u, spin=1) + i*baryon(s, C*g1, u, u, spin=2)
  wide: baryon(u, C*(g5 + 0.5*g2 - 2*i*g1*g4), d, u, spin=3))");
}

Correlators by_distillation(std::string const& deck_text, PointData const& data) {
  int const t0 = data.source[3];
  auto text = replaced(deck_text, std::string(point_quarks), std::string(distilled_light) + R"(
  strange: {flavors: [s], perambulators: "strange_{cfg}.h5"}
elementals: elementals_{cfg}.h5)");
  text = replaced(text, "{separations", fmt::format("{{sources: [{}], separations", t0));
  // Only the vectors of one site are sources.
  text += "vouch_for: [zeros]\n";
  Project const project(text, {data.extents[3], static_cast<int>(3 * volume(data.extents))});
  Data inputs = project.data();
  for (int t = 0; t < data.extents[3]; ++t) {
    for (auto& [name, slices] : inputs.elementals) slices[t] = as_elemental(name, data);
    if (t == t0) continue;
    inputs.quarks.at("light")[t][t0] = as_perambulator(data.light[t], data);
    inputs.quarks.at("strange")[t][t0] = as_perambulator(data.strange[t], data);
  }
  project.replace_inputs(inputs, 1);
  return project.run().correlators;
}

PointProject::PointProject(std::string const& deck_text, PointData const& data) {
  write_text(path("deck.yaml"), deck_text);
  write(data, 1);
}

void PointProject::write(PointData const& data, int config) const {
  auto const file = path(fmt::format("prop_{}.h5", config));
  std::filesystem::remove(file);
  for (auto const* quark : {&data.light, &data.strange}) {
    support::write_propagator(
        file, {quark == &data.light ? "props/light" : "props/strange", data.extents, data.record,
               data.single_precision && quark == &data.strange,
               [&](int time) { return std::span((*quark)[time]); }});
  }
}

Computed PointProject::run(study::Options const& options, kernels::Device* device) const {
  auto const report = run_deck(path("deck.yaml"), options, device);
  return {read_correlators(path("out/correlators_1.h5")), report};
}

campaign::Report PointProject::plan(study::Options const& options) const {
  return plan_deck(path("deck.yaml"), options);
}
}  // namespace quarkloom::support
