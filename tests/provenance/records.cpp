#include <gmock/gmock.h>

#include "provenance/fingerprint.hpp"
#include "provenance/identity.hpp"

namespace quarkloom::provenance {
namespace {
TEST(Fingerprints, MergingForgetsWhatTheRecordsDisagreeOn) {
  ArrayName const name{.flavors = {"u"}};
  Fingerprints all{{name, {{{0, 5}, {1, 6}}, "a.h5", "then"}}};
  merge(all, {{name, {{{1, 6}, {2, 7}}, "a.h5", "then"}}});
  EXPECT_EQ(all.at(name), (Fingerprint{{{0, 5}, {1, 6}, {2, 7}}, "a.h5", "then"}));
  EXPECT_EQ(fingerprints_from_json(to_json(all)), all);
  EXPECT_FALSE(fingerprints_from_json("[{}]"));
  merge(all, {{name, {{{1, 9}}, "a.h5", "then"}}});
  EXPECT_EQ(all.at(name), (Fingerprint{{{0, 5}, {1, 0}, {2, 7}}, "a.h5", ""}));
}

TEST(Identities, ComeBackFromTheirStoredWords) {
  Identity const identity{{{Aspect::correlator, "the elementals"}, "1"},
                          {{Aspect::correlator_list}, "2"},
                          {{Aspect::sampled_perambulators, "u"}, "3"},
                          {{Aspect::configuration}, "4"},
                          {{Aspect::unknown, "the future"}, "5"}};
  EXPECT_EQ(stored(identity).at("the perambulators of flavor u"), "3");
  EXPECT_EQ(identity_from(stored(identity)), identity);
  EXPECT_EQ(difference(common_part(identity), identity), std::nullopt);
  EXPECT_EQ(difference(identity, common_part(identity)),
            "the configuration, the perambulators of flavor u");
}
}  // namespace
}  // namespace quarkloom::provenance
