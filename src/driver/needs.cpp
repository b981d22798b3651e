#include "driver/needs.hpp"

#include "io/input_paths.hpp"

namespace quarkloom::driver {
namespace fs = std::filesystem;

io::QuarkNeeds quark_needs(deck::Quark const& quark, int config, int source_time) {
  auto const files = quark.perambulators.per_source(config);
  return {.name = quark.name,
          .path = files ? files->at(source_time) : quark.perambulators.at(config),
          .g5_hermitian = quark.g5_hermitian,
          .place = quark.perambulators.place,
          .layout = quark.layout,
          .per_source = files};
}

io::PropagatorNeeds propagator_needs(deck::Quark const& quark, int config) {
  auto const& [file, dataset, source, boundary] = quark.propagator;
  return {file.at(config), dataset.at(config).string(), source, boundary, file.place};
}

io::Needs needs_of(Study const& study, int config) {
  auto const& deck = study.deck();
  auto const& expansion = study.expansion();
  io::Needs needs{.elementals_path = deck.elementals.at(config),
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

std::vector<fs::path> distillation_paths(Study const& study, int config) {
  return io::input_paths(needs_of(study, config));
}
}  // namespace quarkloom::driver
