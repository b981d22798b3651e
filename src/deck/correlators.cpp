#include "deck/correlators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <utility>

#include "deck/entries.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
class CorrelatorReader {
 public:
  CorrelatorReader(std::vector<NamedOperator> const& operators, Scope const& scope, Faults& faults)
      : scope_(scope), faults_(faults) {
    for (int k = 0; k < std::ssize(operators); ++k) index_of_.emplace(operators[k].name, k);
  }

  std::optional<Correlator> read(YamlEntry const& entry) {
    bool const named = check_name(entry);
    if (!expect(entry, Node::Kind::map, "{operators: [A, B]} or {sink: [A], source: [B]}",
                faults_)) {
      return std::nullopt;
    }
    auto const title = "the correlator " + quote(entry.key);
    Record const record(entry, title, {"operators", "sink", "source"}, faults_);
    auto const* both = record.find("operators");
    bool const has_sides = record.find("sink") != nullptr || record.find("source") != nullptr;

    Correlator correlator{.name = entry.key, .place = faults_.place(entry.line)};
    if (both != nullptr && has_sides) {
      faults_.add(entry.line, fmt::format("{} has both operators and sink or source", title),
                  "give either operators, or sink and source");
    } else if (has_sides || record.misspells("sink") || record.misspells("source")) {
      correlator.sinks = read_operators(record.require("sink", "[A, B]"));
      correlator.sources = read_operators(record.require("source", "[A, B]"));
    } else {
      correlator.sinks = correlator.sources = read_operators(record.require("operators", "[A, B]"));
    }
    if (!named || correlator.sinks.empty() || correlator.sources.empty()) return std::nullopt;
    return correlator;
  }

 private:
  bool check_name(YamlEntry const& entry) {
    auto const& name = entry.key;
    constexpr std::string_view forbidden{"/\0", 2};
    if (!name.empty() && name != "." && name.find_first_of(forbidden) == std::string::npos) {
      return true;
    }
    faults_.add(entry.line,
                fmt::format("the correlator name {} cannot name an HDF5 group", quote(name)),
                "choose a name without / or a null character, other than \"\" and \".\"");
    return false;
  }

  /// Empty if the list or any of its operators is faulty.
  std::vector<int> read_operators(YamlEntry const* entry) {
    auto const items = entry != nullptr ? read_list(*entry, "[A, B]", faults_) : std::nullopt;
    if (!items) return {};
    std::vector<int> indices;
    std::unordered_set<int> seen;
    bool sound = true;
    for (auto const& item : *items) {
      auto const found = matches(item.value->text);
      if (found.empty()) report_unknown(item);
      bool const repeats =
          std::ranges::any_of(found, [&](int index) { return seen.contains(index); });
      if (repeats) report_repeat(item, faults_);
      sound = sound && !found.empty() && !repeats;
      seen.insert(found.begin(), found.end());
      indices.insert(indices.end(), found.begin(), found.end());
    }
    return sound ? indices : std::vector<int>();
  }

  /// A name that ends in * stands for all that begin so, in the order of their definitions.
  [[nodiscard]] std::vector<int> matches(std::string_view name) const {
    if (!name.ends_with('*')) {
      auto const found = index_of_.find(name);
      return found == index_of_.end() ? std::vector<int>() : std::vector{found->second};
    }
    name.remove_suffix(1);
    std::vector<int> found;
    for (auto at = index_of_.lower_bound(name);
         at != index_of_.end() && at->first.starts_with(name); ++at)
      found.push_back(at->second);
    std::ranges::sort(found);
    return found;
  }

  void report_unknown(YamlEntry const& item) {
    auto const& name = item.value->text;
    if (scope_.refused_names.contains(name)) return;
    if (scope_.definition_lines.contains(name)) {
      if (std::holds_alternative<Broken>(scope_.values.at(name))) return;
      faults_.add(item.line, fmt::format("{} is a hadron, not an operator", quote(name)),
                  fmt::format("define an operator as {}(0,0,0), and list that", name));
    } else if (!scope_.definitions_are_missing && name.ends_with('*')) {
      faults_.add(item.line, fmt::format("no operator matches {}", quote(name)),
                  "check the start of the names, and that the channel is not empty");
    } else if (!scope_.definitions_are_missing) {
      faults_.add(item.line, fmt::format("unknown operator {}", quote(name)),
                  suggest(name, names_in(index_of_), "define it under operators"));
    }
  }

  ByName<int> index_of_;
  Scope const& scope_;
  Faults& faults_;
};
}  // namespace

std::vector<Correlator> read_correlators(YamlEntry const& section,
                                         std::vector<NamedOperator> const& operators,
                                         Scope const& scope, Faults& faults) {
  if (!expect(section, Node::Kind::map, "pion: {operators: [A, B]}, on an indented line", faults)) {
    return {};
  }
  CorrelatorReader reader(operators, scope, faults);
  std::vector<Correlator> correlators;
  for (auto const& entry : section.value->entries) {
    if (auto correlator = reader.read(entry)) correlators.push_back(std::move(*correlator));
  }
  return correlators;
}
}  // namespace quarkloom::deck
