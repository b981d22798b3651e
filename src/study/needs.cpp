#include "study/needs.hpp"

namespace quarkloom::study {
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

}  // namespace quarkloom::study
