#include "driver/needs.hpp"

#include "driver/used_spins.hpp"
#include "io/input_paths.hpp"

namespace quarkloom::driver {
namespace fs = std::filesystem;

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
  for (auto const& quark : deck.quarks) {
    auto const files = quark.perambulators.per_source(config);
    bool const has_first = files && !needs.sources.empty();
    needs.quarks.push_back(
        {.name = quark.name,
         .path = has_first ? files->at(needs.sources.front()) : quark.perambulators.at(config),
         .g5_hermitian = quark.g5_hermitian,
         .place = quark.perambulators.place,
         .layout = quark.layout,
         .per_source = files,
         .used_spins = used_spins(expansion, static_cast<int>(needs.quarks.size())),
         .vouched = deck.vouched});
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
