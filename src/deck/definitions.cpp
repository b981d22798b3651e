#include "deck/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <unordered_set>
#include <utility>

#include "deck/entries.hpp"
#include "deck/expression.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
struct Role {
  std::string_view name;
  bool has_momentum;
  std::string_view example;
};
constexpr Role hadron_role{"hadron", false, "pip: meson(dbar, g5, u)"};
constexpr Role operator_role{"operator", true, "pion: pip(0,0,0)"};

NamedOperator write_out(YamlEntry const& entry, Sum const& sum, Faults const& faults) {
  NamedOperator result{
      .name = entry.key, .definition = entry.value->text, .place = faults.place(entry.line)};
  result.definition.erase(result.definition.find_last_not_of(" \t\n") + 1);
  std::unordered_set<std::string> seen;
  for (auto const& product : sum.terms) {
    physics::OperatorTerm term{.coefficient = product.coefficient};
    std::string content;
    for (auto const& [vertex, label, momentum] : product.factors) {
      term.vertices.push_back(*vertex);
      term.vertices.back().elemental.momentum = momentum;
      fmt::format_to(std::back_inserter(content), "{}{}({})", content.empty() ? "" : " ", *label,
                     fmt::join(momentum, ","));
    }
    result.value.terms.push_back(std::move(term));
    if (seen.insert(content).second) result.hadron_content.push_back(std::move(content));
  }
  return result;
}

/// Whether a comma inside {...} has ended the expression early, as in {pion: pip(0,0,0)}.
bool is_cut_at_comma(std::span<YamlEntry const> entries) {
  auto const cut = [](YamlEntry const& before, YamlEntry const& after) {
    auto const& text = before.value->text;
    return after.value->kind == Node::Kind::null &&
           std::ranges::count(text, '(') > std::ranges::count(text, ')');
  };
  return std::ranges::adjacent_find(entries, cut) != entries.end();
}

class DefinitionReader {
 public:
  DefinitionReader(Source const& source, Scope& scope, Algebra& algebra, Faults& faults)
      : source_(source), scope_(scope), algebra_(algebra), faults_(faults) {}

  /// Checks a section's shape and names, and returns the definitions that can be evaluated.
  std::vector<YamlEntry const*> declare(YamlEntry const* section, Role const& role,
                                        bool is_optional) {
    if (section == nullptr && is_optional) return {};
    if (section == nullptr || !check_shape(*section, role)) {
      scope_.definitions_are_missing = true;
      return {};
    }
    if (section->repeated) scope_.definitions_are_missing = true;
    std::vector<YamlEntry const*> declared;
    for (auto const& entry : section->value->entries) {
      if (repeats_an_included_one(entry)) continue;
      if (check_name(entry, role)) {
        scope_.definition_lines.emplace(entry.key, entry.line);
        declared.push_back(&entry);
      } else {
        scope_.refused_names.insert(entry.key);
      }
    }
    return declared;
  }

  void define(YamlEntry const& entry, Role const& role) {
    Value value = value_of(entry, role);
    if (auto* sum = std::get_if<Sum>(&value)) {
      if (!sum->has_momentum) algebra_.relabel(*sum, entry.key);
      scope_.hadrons_in_all += sum->factor_count();
    }
    if (scope_.hadrons_in_all > limits::hadrons_in_all) {
      faults_.abandon(entry.line,
                      fmt::format("multiplied out, the definitions up to {} hold more than the "
                                  "limit of {} mesons and baryons",
                                  quote(entry.key), limits::hadrons_in_all),
                      "split the operators over several decks");
    }
    scope_.values.emplace(entry.key, std::move(value));
  }

 private:
  bool check_shape(YamlEntry const& section, Role const& role) {
    auto const example = fmt::format("{}, on an indented line", role.example);
    if (!expect(section, Node::Kind::map, example, faults_)) return false;
    if (!section.value->in_brackets || !is_cut_at_comma(section.value->entries)) return true;
    faults_.add(section.line, "inside {...}, YAML ends an expression at its first comma",
                "put each expression in quotes, or each definition on its own line");
    return false;
  }

