// deck/correlators.hpp: the `correlators` section.
#pragma once
#include <vector>

#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/scope.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
/// Leaves out a correlator that is faulty or uses a faulty operator.
[[nodiscard]] std::vector<Correlator> read_correlators(YamlEntry const& section,
                                                       std::vector<NamedOperator> const& operators,
                                                       Scope const& scope, Faults& faults);
}  // namespace quarkloom::deck
