// deck/path_pattern.hpp: paths that hold {cfg}.
#pragma once
#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
using formats::PathKind;

/// Needs deck.path and deck.configs. A faulty path is left with an empty pattern.
[[nodiscard]] PathPattern read_path(YamlEntry const& entry, Deck const& deck, Faults& faults,
                                    PathKind kind = PathKind::file);

/// As read_path(), and refuses an output that would replace the deck, one of its inputs or the
/// output of another configuration.
[[nodiscard]] PathPattern read_output(YamlEntry const& entry, Deck const& deck, Faults& faults);

/// Warnings of paths with $NAME or ~.
[[nodiscard]] std::vector<Problem> find_shell_words(Deck const& deck);

struct NamedInput {
  std::filesystem::path path;
  std::string place;
};

/// The inputs that a deck names for a configuration, whether they are read or not. Of a family of
/// files, it gives the members that `suspect` might be.
[[nodiscard]] std::vector<NamedInput> named_inputs(Deck const& deck, Config const& config,
                                                   std::filesystem::path const& suspect);
}  // namespace quarkloom::deck
