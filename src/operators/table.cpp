#include "operators/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "deck/entries.hpp"
#include "deck/expression.hpp"
#include "deck/names.hpp"
#include "deck/text_file.hpp"
#include "operators/basis.hpp"
#include "operators/built_in.hpp"

namespace quarkloom::operators {
namespace {
using deck::YamlEntry;
using Kind = deck::Node::Kind;

constexpr std::size_t most_members = 4;
constexpr std::size_t most_spins = 9;

struct Spin {
  std::string suffix;
  std::map<std::string, std::string, std::less<>> words;  // and what takes their places
  bool is_list = false;
};

/// With the spin's words filled in, on one line.
std::string filled(std::string_view text, Spin const& spin) {
  std::string result;
  while (!text.empty()) {
    std::size_t const length = std::max<std::size_t>(
        1, std::ranges::find_if_not(text, deck::is_name_character) - text.begin());
    auto const word = text.substr(0, length);
    text.remove_prefix(length);
    auto const found = spin.words.find(word);
    if (found == spin.words.end()) {
      result += word;
      continue;
    }
    std::size_t const last = result.find_last_not_of(' ');
    bool const stands_alone = (last != std::string::npos && result[last] == '=') ||
                              (result.ends_with(", ") && text.starts_with(','));
    result += stands_alone ? found->second : fmt::format("({})", found->second);
  }
  std::ranges::replace_if(result, [](unsigned char c) { return std::isspace(c) != 0; }, ' ');
  return result.erase(result.find_last_not_of(' ') + 1);
}

class TableReader {
 public:
  explicit TableReader(deck::Faults& faults) : faults_(&faults) {
    for (int flavor = 0; flavor < std::ssize(flavors); ++flavor) {
      std::string const name(flavors.at(flavor));
      scope_.fields[name] = {flavor, false};
      scope_.fields[name + "bar"] = {flavor, true};
    }
  }

  /// Throws deck::Abandoned at the first fault.
  Multiplet read(YamlEntry const& entry) {
    require(deck::check_identifier(entry.key, "hadron", entry.line, *faults_) &&
            deck::expect(entry, Kind::map, "{spins: g5, members: {etac: \"meson(cbar, G, c)\"}}",
                         *faults_));
    deck::Record const record(entry, "the hadron " + deck::quote(entry.key), {"spins", "members"},
                              *faults_);
    auto const* spins_entry = record.require("spins", "{x: g1, y: g2, z: g3}");
    auto const* members = record.require("members", "{etac: \"meson(cbar, G, c)\"}");
    require(spins_entry != nullptr && members != nullptr &&
            deck::expect(*members, Kind::map, "{etac: \"meson(cbar, G, c)\"}", *faults_));
    auto const spins = read_spins(*spins_entry);
    if (spins.size() > most_spins || members->value->entries.size() > most_members) {
      faults_->abandon(
          entry.line,
          fmt::format("a hadron has at most {} members and {} spins", most_members, most_spins),
          "split it into several");
    }
    Multiplet multiplet{entry.key, faults_->place(entry.line)};
    for (auto const& member : members->value->entries) {
      require(
          deck::check_identifier(member.key, "member", member.line, *faults_) &&
          deck::expect(member, Kind::scalar, "\"meson(cbar, G, c)\", with the quotes", *faults_));
      multiplet.members.push_back(member.key);
      auto& components = multiplet.components.emplace_back();
      for (auto const& spin : spins) components.push_back(component(member, spin, multiplet));
    }
    return multiplet;
  }

 private:
  static void require(bool sound) {
    if (!sound) throw deck::Abandoned{};
  }

  Spin read_spin(YamlEntry const& entry, std::string suffix) {
    if (entry.value->kind == Kind::scalar) return {std::move(suffix), {{"G", entry.value->text}}};
    auto const& items = entry.value->entries;
    if (entry.value->kind == Kind::map && !items.empty()) {
      Spin spin{std::move(suffix)};
      for (auto const& item : items) {
        require(deck::expect(item, Kind::scalar, "g1", *faults_));
        spin.words[item.key] = item.value->text;
      }
      return spin;
    }
    if (entry.value->kind != Kind::list || items.size() != 2) {
      faults_->abandon(
          entry.line,
          fmt::format("the spin {} is {}", deck::quote(entry.key), deck::describe(*entry.value)),
          "write a meson's like g5, and a baryon's like [C*g5*Pp, 0]");
    }
    return {std::move(suffix), {{"G", items[0].value->text}, {"S", items[1].value->text}}, true};
  }

  std::vector<Spin> read_spins(YamlEntry const& entry) {
    if (entry.value->kind != Kind::map || entry.value->entries.empty())
      return {read_spin(entry, "")};
    std::vector<Spin> spins;
    for (auto const& each : entry.value->entries) {
      require(deck::check_identifier(each.key, "spin", each.line, *faults_));
      spins.push_back(read_spin(each, '_' + each.key));
    }
    return spins;
  }

