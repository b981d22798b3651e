#include "study/point_rules.hpp"

#include <fmt/format.h>

#include <optional>

namespace quarkloom::study {
namespace {
using physics::Side;

bool is_stray(wick::Source const& source) {
  auto const* line = std::get_if<wick::LineSource>(&source);
  return line != nullptr && (line->to != Side::sink || line->from != Side::source);
}

/// A line of the element's diagrams that does not lead from source to sink.
std::optional<wick::LineSource> stray_line(wick::Expansion const& expansion, std::size_t output) {
  auto const& expressions = expansion.expressions;
  auto const [sink, source] = expressions.operators_of(output);
  for (auto const& [patterns, uses] : expressions.uses_in(sink, source)) {
    for (auto const& diagram : expressions.diagrams.at(patterns)) {
      for (auto const piece : expressions.products[diagram.product]) {
        for (auto const& line : expressions.shapes[expressions.pieces[piece].shape].lines) {
          if (is_stray(expansion.sources[line.input]))
            return std::get<wick::LineSource>(expansion.sources[line.input]);
        }
      }
    }
  }
  return {};
}

bool suits_with_currents(Study const& study, Problems& problems) {
  auto const& expansion = study.expansion();
  for (std::size_t input = 0; input < expansion.sources.size(); ++input) {
    if (!expansion.needed[input]) continue;
    // check_inserted() reports this one.
    if (auto const* line = std::get_if<wick::InsertedSource>(&expansion.sources[input]);
        line != nullptr && line->to == line->from)
      return false;
    if (!is_stray(expansion.sources[input])) continue;
    auto const [quark, to, from, pool] = std::get<wick::LineSource>(expansion.sources[input]);
    problems.add({study.place(),
                  fmt::format("the three-point functions have a line of \"{}\" from the {} to the "
                              "{}, which a point-to-all propagator does not give",
                              study.deck().quarks[quark].name, name_of(from), name_of(to)),
                  to == from ? "use distillation, or choose flavors that leave such diagrams out"
                             : "remove g5_hermitian: false if the action has that symmetry"});
    return false;
  }
  return true;
}
}  // namespace

bool suits_propagators(Study const& study, Problems& problems) {
  auto const& deck = study.deck();
  bool suits = study.currents() == nullptr || suits_with_currents(study, problems);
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
