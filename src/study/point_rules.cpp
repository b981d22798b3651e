#include "study/point_rules.hpp"

#include <fmt/format.h>

#include <optional>

namespace quarkloom::study {
namespace {
using physics::Side;

/// A line of the element's diagrams that does not lead from source to sink.
std::optional<wick::LineSource> stray_line(wick::Expansion const& expansion, std::size_t output) {
  auto const& expressions = expansion.expressions;
  for (auto const& diagram : expressions.outputs[output]) {
    for (auto const piece : expressions.products[diagram.product]) {
      for (auto const& line : expressions.shapes[expressions.pieces[piece].shape].lines) {
        auto const& source = std::get<wick::LineSource>(expansion.sources[line.input]);
        if (source.to != Side::sink || source.from != Side::source) return source;
      }
    }
  }
  return {};
}
}  // namespace

bool suits_propagators(Study const& study, Problems& problems) {
  auto const& deck = study.deck();
  bool suits = true;
  for (std::size_t k = 0; k < study.elementals().size(); ++k) {
    auto const& name = study.elementals()[k].name;
    if (name == physics::local_elemental) continue;
    suits = false;
    problems.add({study.elemental_places()[k],
                  fmt::format("point-to-all propagators have no elemental \"{}\"", name),
                  "use local hadrons, and smear the propagators instead"});
  }
  for (auto const& [operators, output] : study.outputs()) {
    auto const line = stray_line(study.expansion(), output);
    if (!line) continue;
    suits = false;
    auto const& sink = deck.operators[operators.first];
    auto const& quark = deck.quarks[line->quark];
    if (line->to != line->from) {
      problems.add({quark.place,
                    fmt::format("the quark \"{}\" needs a backward line, which a point-to-all "
                                "propagator has only through g5-hermiticity",
                                quark.name),
                    "remove g5_hermitian: false if the action has that symmetry"});
    } else {
      problems.add(
          {sink.place,
           fmt::format("<{} {}^dagger> has a line of \"{}\" from the {} to itself, which a "
                       "point-to-all propagator does not give",
                       sink.name, deck.operators[operators.second].name, quark.name,
                       line->to == Side::sink ? "sink" : "source"),
           "use distillation, or give the quark and the antiquark different flavors to leave such "
           "diagrams out"});
    }
  }
  return suits;
}
}  // namespace quarkloom::study