  Component component(YamlEntry const& member, Spin const& spin, Multiplet& multiplet) {
    Component result{member.key + spin.suffix, filled(member.value->text, spin)};
    auto const refuse = [&](std::string const& cause, std::string const& remedy) {
      faults_->abandon(
          member.line,
          fmt::format("{}, in {}: {}", cause, result.name, deck::quote(result.expression)), remedy);
    };
    if (deck::is_built_in(result.name) || scope_.fields.contains(result.name))
      refuse("the name is reserved", "rename the member");
    deck::Algebra algebra;
    deck::Evaluation evaluation;
    try {
      evaluation = deck::evaluate(result.expression, scope_, algebra);
    } catch (deck::TooManySteps const&) {
      refuse("multiplying out takes too long", "shorten it");
    }
    for (auto const& fault : evaluation.faults) refuse(fault.cause, fault.remedy);
    auto const* sum = std::get_if<deck::Sum>(&evaluation.value);
    if (sum == nullptr || sum->has_momentum)
      refuse("this is not a hadron without momentum", "build it from meson(...) or baryon(...)");
    for (auto const& [coefficient, factors] : sum->terms) {
      auto const& vertex = *factors.front().vertex;
      auto const words = physics::words_of(vertex.elemental.rank, vertex.elemental.name);
      if (!words || words->front().size() > physics::most_meson_derivatives) {
        refuse("it is not known how the elemental rotates",
               "use local or the derivatives of docs/elementals.md, and write others in the deck");
      }
      multiplet.derivatives = std::max<int>(
          multiplet.derivatives,
          std::ranges::count_if(vertex.elemental.name, [](char c) { return c >= 'x'; }));
      multiplet.is_baryon = vertex.fields.size() == 3;
      result.content.add(coefficient, vertex);
    }
    if (!multiplet.is_baryon && spin.is_list && !sum->terms.empty() &&
        result.expression == filled(member.value->text, {"", {{"G", spin.words.at("G")}}})) {
      refuse("a meson's spin is one matrix, not a list",
             "name each component, like {x: g1, y: g2, z: g3}, or give each matrix its own hadron");
    }
    return result;
  }

  deck::Faults* faults_;
  deck::Scope scope_;
};
}  // namespace

Table::Table(std::vector<std::filesystem::path> const& files) {
  add(std::string(built_in_table), "the built-in table");
  for (auto const& file : files) add(deck::read_text(file, "the table of hadrons"), file.string());
}

void Table::add(std::string const& text, std::string const& file) {
  Problems problems;
  deck::Faults faults(file, problems);
  try {
    deck::Source const source(text, faults);
    YamlEntry root = deck::read_yaml(source, faults);
    root.key = "the table";
    if (deck::expect(root, Kind::map, "etac: {spins: g5, members: {etac: \"meson(cbar, G, c)\"}}",
                     faults)) {
      for (auto const& entry : root.value->entries)
        multiplets_[entry.key] = TableReader(faults).read(entry);
    }
  } catch (deck::Abandoned const&) {
    throw InputError(problems.all());
  }
  problems.throw_if_any();
}

Multiplet const* Table::conjugate_of(Multiplet const* meson,
                                     std::span<Multiplet const* const> preferred) const {
  if (meson->g_conjugation(*meson)) return meson;
  for (auto const* other : preferred) {
    if (meson->g_conjugation(*other)) return other;
  }
  if (meson->continuum) {
    auto const& flavor = meson->continuum->flavor;
    return &find(conjugate_of(&find(flavor), {})->name + meson->name.substr(flavor.size()));
  }
  for (auto const& [name, other] : multiplets_) {
    if (meson->g_conjugation(other)) return &find(name);
  }
  throw InputError(Problem{
      "--g-parity", fmt::format("G-parity turns {} into no hadron of the table", meson->name),
      "define its antiparticle there, or give it one sign under charge conjugation"});
}

std::vector<Multiplet> const& Table::basis(Multiplet const& example, int derivatives) const {
  auto& basis = bases_[{&example, derivatives}];
  if (basis.empty()) basis = make_basis(example, derivatives);
  return basis;
}

Multiplet const* Table::find_in_basis(std::string const& name) const {
  for (auto const& [flavor, example] : multiplets_) {
    if (!name.starts_with(flavor + '_') || name.find("_J") == std::string::npos) continue;
    example.check();
    int const most =
        example.is_baryon ? physics::most_baryon_derivatives : physics::most_meson_derivatives;
    for (int derivatives = 0; derivatives <= most; ++derivatives) {
      auto const& all = basis(example, derivatives);
      if (auto const found = std::ranges::find(all, name, &Multiplet::name); found != all.end())
        return &*found;
    }
  }
  return nullptr;
}

Multiplet const& Table::find(std::string name, char const* option) const {
  if (auto const star = name.find('*'); star != std::string::npos) name.replace(star, 1, "star");
  std::string plain = name;
  std::erase_if(plain, [](char c) { return c == '_' || c == '/'; });
  auto const found = multiplets_.find(multiplets_.contains(name) ? name : plain);
  if (found == multiplets_.end()) {
    if (auto const* in_basis = find_in_basis(name)) return *in_basis;
    std::vector<std::string> names;
    names.reserve(multiplets_.size());
    for (auto const& entry : multiplets_) names.push_back(entry.first);
    throw InputError(
        Problem{option, fmt::format("there is no hadron {}", deck::quote(name)),
                fmt::format("choose from {}, or define it in a table", fmt::join(names, ", "))});
  }
  found->second.check();
  return found->second;
}
}  // namespace quarkloom::operators
