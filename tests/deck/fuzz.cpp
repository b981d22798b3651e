// Mutates the example decks at random. Whatever comes in, the parser must return, say where each
// fault is, and leave a deck that later stages can walk. Most useful under sanitizers.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::fuzz_tests {
namespace {
constexpr auto fragments = std::to_array<std::string_view>(
    {"(",     ")",       "[",       "]",           "{",        "}",    ",",       ": ",
     "\n",    "\n  ",    "\t",      "\r",          "\"",       "'",    "\\",      "#",
     "-",     " + ",     " * ",     " / ",         "0",        "-1",   "1e308",   "2147483647",
     "i",     "g5",      "Pm*",     "sqrt(",       "meson(",   "bar",  "(0,0,1)", "spin=",
     "{cfg}", "&a ",     "*a",      "<<: ",        "!",        "? ",   "~",       ">-\n",
     "|\n",   "\n---\n", "\n...\n", "%YAML 1.2\n", "\xC2\xA0", "\xFF", "\xF0\x9F"});

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  // The standard's distributions differ between libraries; its engines do not.
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void mutate(std::string& text) {
    std::size_t const at = below(text.size() + 1);
    std::size_t const from = below(text.size() + 1);
    std::size_t const length = below(12);
    std::size_t const line_start = text.rfind('\n', at) + 1;
    switch (below(7)) {
      case 0:
        text.erase(at, length);
        break;
      case 1:
        text.insert(at, text.substr(from, 4 * length));
        break;
      case 2:
        text.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
      case 3:
        text.erase(line_start, text.find('\n', line_start) - line_start);
        break;
      case 4:
        text.resize(std::max(at, from));
        break;
      case 5:
        text.replace(at, length, fragments[below(fragments.size())]);
        break;
      default:
        text.insert(at, fragments[below(fragments.size())]);
    }
  }

 private:
  std::mt19937 random_;
};

/// Comments would soak up most mutations.
std::string without_comments(std::string text) {
  for (auto at = text.find('#'); at != std::string::npos; at = text.find('#', at)) {
    text.erase(at, text.find('\n', at) - at);
  }
  return text;
}

bool is_index(int index, auto const& list) { return index >= 0 && index < std::ssize(list); }

bool is_consistent(physics::OperatorTerm const& term, Deck const& deck) {
  auto const fits = [&](physics::Vertex const& vertex) {
    return std::ssize(vertex.fields) == vertex.elemental.rank &&
           vertex.spin.size() == (vertex.elemental.rank == 2 ? 16U : 64U) &&
           std::ranges::all_of(vertex.fields,
                               [&](auto field) { return is_index(field.flavor, deck.flavors); });
  };
  return term.coefficient != 0.0 && std::isfinite(term.coefficient.real()) &&
         std::isfinite(term.coefficient.imag()) && !term.vertices.empty() &&
         std::ranges::all_of(term.vertices, fits);
}

bool is_consistent(Deck const& deck) {
  using std::ranges::all_of;
  auto const lists_operators = [&](std::vector<int> const& list) {
    return !list.empty() && all_of(list, [&](int k) { return is_index(k, deck.operators); });
  };
  auto const has_sound_terms = [&](NamedOperator const& named) {
    auto const& terms = named.value.terms;
    return !terms.empty() && all_of(terms, [&](auto const& t) { return is_consistent(t, deck); });
  };
  return all_of(deck.flavors, [&](auto const& f) { return is_index(f.quark, deck.quarks); }) &&
         all_of(deck.operators, has_sound_terms) && all_of(deck.correlators, [&](auto const& c) {
           return lists_operators(c.sinks) && lists_operators(c.sources);
         });
}

bool is_complete(Deck const& deck) {
  return !deck.configs.values.empty() && !deck.sources.values.empty() &&
         !deck.separations.values.empty() && !deck.correlators.empty() &&
         (deck.point_to_all || !deck.elementals.pattern.empty()) && !deck.output.pattern.empty() &&
         std::ranges::none_of(deck.quarks, [](auto const& q) {
           return q.perambulators.pattern.empty() && q.propagator.file.pattern.empty();
         });
}

bool is_helpful(Problem const& problem, std::string const& text) {
  auto const lines = 1 + std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
  int const line = std::stoi(problem.place.substr(problem.place.find(':') + 1));
  return line >= 1 && line <= lines && !problem.cause.empty() && !problem.remedy.empty();
}

TEST(Fuzz, MutatedDecksAreReadOrRefusedCleanly) {
  std::vector<std::string> originals{std::string(small_deck)};
  for (auto const& path : example_decks()) {
    Problems problems;
    originals.push_back(without_comments(load(path, problems).text));
  }
  constexpr int trials = 6000;
  Mutator mutator(1);
  int accepted = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = originals[mutator.below(originals.size())];
    for (auto count = 1 + mutator.below(3); count > 0; --count) mutator.mutate(text);

    Problems problems;
    auto const deck = parse(text, "fuzz.yaml", problems);
    ASSERT_TRUE(is_consistent(deck)) << text;
    ASSERT_TRUE(!problems.empty() || is_complete(deck)) << text;
    for (auto const& problem : problems.all()) {
      ASSERT_TRUE(is_helpful(problem, text)) << InputError(problem).what() << '\n' << text;
    }
    accepted += problems.empty() ? 1 : 0;
  }
  // Both outcomes must be common, or the mutations test little.
  EXPECT_GT(accepted, trials / 100);
  EXPECT_LT(accepted, trials / 2);
}
}  // namespace
}  // namespace quarkloom::deck::fuzz_tests
