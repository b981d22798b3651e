#include "support/random_deck.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <numeric>
#include <random>
#include <vector>

namespace quarkloom::support {
namespace {
using Words = std::vector<std::string>;

/// The flavors of a product of hadrons, one letter each.
struct Content {
  std::string quarks, antiquarks;

  [[nodiscard]] int mesons() const { return static_cast<int>(antiquarks.size()); }
  [[nodiscard]] int baryons() const { return (static_cast<int>(quarks.size()) - mesons()) / 3; }
};

/// By the number of baryons.
constexpr std::array most_mesons{3, 1, 0};

/// No statement draws twice, because the order of the draws would then depend on the compiler.
class Generator {
 public:
  Generator(unsigned seed, bool has_derivatives)
      : engine_(seed), has_derivatives_(has_derivatives) {}

  std::string deck(int nt) {
    std::string const quarks = quark_section();
    Content const net = net_content();
    Words names;
    std::string operators;
    for (int count = between(1, net.baryons() == 2 ? 2 : 3); count > 0; --count) {
      names.push_back(fmt::format("O{}", names.size()));
      operators += fmt::format("  {}: {}\n", names.back(), operator_expression(net));
    }
    std::string const correlators = correlator_section(names);
    auto const sources = distinct(between(1, 2), 0, nt - 1);
    auto separations = distinct(2, 1 - nt, nt - 1);
    if (std::ranges::count(separations, 0) == 0 && chance(30)) separations.push_back(0);
    return fmt::format(
        "configs: [1]\nquarks:\n{}elementals: elementals.h5\nhadrons:\n{}operators:\n{}"
        "correlators:\n{}time: {{sources: [{}], separations: [{}]}}\noutput: correlators.h5\n",
        quarks, hadron_section_, operators, correlators, fmt::join(sources, ", "),
        fmt::join(separations, ", "));
  }

