#include "study/needs.hpp"

#include "inputs/elemental_file.hpp"

namespace quarkloom::study {
namespace {
bool names_derivatives(deck::Deck const& deck, int rank) {
  for (auto const& op : deck.operators) {
    for (auto const& term : op.value.terms) {
      for (auto const& [fields, spin, elemental] : term.vertices) {
        if (elemental.rank == rank && elemental.name != physics::local_elemental &&
            physics::words_of(rank, elemental.name))
          return true;
      }
    }
  }
  return false;
}
}  // namespace

inputs::QuarkNeeds quark_needs(deck::Quark const& quark, Config const& config, int source_time) {
  auto const files = quark.perambulators.per_source(config);
  return {.name = quark.name,
          .path = files ? files->at(source_time) : quark.perambulators.at(config),
          .g5_hermitian = quark.g5_hermitian,
          .place = quark.perambulators.place,
          .layout = quark.layout,
          .per_source = files};
}

inputs::PropagatorNeeds propagator_needs(deck::Quark const& quark, Config const& config) {
  auto const& [file, dataset, source, boundary] = quark.propagator;
  return {file.at(config), dataset.at(config).string(), source, boundary, file.place};
}

inputs::PropagatorNeeds propagator_needs(deck::Inserted const& line, Config const& config) {
  auto const& file = line.propagator.file;
  return {.path = file.at(config),
          .dataset = line.propagator.dataset.at(config).string(),
          .place = file.place,
          .is_inserted = true};
}

physics::DeclaredDerivatives declared_derivatives(deck::Deck const& deck) {
  auto const declares = [&](int rank, deck::PathPattern const& files,
                            formats::Layout const& layout) {
    if (files.pattern.empty() || !names_derivatives(deck, rank)) return false;
    for (auto const& config : deck.configs.values) {
      std::optional<bool> answer;
      Problems reported_later;
      reported_later.collect([&] {
        answer = inputs::ElementalFile(files.at(config), {}, layout).declares_derivatives();
      });
      if (answer) return *answer;
    }
    return true;
  };
  return {declares(2, deck.elementals, deck.elementals_layout),
          deck.baryon_elementals ? declares(3, *deck.baryon_elementals, {})
                                 : declares(3, deck.elementals, deck.elementals_layout)};
}
}  // namespace quarkloom::study
