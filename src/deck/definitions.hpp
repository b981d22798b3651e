// deck/definitions.hpp: the `hadrons` and `operators` sections.
#pragma once
#include <vector>

#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/scope.hpp"
#include "deck/source.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
struct DefinitionSections {
  YamlEntry const* hadrons = nullptr;  // null if missing
  YamlEntry const* operators = nullptr;
  bool are_optional = false;
};

[[nodiscard]] std::string without_spaces(std::string text);

/// Returns the sound operators in the deck's order, and adds every definition to `scope`.
[[nodiscard]] std::vector<NamedOperator> read_definitions(DefinitionSections sections,
                                                          Source const& source, Scope& scope,
                                                          Algebra& algebra, Faults& faults);
}  // namespace quarkloom::deck
