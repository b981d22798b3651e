#include "deck/currents/currents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "deck/definitions.hpp"
#include "deck/expression.hpp"
#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
using physics::Insertions;

constexpr std::string_view current_example =
    "A3: current(ubar, g3*g5, u) - current(dbar, g3*g5, d)";
constexpr std::string_view currents_example = "[\"A3(0,0,0)\", \"A3(0,0,1)\"], with the quotes";

bool is_current(HadronProduct const& term) {
  return term.factors.size() == 1 &&
         term.factors.front().vertex->elemental.name.starts_with(current_mark);
}

physics::Current current_of(Sum const& sum) {
  physics::Current current;
  std::map<physics::Bilinear, double> sizes;
  for (auto const& [coefficient, factors] : sum.terms) {
    auto const& [fields, spin, elemental] = *factors.front().vertex;
    physics::SpinMatrix matrix;
    std::ranges::copy(spin, matrix.entries.begin());
    for (auto const& [gamma, share] : physics::in_gamma_products(matrix)) {
      physics::Bilinear const bilinear{elemental.name.substr(current_mark.size()), gamma,
                                       factors.front().momentum};
      current[bilinear][{fields[0].flavor, fields[1].flavor}] += coefficient * share;
      sizes[bilinear] += std::abs(coefficient * share);
    }
  }
  for (auto& [bilinear, flavors] : current) {
    std::erase_if(flavors, [size = sizes[bilinear]](auto const& term) {
      return std::abs(term.second) <= 1e-14 * size;
    });
  }
  std::erase_if(current, [](auto const& term) { return term.second.empty(); });
  return current;
}

class CurrentReader {
 public:
  CurrentReader(Scope& scope, Algebra& algebra, Faults& faults)
      : scope_(&scope), algebra_(&algebra), faults_(&faults) {}

  void define(YamlEntry const& section) {
    scope_->has_currents = true;
    if (scope_->definition_lines.contains("current") || scope_->fields.contains("current")) {
      faults_->add(section.line, "the name \"current\" is reserved in a deck with currents",
                   "rename the hadron, operator or flavor that has it");
    }
    if (!expect(section, Node::Kind::map, fmt::format("{}, on an indented line", current_example),
                *faults_)) {
      scope_->definitions_are_missing = true;
      return;
    }
    for (auto const& entry : section.value->entries) {
      if (!check_identifier(entry.key, "current", entry.line, *faults_)) continue;
      if (entry.key == "current" || is_built_in(entry.key) || scope_->values.contains(entry.key) ||
          scope_->fields.contains(entry.key)) {
        faults_->add(entry.line, fmt::format("the name {} is taken", quote(entry.key)),
                     "rename the current");
        scope_->refused_names.insert(entry.key);
        continue;
      }
      scope_->values.emplace(entry.key, value_of(entry, false));
    }
  }

  /// Empty if one is faulty.
  std::vector<NamedCurrent> list(YamlEntry const& entry) {
    std::size_t const earlier = faults_->count();
    auto const items =
        read_list(entry, currents_example, *faults_).value_or(std::vector<YamlEntry>{});
    std::vector<NamedCurrent> currents;
    for (auto const& item : items) {
      auto const value = value_of(item, true);
      if (!std::holds_alternative<Sum>(value)) continue;
      NamedCurrent current{without_spaces(item.value->text), current_of(std::get<Sum>(value))};
      if (current.value.empty())
        faults_->add(item.line, fmt::format("the current {} is zero", quote(current.name)),
                     "remove it");
      if (std::ranges::count(currents, current.name, &NamedCurrent::name) > 0)
        report_repeat(item, *faults_);
      currents.push_back(std::move(current));
    }
    if (faults_->count() > earlier || currents.size() < items.size()) currents.clear();
    return currents;
  }

 private:
  Value value_of(YamlEntry const& entry, bool has_momentum) {
    auto const example = has_momentum ? currents_example : current_example;
    if (!expect(entry, Node::Kind::scalar, example, *faults_)) return Broken{};
    auto const title = "the current " + quote(has_momentum ? entry.value->text : entry.key);
    Evaluation evaluation;
    try {
      evaluation = evaluate(entry.value->text, *scope_, *algebra_);
    } catch (TooManySteps const&) {
      faults_->abandon(entry.line, fmt::format("multiplying out {} takes too long", title),
                       "shorten it");
    }
    for (auto const& fault : evaluation.faults) {
      bool const is_cut =
          std::ranges::count(entry.value->text, '(') != std::ranges::count(entry.value->text, ')');
      faults_->add(
          entry.line, fmt::format("{}, in {}", fault.cause, title),
          is_cut && has_momentum ? fmt::format("write it like {}", example) : fault.remedy);
    }
    if (std::holds_alternative<Broken>(evaluation.value)) return Broken{};
    auto const* sum = std::get_if<Sum>(&evaluation.value);
    if (sum != nullptr && sum->has_momentum == has_momentum &&
        std::ranges::all_of(sum->terms, is_current))
      return std::move(evaluation.value);
    faults_->add(entry.line,
                 fmt::format("{} is no sum of currents {} momenta", title,
                             has_momentum ? "with" : "without"),
                 fmt::format("write it like {}", example));
    return Broken{};
  }

