// deck/yaml_tree.hpp: one YAML document as a tree of bounded size, with every scalar left as text.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "deck/faults.hpp"
#include "deck/source.hpp"

namespace quarkloom::deck {
struct Node;

/// A key and its value. An item of a list has no key.
struct YamlEntry {
  std::string key;
  int line = 1;
  std::shared_ptr<Node const> value;  // never null; shared between an anchor and its aliases
  bool repeated = false;              // a later entry with this key was reported and dropped
};

struct Node {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text;                // of a scalar
  std::vector<YamlEntry> entries;  // of a list or map, in the deck's order
  std::size_t offset = 0;          // into the Source
  bool in_brackets = false;        // written as [...] or {...}
};

/// Reports repeated keys and further documents. Abandons a deck that is not well-formed YAML.
[[nodiscard]] YamlEntry read_yaml(Source const& source, Faults& faults);
}  // namespace quarkloom::deck
