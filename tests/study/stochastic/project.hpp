// study/stochastic/project.hpp: a deck's random perambulators, seen through diluted noises.
#pragma once
#include <gmock/gmock.h>

#include "sample/dilution.hpp"
#include "support/brute_force.hpp"
#include "support/failures.hpp"
#include "support/project.hpp"

namespace quarkloom::study::test {
inline physics::Dilution dilution_of(char const* time, char const* spin, char const* vector) {
  auto const scheme = [](char const* text) {
    return physics::parse_scheme(text).value_or(physics::Scheme{});
  };
  return {scheme(time), scheme(spin), scheme(vector)};
}

/// Of a matrix_deck().
struct NoisyProject {
  explicit NoisyProject(std::string deck, support::Shape const& shape = {})
      : text(std::move(deck)), exact(text, shape) {}

  /// Z4 noises with the numbers from 0. Other seeds give other noises.
  [[nodiscard]] formats::SolutionData solved(physics::Dilution const& dilution, int count,
                                             int seed = 0) const {
    std::map<int, support::Values> noises;
    for (int k = 0; k < count; ++k) noises[k] = sample::z4_noise(lines().geometry, 100 * seed + k);
    return sample::diluted(lines(), dilution, noises);
  }

  [[nodiscard]] formats::PerambulatorData lines() const {
    return support::as_stored(exact.data().quarks.at("light"), exact.data().shape);
  }

  void write(formats::SolutionData const& data, std::string const& name = "noises.h5") const {
    std::filesystem::remove(exact.path(name));
    formats::write_solutions(exact.path(name), data);
  }

  /// Gives the light quark these keys in place of its perambulators.
  void use(std::string const& keys) const {
    support::write_text(exact.deck().path,
                        support::replaced(text, "perambulators: \"light_{cfg}.h5\"", keys));
  }

  [[nodiscard]] support::Correlators run(std::string const& keys) const {
    use(keys);
    return exact.run().correlators;
  }

  [[nodiscard]] support::Correlators definition() const {
    return support::brute_force(exact.deck(), exact.data());
  }

  std::string text;
  support::Project exact;
};
}  // namespace quarkloom::study::test