 private:
  int between(int first, int last) {
    return first + static_cast<int>(engine_() % (last - first + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  char flavor() { return flavors_[engine_() % flavors_.size()]; }
  std::string pick(std::initializer_list<char const*> choices) {
    return std::data(choices)[engine_() % choices.size()];
  }

  std::vector<int> distinct(int count, int first, int last) {
    std::vector<int> values(last - first + 1);
    std::iota(values.begin(), values.end(), first);
    std::ranges::shuffle(values, engine_);
    values.resize(std::min<std::size_t>(count, values.size()));
    return values;
  }

  std::string quark_section() {
    flavors_ = pick({"ud", "ud", "uds", "udsc"});
    std::vector<std::vector<char>> quarks;
    for (char const name : flavors_) {
      if (quarks.empty() || chance(35)) quarks.emplace_back();
      quarks.back().push_back(name);
    }
    std::string text;
    for (auto const& shared : quarks) {
      text += fmt::format("  quark_{0}: {{flavors: [{1}], perambulators: quark_{0}.h5{2}}}\n",
                          shared[0], fmt::join(shared, ", "),
                          chance(25) ? ", g5_hermitian: false" : "");
    }
    return text;
  }

  /// Five or six quarks of one flavor have too many pairings for a quick test.
  Content net_content() {
    constexpr std::array baryon_numbers{0, 0, 0, 0, 1, 1, 1, 2};
    int const baryons = baryon_numbers[engine_() % baryon_numbers.size()];
    int const mesons = between(0, most_mesons[baryons]);
    Content net;
    while (std::ssize(net.quarks) < 3 * baryons + mesons) {
      char const next = flavor();
      if (std::ranges::count(net.quarks, next) < 4) net.quarks += next;
    }
    while (net.mesons() < mesons) net.antiquarks += flavor();
    return net;
  }

  std::string coefficient() {
    return pick({"", "", "", "2 * ", "i * ", "sqrt(0.75) * ", "(0.5 - 1.25*i) * "});
  }

  std::string spin_matrix(bool baryon) {
    if (chance(20)) {
      return pick({"(1 + 0.5*g1 - i*g2 + 0.3*g5) * (0.7 + g3 + 0.2*i*g4) / 2",
                   "(g1 + i*g2) / sqrt(2)", "0.4*g5 + g4*g5 - 0.6*i*g2*g3",
                   "Pp + 0.5*g1 - 0.25*C"});
    }
    if (baryon)
      return pick({"C*g5", "C*g5*Pp", "C*g5*Pm", "C", "C*g1", "C*g3*Pp", "C*g4*g5", "C*g4"});
    return pick({"g5", "g5", "g5", "1", "g1", "g2", "g3", "g4", "g4*g5", "g1*g2", "g5*Pp", "Pm"});
  }

  /// Two flavors make a meson, and three a baryon.
  std::string vertex(std::string const& flavors) {
    std::string const spin = spin_matrix(flavors.size() == 3);
    std::string elemental = pick({"", "", "", "", ", elemental=D1", ", elemental=lap"});
    if (has_derivatives_) {
      elemental =
          ", elemental=" + (flavors.size() == 2
                                ? pick({"local", "Dx", "Dx", "Dxy", "Dyx", "Dzz", "Dxxy", "Dyxx"})
                                : pick({"local", "D0_0_x", "D0_0_x", "D0_y_y", "D0_x_z"}));
    }
    if (flavors.size() == 2) {
      return fmt::format("meson({}bar, {}, {}{})", flavors[0], spin, flavors[1], elemental);
    }
    return fmt::format("baryon({}, {}, {}, {}, spin={}{})", flavors[0], spin, flavors[1],
                       flavors[2], between(0, 3), elemental);
  }

  /// The name of a hadron, often an earlier one: identical hadrons let diagrams merge and cancel.
  std::string hadron(std::string const& flavors, bool may_be_sum) {
    bool const sum = may_be_sum && chance(30);
    auto& name = hadrons_[{flavors, sum}];
    if (!name.empty() && chance(70)) return name;
    std::string definition = vertex(flavors);
    if (sum && flavors.size() == 2 && flavors[0] == flavors[1] && chance(50)) {
      // As in a neutral pion, whose loops cancel if both flavors belong to one quark.
      char const other = flavors[0] == 'u' ? 'd' : 'u';
      definition = fmt::format("meson({0}bar, {2}, {0}) - meson({1}bar, {2}, {1})", flavors[0],
                               other, spin_matrix(false));
    } else if (sum) {
      std::string reordered = flavors;
      if (flavors.size() == 3) std::ranges::shuffle(reordered, engine_);
      definition += " + " + coefficient();
      definition += vertex(reordered);
    }
    name = fmt::format("h{}", hadron_count_++);
    hadron_section_ += fmt::format("  {}: {}\n", name, definition);
    return name;
  }

  /// Hadrons with this net flavor, in any order and with any neutral pairs that fit.
  Words hadrons(Content content) {
    int const room = most_mesons[content.baryons()] - content.mesons();
    int pairs = chance(50) ? between(0, room) : 0;
    if (content.quarks.empty()) pairs = std::max(pairs, 1);
    for (; pairs > 0; --pairs) {
      content.quarks += flavor();
      content.antiquarks += content.quarks.back();
    }
    std::ranges::shuffle(content.quarks, engine_);
    Words names;
    for (int k = 0; k < content.mesons(); ++k) {
      names.push_back(hadron({content.antiquarks[k], content.quarks[k]}, names.empty()));
    }
    for (int k = 0; k < content.baryons(); ++k) {
      bool const may_be_sum = names.empty() && content.baryons() == 1;
      names.push_back(hadron(content.quarks.substr(content.mesons() + 3 * k, 3), may_be_sum));
    }
    std::ranges::shuffle(names, engine_);
    return names;
  }

  std::string product(Words const& names) {
    std::string text = coefficient();
    for (auto const& name : names) {
      std::string const momentum = pick({"0,0,0", "0,0,0", "0,0,1", "0,0,-1", "1,-1,0", "-1,1,0"});
      text += fmt::format("{}{}({})", &name == names.data() ? "" : " * ", name, momentum);
    }
    return text;
  }

  std::string operator_expression(Content net) {
    if (!net.quarks.empty() && chance(4)) net.quarks.front() = flavor();  // another channel
    Words names = hadrons(net);
    std::string text = product(names);
    for (int more = between(0, net.baryons() == 2 ? 1 : 2); more > 0; --more) {
      if (chance(30)) names = hadrons(net);  // otherwise a sum over momenta
      text += pick({" + ", " - "});
      text += product(names);
    }
    return text;
  }

  std::string correlator_section(Words names) {
    if (chance(60)) return fmt::format("  matrix: {{operators: [{}]}}\n", fmt::join(names, ", "));
    std::ranges::shuffle(names, engine_);
    return fmt::format(
        "  column: {{sink: [{0}], source: [{1}]}}\n  row: {{sink: [{2}], source: [{0}]}}\n",
        fmt::join(names, ", "), names.front(), names.back());
  }

  std::mt19937 engine_;
  bool has_derivatives_;
  std::string flavors_;
  std::map<std::pair<std::string, bool>, std::string> hadrons_;  // the latest by flavors and sum
  int hadron_count_ = 0;
  std::string hadron_section_;
};
}  // namespace

std::string random_deck(unsigned seed, int nt, bool has_derivatives) {
  return Generator(seed, has_derivatives).deck(nt);
}
}  // namespace quarkloom::support
