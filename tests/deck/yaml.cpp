// How the text of a deck may be written, and the mistakes that yaml-cpp alone would let through.
#include <gmock/gmock.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::yaml_tests {
namespace {
using testing::ElementsAre;

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  for (char const& c : text) result += c == '\n' ? line_end : std::string_view(&c, 1);
  return result;
}

TEST(Yaml, LineEndsAndAByteOrderMarkChangeNeitherValuesNorPlaces) {
  auto const sound = with_operator(">-\n    pip(0,0,1)\n    + pip(0,1,0)");
  for (std::string const mark : {"", "\xEF\xBB\xBF"}) {
    for (auto const* line_end : {"\n", "\r\n", "\r", " \t\n"}) {
      auto const deck = parse_sound(mark + with_line_ends(sound, line_end));
      EXPECT_THAT(deck.operators.at(0).hadron_content, ElementsAre("pip(0,0,1)", "pip(0,1,0)"));
      EXPECT_EQ(deck.output.pattern, "out/c_{cfg}.h5");
      expect_fault(mark + with_line_ends(edited("+ pip", "+ pop", sound), line_end), 12,
                   "column 7");
    }
  }
}

TEST(Yaml, TabsMaySeparateButNotIndent) {
  EXPECT_EQ(
      parse_sound(edited("pion: ", "pion:\t2\t*\t")).operators.at(0).value.terms.at(0).coefficient,
      2.0);
  expect_fault(edited("  pip:", "\tpip:"), 7, "line 7 is indented with a tab");
  expect_fault(edited("  proton:", "\tproton:"), 8, "line 8 is indented with a tab");
}

TEST(Yaml, AnchorsAliasesAndMergesAreFollowed) {
  auto text = edited("light: {", "light: &light {g5_hermitian: false, ");
  text = edited("perambulators: \"strange_{cfg}.h5\"", "<<: *light", text);
  auto const deck = parse_sound(edited("[4, 0]", "*list", edited("[10", "&list [10", text)));
  EXPECT_THAT(deck.sources.values, ElementsAre(10, 20));
  EXPECT_EQ(deck.quarks.at(1).perambulators.pattern, "light_{cfg}.h5");
  EXPECT_FALSE(deck.quarks.at(1).g5_hermitian);
  EXPECT_EQ(deck.flavors.at(2).name, "s");
}

TEST(Yaml, RepeatedKeysAreRefusedWithoutACascade) {
  expect_fault(edited("output:", "configs: [1]\noutput:"), 16, "first appears on line 1");
  expect_fault(edited("last: 2", "last: 2, last: 3"), 15, "\"last\" is repeated");
  expect_fault(edited("  N:", "  pion: pip(1,0,0)\n  N:"), 11, "\"pion\" is repeated");
  expect_fault(edited("  proton:", "hadrons:\n  proton:"), 8, "\"hadrons\" is repeated");
  expect_fault(edited("  N:", "operators:\n  N:"), 11, "\"operators\" is repeated");
}

TEST(Yaml, AnUnclosedQuoteIsTracedToItsLine) {
  expect_fault(edited("out/", "\"out/"), 16, "never closes");
  expect_fault(edited("out/", "&a 'it''s/"), 16, "never closes");
  expect_fault(edited("out/", "\"a\\\"/"), 16, "never closes");
  expect_fault(edited("light_{cfg}.h5\"", "light_{cfg}.h5"), 4, "line 3 has an unmatched quote");
  EXPECT_EQ(parse_sound(edited("out/c_{cfg}.h5", "'it''s{cfg}'")).output.at(1), "run/it's1");
}

TEST(Yaml, OnlyOneDocumentIsAllowed) {
  std::string const text(small_deck);
  expect_fault(text + "---\nvectors: 4\n", 18, "second YAML document");
  EXPECT_EQ(faults_of(text + "---\n---\nvectors: 4\n").size(), 1U);
  EXPECT_TRUE(faults_of("---\n" + text + "...\n").empty());
  EXPECT_TRUE(faults_of(text + "---\n").empty());
}

TEST(Yaml, SyntaxErrorsNameTheLikelySlip) {
  expect_fault(edited("[10, 20]", "[10, 20"), 2, "line 1 opens a bracket");
  expect_fault(edited("\"light_{cfg}.h5\"", "light_{cfg}.h5"), 3, "quote a path");
  expect_fault(edited("\"light_{cfg}.h5\"", "“light_{cfg}.h5”"), 3, "typographic quotes");
  expect_fault(edited("  pip: ", "  pip:\u00a0"), 8, "line 7 holds a no-break space");
  expect_fault(edited("[10, 20]", "-"), 1, "a minus sign alone");
  expect_fault(edited("[4, 0]", "*absent"), 15, "not valid YAML");
  expect_fault(edited("configs", "```yaml\nconfigs"), 1, "line 1 is a Markdown fence");
  expect_fault(
      edited("  pion: pip(0,0,1)\n  N: proton(0,0,0)", "  {pion: pip(0,0,1), N: proton(0,0,0)}"), 9,
      "first comma");
}

TEST(Yaml, WhatIsNoDeckIsRefused) {
  expect_fault("", 1, "but is empty");
  expect_fault("# a comment\n", 1, "but is empty");
  expect_fault("- configs\n", 1, "but is a list");
  expect_fault(std::string_view("\xFF\xFEo\0k\0", 6), 1, "save it as UTF-8");
  expect_fault(edited("time:", "\x04time:"), 15, "control character 0x04");
  expect_fault(edited("[10, 20]", "!include list.yaml"), 1, "YAML tag");
  expect_fault(edited("[10, 20]", "&a [*a]"), 1, "inside the value that it stands for");
  expect_fault(edited("meson:", "[a]:"), 13, "not plain text");
}
}  // namespace
}  // namespace quarkloom::deck::yaml_tests
