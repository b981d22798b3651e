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
constexpr std::string_view matrix_example = "{operators: [A, B]} or {sink: [A], source: [B]}";

class CorrelatorReader {
 public:
  CorrelatorReader(std::vector<NamedOperator> const& operators, Scope const& scope, Faults& faults)
      : operators_(operators), scope_(scope), faults_(faults) {
    for (int k = 0; k < std::ssize(operators); ++k) index_of_.emplace(operators[k].name, k);
  }

  std::optional<Correlator> read(YamlEntry const& entry) {
    bool const named = check_name(entry);
    if (!expect(entry, Node::Kind::map, matrix_example, faults_)) return std::nullopt;
    auto const title = "the correlator " + quote(entry.key);
    Record const record(entry, title,
                        {"operators", "sink", "source", "average", "diagrams", "currents",
                         "separations", "connected"},
                        faults_);
    bool const is_average = record.find("average") != nullptr || record.misspells("average");
    auto const matrices = is_average ? read_average(record, title)
                                     : std::vector{read_matrix(record, entry.line, title)};
    auto const* flag = record.find("diagrams");
    bool const by_diagram = flag != nullptr && read_boolean(*flag, faults_).value_or(false);
    if (!named || matrices.empty() || std::ranges::any_of(matrices, is_faulty)) return std::nullopt;
    return Correlator{entry.key,
                      matrices[0].sinks,
                      matrices[0].sources,
                      faults_.place(entry.line),
                      {matrices.begin() + 1, matrices.end()},
                      by_diagram};
  }

 private:
  static bool is_faulty(Matrix const& matrix) {
    return matrix.sinks.empty() || matrix.sources.empty();
  }

  Matrix read_matrix(Record const& record, int line, std::string const& title) {
    bool const has_sides = record.find("sink") != nullptr || record.find("source") != nullptr;
    if (record.find("operators") != nullptr && has_sides) {
      faults_.add(line, fmt::format("{} has both operators and sink or source", title),
                  "give either operators, or sink and source");
      return {};
    }
    if (has_sides || record.misspells("sink") || record.misspells("source"))
      return {read_operators(record.require("sink", "[A, B]")),
              read_operators(record.require("source", "[A, B]"))};
    auto const both = read_operators(record.require("operators", "[A, B]"));
    return {both, both};
  }

  std::vector<Matrix> read_average(Record const& record, std::string const& title) {
    auto const* list = record.find("average");
    if (list == nullptr ||
        !expect(*list, Node::Kind::list, "[{operators: [A]}, {operators: [B]}]", faults_))
      return {};
    for (auto const* key : {"operators", "sink", "source"}) {
      if (record.find(key) == nullptr) continue;
      faults_.add(record.find(key)->line, fmt::format("{} has both average and {}", title, key),
                  "put every matrix into the list");
      return {};
    }
    std::vector<Matrix> matrices;
    for (YamlEntry item : list->value->entries) {
      item.key = "an entry of average";
      if (!expect(item, Node::Kind::map, matrix_example, faults_)) return {};
      Record const own(item, "a matrix of " + title, {"operators", "sink", "source"}, faults_);
      matrices.push_back(read_matrix(own, item.line, title));
      if (is_faulty(matrices.back()) || !are_alike(matrices.front(), matrices.back(), item.line))
        return {};
    }
    return matrices;
  }

  bool are_alike(Matrix const& first, Matrix const& other, int line) {
    if (first.sinks.size() != other.sinks.size() || first.sources.size() != other.sources.size()) {
      faults_.add(line,
                  fmt::format("this matrix is {} x {}, but the first of the average is {} x {}",
                              other.sinks.size(), other.sources.size(), first.sinks.size(),
                              first.sources.size()),
                  "list partners in the same order in each");
      return false;
    }
    auto const parity = [&](int index) { return physics::is_fermionic(operators_[index].value); };
    if (std::ranges::equal(first.sinks, other.sinks, {}, parity, parity)) return true;
    faults_.add(
        line,
        "this matrix has a fermion where the first of the average has a boson, or the reverse",
        "list partners in the same order in each");
    return false;
  }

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
  std::vector<NamedOperator> const& operators_;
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