  /// Generated files each define the hadrons that they use.
  bool repeats_an_included_one(YamlEntry const& entry) {
    auto const earlier = scope_.included.find(entry.key);
    if (earlier == scope_.included.end()) return false;
    auto const& [place, text] = earlier->second;
    if (text != without_spaces(entry.value->text)) {
      faults_.add(entry.line,
                  fmt::format("{} is defined differently at {}", quote(entry.key), place),
                  "remove or rename one of them");
    }
    return true;
  }

  bool check_name(YamlEntry const& entry, Role const& role) {
    if (!check_identifier(entry.key, role.name, entry.line, faults_)) return false;
    std::string use;
    if (is_built_in(entry.key)) {
      use = "is reserved for expressions";
    } else if (scope_.fields.contains(entry.key)) {
      use = "is reserved for a flavor";
    } else if (scope_.definition_lines.contains(entry.key)) {
      use = fmt::format("is that of the hadron on line {}", scope_.definition_lines[entry.key]);
    } else {
      return true;
    }
    faults_.add(entry.line, fmt::format("the name {} {}", quote(entry.key), use),
                fmt::format("rename the {}", role.name));
    return false;
  }

  Value value_of(YamlEntry const& entry, Role const& role) {
    if (!expect(entry, Node::Kind::scalar, role.example, faults_)) return Broken{};
    auto const title = fmt::format("the {} {}", role.name, quote(entry.key));
    Value value = evaluate_and_report(entry, title);
    if (std::holds_alternative<Broken>(value)) return value;

    auto const* sum = std::get_if<Sum>(&value);
    if (sum == nullptr || sum->has_momentum != role.has_momentum) {
      faults_.add(entry.line, fmt::format("{} is {}", title, describe(value)),
                  role.has_momentum
                      ? "build it from hadrons with momenta, like pip(0,0,0)"
                      : "build it from meson(...) and baryon(...); momenta and products of "
                        "hadrons belong under operators");
      return Broken{};
    }
    if (role.has_momentum && sum->terms.empty()) {
      faults_.add(entry.line, fmt::format("{} is zero", title),
                  "check its coefficients and spin matrices, or remove it");
      return Broken{};
    }
    return value;
  }

  Value evaluate_and_report(YamlEntry const& entry, std::string const& title) {
    auto const& node = *entry.value;
    try {
      auto evaluation = evaluate(node.text, scope_, algebra_);
      for (auto const& fault : evaluation.faults) {
        auto const [line, column] = source_.locate(node.offset, node.text, fault.offset);
        faults_.add(line, fmt::format("{} (column {}, in {})", fault.cause, column, title),
                    fault.remedy);
      }
      return std::move(evaluation.value);
    } catch (TooManySteps const&) {
      faults_.abandon(entry.line,
                      fmt::format("multiplying out the definitions up to {} takes more than the "
                                  "limit of {} steps",
                                  quote(entry.key), limits::expansion_steps),
                      "combine repeated factors, or split the operators over several decks");
    }
  }

  Source const& source_;
  Scope& scope_;
  Algebra& algebra_;
  Faults& faults_;
};
}  // namespace

std::string without_spaces(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  return text;
}

std::vector<NamedOperator> read_definitions(DefinitionSections sections, Source const& source,
                                            Scope& scope, Algebra& algebra, Faults& faults) {
  DefinitionReader reader(source, scope, algebra, faults);
  auto const hadrons = reader.declare(sections.hadrons, hadron_role, sections.are_optional);
  bool const hadrons_are_missing = scope.definitions_are_missing;
  auto const operators = reader.declare(sections.operators, operator_role, sections.are_optional);

  // Missing operators excuse unknown names in correlators, but not here.
  bool const any_are_missing = std::exchange(scope.definitions_are_missing, hadrons_are_missing);
  for (auto const* entry : hadrons) reader.define(*entry, hadron_role);
  for (auto const* entry : operators) reader.define(*entry, operator_role);
  scope.definitions_are_missing = any_are_missing;

  // Written out last, so that a deck past a limit is refused before it takes much memory.
  std::vector<NamedOperator> result;
  for (auto const* entry : operators) {
    if (auto const* sum = std::get_if<Sum>(&scope.values.at(entry->key))) {
      result.push_back(write_out(*entry, *sum, faults));
    }
  }
  return result;
}
}  // namespace quarkloom::deck
