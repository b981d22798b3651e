// provenance/identity.hpp: all that decides a result besides the values of its inputs.
#pragma once
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace quarkloom::provenance {
enum class Aspect : std::uint8_t {
  source_times,  // before format version 3
  separations,
  correlator_list,
  correlator,       // by name
  hadron_operator,  // by name
  g5_hermiticity,   // by flavor
  annihilation,     // by flavor, where it is switched off
  stated_boundary,  // by flavor, where the deck gives it
  stated_momenta,   // of the elementals, likewise
  noises,           // by flavor and kind of line, where that is stochastic
  dilution,         // likewise
  vectors,
  time_extent,  // and boundary, of distillation data
  lattice,      // and boundary, of propagators
  configuration,
  stream,
  source_position,
  sampled_elementals,     // these three stand for the inputs before format version 3
  sampled_perambulators,  // by flavor
  sampled_propagator,     // by flavor
  output,                 // the checksum of the output that a file of stamps belongs to
  unknown,                // by its stored words
};

struct IdentityKey {
  Aspect aspect = Aspect::unknown;
  std::string subject;  // empty unless the aspect is by name or flavor

  auto operator<=>(IdentityKey const&) const = default;
};

/// A value is a short text or a digest.
using Identity = std::map<IdentityKey, std::string>;

/// "the operator pi", for messages and files.
[[nodiscard]] std::string words_of(IdentityKey const& key);

/// As files store an identity and checksums cover it: by the words of each key.
using StoredIdentity = std::map<std::string, std::string>;
[[nodiscard]] StoredIdentity stored(Identity const& identity);
[[nodiscard]] Identity identity_from(StoredIdentity const& entries);

/// What all configurations of one deck and ensemble have in common.
[[nodiscard]] Identity common_part(Identity identity);

/// Words for the entries of `wanted` that `found` lacks or has otherwise, or nothing. An
/// annihilation, noises or a stream also count if only `found` has it.
[[nodiscard]] std::optional<std::string> difference(Identity const& wanted, Identity const& found);
}  // namespace quarkloom::provenance
