// The keys of a deck, other than paths and expressions.
#include <gmock/gmock.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::sections_tests {
namespace {
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::IsEmpty;

TEST(Sections, AreReadInTheDecksOrderWithTheirPlaces) {
  auto const deck = parse_sound(edited("sink: [N]", "sink: [N, pion]"));
  EXPECT_THAT(deck.configs, FieldsAre(ElementsAre(10, 20), "run/deck.yaml:1"));
  EXPECT_THAT(IntegerList(deck.sources), FieldsAre(ElementsAre(4, 0), "run/deck.yaml:15"));
  EXPECT_THAT(deck.separations.values, ElementsAre(-1, 0, 1, 2));
  EXPECT_THAT(deck.flavors, ElementsAre(FieldsAre("u", 0, false), FieldsAre("d", 0, false),
                                        FieldsAre("s", 1, false)));
  EXPECT_THAT(deck.correlators,
              ElementsAre(FieldsAre("meson", ElementsAre(0), ElementsAre(0), "run/deck.yaml:13",
                                    testing::IsEmpty(), false, false),
                          FieldsAre("nucleon", ElementsAre(1, 0), ElementsAre(1),
                                    "run/deck.yaml:14", testing::IsEmpty(), false, false)));
  EXPECT_EQ(deck.vectors, std::nullopt);
  EXPECT_TRUE(deck.quarks.at(1).g5_hermitian);
}

TEST(Sections, OptionalKeysAreRead) {
  auto const text = edited("[s],", "[s], g5_hermitian: false,") + "vectors: 064\n";
  auto const deck = parse_sound(text);
  EXPECT_FALSE(deck.quarks.at(1).g5_hermitian);
  EXPECT_EQ(deck.vectors, 64);
  EXPECT_EQ(deck.vectors_place, "run/deck.yaml:17");
  EXPECT_EQ(deck.text, text);
}

TEST(Sections, ADeckMayVouchForItsInputs) {
  auto const vouched = [](std::string const& list) {
    auto const found = parse_sound(edited("output:", "vouch_for: " + list + "\noutput:")).vouched;
    return std::pair{found.zeros, found.conventions};
  };
  EXPECT_EQ(vouched("[zeros]"), std::pair(true, false));
  EXPECT_EQ(vouched("[conventions]"), std::pair(false, true));
  EXPECT_EQ(vouched("[conventions, zeros]"), std::pair(true, true));
  expect_fault(edited("output:", "vouch_for: [zeroes]\noutput:"), 16, "did you mean \"zeros\"");
  expect_fault(edited("output:", "vouch_for: [zeros, zeros]\noutput:"), 16, "repeated");
}

TEST(Sections, AMisspeltKeyIsReportedOnceWithTheRightSpelling) {
  for (std::string const key :
       {"configs", "quarks", "flavors", "perambulators", "elementals", "hadrons", "operators",
        "correlators", "sink", "source", "time", "separations", "first", "output"}) {
    auto const faults = faults_of(edited(key + ":", key + "x:"));
    ASSERT_EQ(faults.size(), 1U) << key;
    EXPECT_THAT(faults[0].remedy, testing::HasSubstr("did you mean \"" + key + '"'));
  }
}

TEST(Sections, UnknownMissingAndMisshapenKeysAreRefused) {
  expect_fault(edited("output:", "colour: red\noutput:"), 16,
               "use one of configs, streams, quarks");
  expect_fault(edited("first: -1", "first:-1"), 15, "space after the colon");
  expect_fault(edited("output: out/c_{cfg}.h5", ""), 1, "\"output\" is missing from the deck");
  expect_fault(edited("sources: [4, 0], ", ""), 15, "\"sources\" is missing");
  expect_fault(edited("{sources: [4, 0], separations: {first: -1, last: 2}}", "[0]"), 15,
               "should be a map of keys and values, but is a list");
  expect_fault(edited("output:", "vectors: 0\noutput:"), 16, "integer of 1 or more");
  expect_fault(edited("output:", "vectors:\noutput:"), 16, "this is empty");
}

TEST(Integers, AreDecimalAndRangesIncludeTheirEnd) {
  auto const configs = [](auto list) {
    return parse_sound(edited("[10, 20]", list)).configs.values;
  };
  EXPECT_THAT(configs("[0100, 09, +3]"), ElementsAre(100, 9, 3));
  EXPECT_THAT(configs("{first: 010, last: 30, step: 10}"), ElementsAre(10, 20, 30));
  EXPECT_THAT(configs("{first: 1, last: 6, step: 4}"), ElementsAre(1, 5));
  EXPECT_THAT(configs("{first: 2147483646, last: 2147483647}"),
              ElementsAre(2147483646, 2147483647));
}

TEST(Integers, FaultyListsAreRefused) {
  for (auto const* list : {"[1.5]", "[0x10]", "[1e3]", "[1 2]", "[-1]", "[+-1]", "[2147483648]"}) {
    expect_fault(edited("[10, 20]", list), 1, "needs an integer of 0 or more");
  }
  expect_fault(edited("[10, 20]", "10"), 1, "should be a list");
  expect_fault(edited("[10, 20]", "[]"), 1, "is empty");
  expect_fault(edited("[10, 20]", "[[10]]"), 1, "an entry of \"configs\" is a list");
  expect_fault(edited("[10, 20]", "\n- 10\n- 010"), 3, "\"010\" is repeated");
  expect_fault(edited("[10, 20]", "{first: 2, last: 1}"), 1, "last (1) is below first (2)");
  expect_fault(edited("[10, 20]", "{first: 1, last: 2, step: 0}"), 1, "\"step\" needs an integer");
  expect_fault(edited("[10, 20]", "{first: 1}"), 1, "\"last\" is missing");
}

TEST(Integers, ARangeWithAnUnknownKeyIsNotGuessedAt) {
  Problems problems;
  auto const deck = parse(edited("[10, 20]", "{first: 0, last: 8, by: 4}"), "d.yaml", problems);
  EXPECT_EQ(problems.all().size(), 1U);
  EXPECT_THAT(deck.configs.values, IsEmpty());
}

TEST(Quarks, FlavorsMustBeDistinctAndUnreserved) {
  expect_fault(edited("[s]", "[s, u]"), 4, "belongs to the quark \"light\"");
  expect_fault(edited("[s]", "[s, s]"), 4, "is repeated");
  expect_fault(edited("[s]", "[ubar]"), 4, "bar form");
  expect_fault(edited("[s]", "[sbar, s]"), 4, "bar form");
  expect_fault(edited("[s]", "[C]"), 4, "reserved");
  expect_fault(edited("[u, d]", "[u d]"), 3, "not a valid flavor name");
  expect_fault(edited("[u, d]", "[]"), 3, "is empty");
}

TEST(Quarks, FaultyEntriesAreRefused) {
  expect_fault(edited("light:", "2light:"), 3, "not a valid quark name");
  expect_fault(edited("[s],", "[s], g5_hermitian: maybe,"), 4, "true or false");
  expect_fault(edited("{flavors: [u, d], perambulators: \"light_{cfg}.h5\"}", "a.h5"), 3, "a map");
}

TEST(Correlators, MayHaveAnyNameThatHdf5Allows) {
  for (std::string const name : {"pion", "g5", "I=1 T1u", "..", "100", "ππ"}) {
    EXPECT_EQ(parse_sound(edited("meson:", name + ":")).correlators.at(0).name, name);
  }
  for (auto const* name : {"'':", ".:", "I=3/2:", R"("a\0b":)"}) {
    expect_fault(edited("meson:", name), 13, "HDF5 group");
  }
}

TEST(Correlators, FaultyListsAreRefused) {
  expect_fault(edited("[pion]", "[poin]"), 13, "did you mean \"pion\"");
  expect_fault(edited("[pion]", "[pip]"), 13, "is a hadron, not an operator");
  expect_fault(edited("[pion]", "[pion, pion]"), 13, "is repeated");
  expect_fault(edited("[pion]", "[]"), 13, "is empty");
  expect_fault(edited("[pion]", "[pion], sink: [N]"), 13, "has both");
  expect_fault(edited(", source: [N]", ""), 14, "\"source\" is missing");
  expect_fault(edited("{operators: [pion]}", "[pion]"), 13, "should be a map");
}

TEST(Faults, AreReportedTogetherAndLeaveTheRestUsable) {
  auto const text = edited("[4, 0]", "[4, 4]", edited("phi_{cfg}", "phi", with_hadron("g6")));
  Problems problems;
  auto const deck = parse(text, "d.yaml", problems);
  auto const at = [](auto place) { return Field(&Problem::place, place); };
  EXPECT_THAT(problems.all(), ElementsAre(at("d.yaml:5"), at("d.yaml:7"), at("d.yaml:15")));
  EXPECT_THAT(deck.elementals.pattern, IsEmpty());
  EXPECT_THAT(deck.sources.values, IsEmpty());
  EXPECT_THAT(deck.operators, ElementsAre(Field(&NamedOperator::name, "N")));
  EXPECT_THAT(deck.correlators,
              ElementsAre(FieldsAre("nucleon", ElementsAre(0), ElementsAre(0), "d.yaml:14",
                                    testing::IsEmpty(), false, false)));
}

TEST(Examples, AllParseCleanly) {
  ASSERT_THAT(example_decks(), testing::Not(IsEmpty()));
  for (auto const& path : example_decks()) {
    Problems problems;
    EXPECT_FALSE(load(path, problems).correlators.empty()) << path;
    EXPECT_TRUE(problems.empty()) << InputError(problems.all()).what();
  }
}
}  // namespace
}  // namespace quarkloom::deck::sections_tests
