// deck/entries.hpp: reads YAML entries of an expected shape, and reports any other.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "deck/faults.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
/// What a message says a value is: "a list", "empty" or its text in quotes.
[[nodiscard]] std::string describe(Node const& node);

/// Whether the value is of that kind and not empty. If not, the remedy shows `example`.
[[nodiscard]] bool expect(YamlEntry const& entry, Node::Kind kind, std::string_view example,
                          Faults& faults);

/// The items of a list of scalars, each under the list's key. Nothing if any is faulty.
[[nodiscard]] std::optional<std::vector<YamlEntry>> read_list(YamlEntry const& entry,
                                                              std::string_view example,
                                                              Faults& faults);

/// Reports `item` as a repeat of an earlier one in its list.
void report_repeat(YamlEntry const& item, Faults& faults);

[[nodiscard]] std::optional<bool> read_boolean(YamlEntry const& entry, Faults& faults);

/// A map with a fixed set of keys.
class Record {
 public:
  /// Reports the keys of `map` that are not among `keys`. `title` names the map in messages.
  Record(YamlEntry const& map, std::string title, std::vector<std::string_view> const& keys,
         Faults& faults);

  [[nodiscard]] YamlEntry const* find(std::string_view key) const;

  /// Reports a missing key, unless a misspelling of it has been reported.
  [[nodiscard]] YamlEntry const* require(std::string_view key, std::string_view example) const;

  [[nodiscard]] bool misspells(std::string_view key) const;
  [[nodiscard]] bool has_unknown_keys() const { return has_unknown_keys_; }

 private:
  std::span<YamlEntry const> entries_;
  int line_;
  std::string title_;
  std::vector<std::string_view> misspelt_;
  bool has_unknown_keys_ = false;
  Faults& faults_;
};
}  // namespace quarkloom::deck