  Scope* scope_;
  Algebra* algebra_;
  Faults* faults_;
};

std::optional<Insertions> read_insertions(YamlEntry const& entry, Deck const& deck,
                                          Faults& faults) {
  if (entry.value->text == "between") return Insertions{Insertions::Kind::between};
  if (entry.value->text == "summed" && deck.point_to_all)
    return Insertions{Insertions::Kind::summed, {0}};
  if (entry.value->kind == Node::Kind::scalar && !to_integer(entry.value->text)) {
    faults.add(
        entry.line, "\"insertions\" is " + describe(*entry.value),
        "write between, or a list or range of times; summed is for point-to-all propagators");
    return {};
  }
  auto const times = read_integers(entry, any_integer, faults).values;
  return times.empty() ? std::nullopt : std::optional(Insertions{Insertions::Kind::listed, times});
}

/// Returns whether they can be used.
bool set_times(YamlEntry const& entry, Deck const& deck, Insertions insertions,
               ThreePoint& correlator, Faults& faults) {
  auto const* own = find_key(&entry, "separations");
  correlator.separations =
      own != nullptr ? read_integers(*own, any_integer, faults) : deck.separations;
  auto const& separations = correlator.separations.values;
  if (separations.empty()) return false;
  if (insertions.kind == Insertions::Kind::between) {
    auto const [least, most] = std::ranges::minmax(separations);
    if (least < 0 || std::cmp_greater(most, limits::list_length)) {
      faults.add(
          entry.line,
          fmt::format("the correlator {} has the separation {}, so no insertions lie between",
                      quote(entry.key), least < 0 ? least : most),
          "give it separations of its own from 0 on, or list time.insertions");
      return false;
    }
    insertions.times.resize(most + 1);
    std::iota(insertions.times.begin(), insertions.times.end(), 0);
  }
  correlator.insertions = std::move(insertions);
  return true;
}

void refuse_keys(YamlEntry const& entry, bool has_currents, Faults& faults) {
  for (auto const* key :
       has_currents ? std::array{"average", "diagrams"} : std::array{"separations", "connected"}) {
    auto const* found = find_key(&entry, key);
    if (found == nullptr) continue;
    faults.add(found->line,
               fmt::format("a correlator {} currents has no {}", has_currents ? "with" : "without",
                           quote(key)),
               "remove it");
  }
}
}  // namespace

YamlEntry const* find_key(YamlEntry const* map, std::string_view key) {
  if (map == nullptr || map->value->kind != Node::Kind::map) return nullptr;
  auto const found = std::ranges::find(map->value->entries, key, &YamlEntry::key);
  return found == map->value->entries.end() ? nullptr : &*found;
}

void read_currents(Record const& top, Deck& deck, Scope& scope, Algebra& algebra, Faults& faults) {
  CurrentReader reader(scope, algebra, faults);
  if (auto const* section = top.find("currents")) reader.define(*section);
  if (top.misspells("currents")) scope.definitions_are_missing = true;
  auto const* const times = find_key(top.find("time"), "insertions");
  auto const insertions = times != nullptr ? read_insertions(*times, deck, faults) : std::nullopt;
  if (times != nullptr) deck.insertions_place = faults.place(times->line);

  for (auto& correlator : std::exchange(deck.correlators, {})) {
    auto const& entry = *find_key(top.find("correlators"), correlator.name);
    auto const* const currents = find_key(&entry, "currents");
    refuse_keys(entry, currents != nullptr, faults);
    if (currents == nullptr) {
      deck.correlators.push_back(std::move(correlator));
      continue;
    }
    ThreePoint own{correlator.name,
                   {correlator.sinks, correlator.sources},
                   correlator.place,
                   reader.list(*currents)};
    if (auto const* flag = find_key(&entry, "connected"))
      own.is_connected = read_boolean(*flag, faults).value_or(true);
    if (times == nullptr) {
      faults.add(currents->line, "the deck has currents, but no times for them",
                 "add insertions to time, such as between");
    }
    if (insertions && set_times(entry, deck, *insertions, own, faults) && !own.currents.empty())
      deck.three_point.push_back(std::move(own));
  }
}
}  // namespace quarkloom::deck
