#include "provenance/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

namespace quarkloom::provenance {
namespace {
constexpr std::size_t most_differences_named = 6;

struct AspectTraits {
  Aspect aspect;
  std::string_view words;  // a subject follows if they end in a space
  bool is_common;          // to an ensemble's configurations
};

// Released files store these words. The last row takes any others.
constexpr auto aspects = std::to_array<AspectTraits>({
    {Aspect::source_times, "the source times", false},
    {Aspect::separations, "the separations", true},
    {Aspect::correlator_list, "the list of correlators", true},
    {Aspect::correlator, "the correlator ", true},
    {Aspect::hadron_operator, "the operator ", true},
    {Aspect::g5_hermiticity, "g5_hermitian of flavor ", true},
    {Aspect::annihilation, "annihilation of flavor ", true},
    {Aspect::stated_boundary, "time_boundary of flavor ", true},
    {Aspect::stated_momenta, "the momenta of the elementals", true},
    {Aspect::noises, "the noises of flavor ", true},
    {Aspect::dilution, "the dilution of flavor ", true},
    {Aspect::vectors, "the number of vectors", true},
    {Aspect::time_extent, "the time extent and boundary", true},
    {Aspect::lattice, "the lattice and boundary", true},
    {Aspect::configuration, "the configuration", false},
    {Aspect::stream, "the stream", false},
    {Aspect::source_position, "the source position", false},
    {Aspect::sampled_elementals, "the elementals", false},
    {Aspect::sampled_perambulators, "the perambulators of flavor ", false},
    {Aspect::sampled_propagator, "the propagator of flavor ", false},
    {Aspect::output, "the output", false},
    {Aspect::unknown, "", true},
});

AspectTraits const& traits_of(Aspect aspect) {
  return *std::ranges::find(aspects, aspect, &AspectTraits::aspect);
}

IdentityKey key_from(std::string const& text) {
  for (auto const& [aspect, words, is_common] : aspects) {
    if (words.ends_with(' ') ? text.starts_with(words) : text == words)
      return {aspect, text.substr(words.size())};
  }
  return {Aspect::unknown, text};
}
}  // namespace

std::string words_of(IdentityKey const& key) {
  return fmt::format("{}{}", traits_of(key.aspect).words, key.subject);
}

StoredIdentity stored(Identity const& identity) {
  StoredIdentity entries;
  for (auto const& [key, value] : identity) entries[words_of(key)] = value;
  return entries;
}

Identity identity_from(StoredIdentity const& entries) {
  Identity identity;
  for (auto const& [words, value] : entries) identity[key_from(words)] = value;
  return identity;
}

Identity common_part(Identity identity) {
  std::erase_if(identity,
                [](auto const& entry) { return !traits_of(entry.first.aspect).is_common; });
  return identity;
}

std::optional<std::string> difference(Identity const& wanted, Identity const& found) {
  std::vector<std::string> names;
  for (auto const& [key, value] : wanted) {
    auto const other = found.find(key);
    if (other == found.end() || other->second != value) names.push_back(words_of(key));
  }
  for (auto const& [key, value] : found) {
    if ((key.aspect == Aspect::annihilation || key.aspect == Aspect::noises ||
         key.aspect == Aspect::stream) &&
        !wanted.contains(key))
      names.push_back(words_of(key));
  }
  if (names.empty()) return {};
  std::ranges::sort(names);
  if (names.size() > most_differences_named) {
    names.resize(most_differences_named);
    names.emplace_back("more");
  }
  return fmt::format("{}", fmt::join(names, ", "));
}
}  // namespace quarkloom::provenance
