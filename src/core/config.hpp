// core/config.hpp: names a gauge configuration.
#pragma once
#include <compare>
#include <span>
#include <string>
#include <utility>

namespace quarkloom {
struct Config {
  // NOLINTNEXTLINE(google-explicit-constructor): without streams, a number is the whole name
  Config(int its_number = 0, std::string its_stream = {})
      : stream(std::move(its_stream)), number(its_number) {}

  std::string stream;  // its Markov chain; empty unless the deck has `streams`
  int number;

  auto operator<=>(Config const&) const = default;
};

/// "17", or "r0/17" in a stream. Options take the same spelling.
[[nodiscard]] std::string name_of(Config const& config);

/// "1 to 400", or "r0/1 to 16, 18 to 400; r1/1 to 250". In the order given.
[[nodiscard]] std::string list_configs(std::span<Config const> configs);

/// "r0/17,r1/3", with each one named.
[[nodiscard]] std::string join_configs(std::span<Config const> configs, std::string_view separator);
}  // namespace quarkloom
