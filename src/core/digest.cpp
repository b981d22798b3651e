#include "core/digest.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // GCC cannot honour them at -Og
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

namespace quarkloom {
static_assert(std::endian::native == std::endian::little);

struct Digest::State {
  XXH3_state_t hash;
};

Digest::Digest() : state_(std::make_unique<State>()) { XXH3_128bits_reset(&state_->hash); }
Digest::~Digest() = default;

Digest& Digest::operator<<(std::int64_t number) {
  XXH3_128bits_update(&state_->hash, &number, sizeof number);
  return *this;
}

Digest& Digest::operator<<(std::string_view text) {
  *this << std::ssize(text);
  XXH3_128bits_update(&state_->hash, text.data(), text.size());
  return *this;
}

Digest& Digest::operator<<(std::span<Complex const> values) {
  *this << std::ssize(values);
  XXH3_128bits_update(&state_->hash, values.data(), values.size_bytes());
  return *this;
}

std::string Digest::hex() const {
  auto const hash = XXH3_128bits_digest(&state_->hash);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::uint64_t hash_bytes(std::span<std::byte const> bytes, std::uint64_t seed) {
  return std::max<std::uint64_t>(1, XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}
}  // namespace quarkloom
