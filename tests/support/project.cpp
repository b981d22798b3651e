#include "support/project.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "study/study.hpp"

namespace quarkloom::support {
namespace {
std::unique_ptr<kernels::Device> host_device(study::Options const& options) {
  return kernels::make_host_device({options.threads.value_or(2), options.three_products});
}
}  // namespace

campaign::Report run_deck(std::filesystem::path const& deck, study::Options options,
                          kernels::Device* device) {
  options.overwrite = true;
  auto const own = device == nullptr ? host_device(options) : nullptr;
  std::ostringstream messages;
  auto report = commands::run(deck, options, *comm::make_single_job(), own ? *own : *device,
                              {messages, messages});
  if (!report.bad.empty()) throw InputError(Problem{"run", messages.str(), ""});
  return report;
}

campaign::Report plan_deck(std::filesystem::path const& deck, study::Options const& options) {
  std::ostringstream ignored;
  return commands::plan(deck, options, *host_device(options), ignored, ignored);
}

Project::Project(std::string const& deck_text, Shape const& shape, unsigned seed)
    : deck_(parse_deck(deck_text, folder_ / "deck.yaml")),
      data_(random_inputs(deck_, shape, seed)) {
  write_text(deck_.path, deck_text);
  for (auto const& config : deck_.configs.values) write_inputs(deck_, data_, config);
}

void Project::replace_inputs(Data const& data, Config const& config) const {
  std::filesystem::remove(deck_.elementals.at(config));
  for (auto const& quark : deck_.quarks) std::filesystem::remove(quark.perambulators.at(config));
  for (auto const& lines : deck_.inserted) std::filesystem::remove(lines.perambulators.at(config));
  write_inputs(deck_, data, config);
}

Computed Project::run(study::Options const& options, kernels::Device* device) const {
  auto const report = run_deck(deck_.path, options, device);
  return {read_correlators(deck_.output.at(deck_.configs.values.front())), report};
}

campaign::Report Project::plan(study::Options const& options) const {
  return plan_deck(deck_.path, options);
}

std::string matrix_deck(std::vector<std::string> const& operators, std::string const& time) {
  std::string definitions;
  std::vector<std::string> names;
  for (auto const& op : operators) {
    names.push_back(fmt::format("O{}", names.size()));
    definitions += fmt::format("  {}: {}\n", names.back(), op);
  }
  return fmt::format(R"(configs: [1]
quarks:
  light: {{flavors: [u, d], perambulators: "light_{{cfg}}.h5"}}
elementals: elementals_{{cfg}}.h5
hadrons:
  pip: meson(dbar, g5, u)
  pim: -meson(ubar, g5, d)
  pi0: (meson(dbar, g5, d) - meson(ubar, g5, u)) / sqrt(2)
  rho: meson(dbar, g3, u)
  rho_D: meson(dbar, 1, u, elemental=D3)
  proton: baryon(u, C*g5*Pp, d, u, spin=0)
  neutron: baryon(u, C*g5*Pp, d, d, spin=0)
  delta: baryon(u, C*g3*Pp, u, u, spin=0)
operators:
{}correlators:
  matrix: {{operators: [{}]}}
time: {}
output: out/correlators_{{cfg}}.h5
)",
                     definitions, fmt::join(names, ", "), time);
}

std::string back_to_back(std::string const& first, std::string const& second,
                         std::string const& third) {
  std::vector<std::string> terms;
  for (int k = 0; k < 6; ++k) {
    std::array<int, 3> p{};
    p.at(k / 2) = k % 2 == 0 ? 1 : -1;
    terms.push_back(fmt::format("{}({},{},{}) * {}({},{},{}) * {}", first, p[0], p[1], p[2], second,
                                -p[0], -p[1], -p[2], third));
  }
  return fmt::format("{}", fmt::join(terms, " + "));
}

std::string replaced(std::string text, std::string const& from, std::string const& to) {
  return text.replace(text.find(from), from.size(), to);
}

wick::Expansion expand(deck::Deck const& deck, bool use_symmetry) {
  wick::Matrix matrix;
  for (int const sink : deck.correlators.front().sinks)
    matrix.sinks.push_back(&deck.operators[sink].value);
  for (int const source : deck.correlators.front().sources)
    matrix.sources.push_back(&deck.operators[source].value);
  return wick::expand({matrix}, study::quarks_of(deck), {use_symmetry});
}

graph::Dag dag_of(std::vector<std::string> const& operators, std::size_t vectors,
                  graph::Savings savings) {
  auto const deck = parse_deck(matrix_deck(operators));
  return graph::plan(expand(deck, savings.symmetry).expressions, {&vectors, 1}, savings);
}
}  // namespace quarkloom::support
