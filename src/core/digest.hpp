// core/digest.hpp: checksums and fingerprints that are stored in files, and so must never change.
#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/complex.hpp"

namespace quarkloom {
/// The 128-bit XXH3 of a sequence of values, in little-endian bytes. Texts and lists are preceded
/// by their length, as a 64-bit integer.
class Digest {
 public:
  Digest();
  Digest(Digest const&) = delete;
  Digest& operator=(Digest const&) = delete;
  ~Digest();

  Digest& operator<<(std::int64_t number);
  Digest& operator<<(std::string_view text);
  Digest& operator<<(std::span<Complex const> values);

  [[nodiscard]] std::string hex() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The 64-bit XXH3, but 1 in place of 0, which stands for no hash. Does not allocate.
[[nodiscard]] std::uint64_t hash_bytes(std::span<std::byte const> bytes, std::uint64_t seed = 0);
}  // namespace quarkloom
