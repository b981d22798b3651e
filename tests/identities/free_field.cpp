// The free sample, made and run as a new user would, against the closed form of its correlators.
//
// A free Wilson quark of spatial momentum k has D = W - cos p4 + i g4 sin p4 + i g.s, with
// W = 1 + m + sum_j (1 - cos k_j) and s_j = sin k_j. Then D^dagger D = 2 W (cosh E - cos p4), where
// cosh E = (1 + W^2 + s^2) / 2 W, and the inverse of that on an antiperiodic time axis is
//   f(t) = (exp(-E |t|) - exp(-E (nt - |t|))) / (2 W sinh E (1 + exp(-E nt))).
// The numerator D^dagger acts on f by finite differences, and gives S(t) = a + b g4 - i f g.s with
//   a = W f(t) - (f(t - 1) + f(t + 1)) / 2   and   b = (f(t - 1) - f(t + 1)) / 2.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "results/output.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::identities::free_field_tests {
namespace {
using namespace support;
using physics::Momentum;

// What docs/sample.md promises.
constexpr int extent = 4;
constexpr int nt = 16;
constexpr int colours = 3;
constexpr double light_mass = 0.1;
constexpr double strange_mass = 0.3;
constexpr std::array<Momentum, 7> modes{
    {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

struct Propagator {
  double a, b;
  std::array<double, 3> fs;  // f s_j
};

Propagator propagator(double mass, Momentum const& mode, int t) {
  double w = 1 + mass;
  double s2 = 0;
  std::array<double, 3> s{};
  for (int j = 0; j < 3; ++j) {
    double const k = 2 * std::numbers::pi * mode[j] / extent;
    w += 1 - std::cos(k);
    s[j] = std::sin(k);
    s2 += s[j] * s[j];
  }
  double const energy = std::acosh((1 + w * w + s2) / (2 * w));
  auto const f = [&](int time) {
    return (std::exp(-energy * std::abs(time)) - std::exp(-energy * (nt - std::abs(time)))) /
           (2 * w * std::sinh(energy) * (1 + std::exp(-energy * nt)));
  };
  return {w * f(t) - (f(t - 1) + f(t + 1)) / 2,
          (f(t - 1) - f(t + 1)) / 2,
          {f(t) * s[0], f(t) * s[1], f(t) * s[2]}};
}

/// A meson at rest is the sum over modes and colours of tr(X S X^dagger S'^dagger). For g5, X is 1.
/// For g3 it is g5 g3, which changes the sign of the g3 term of S.
double meson(double mass, double other_mass, double sign_of_g3_term, int t) {
  double sum = 0;
  for (auto const& mode : modes) {
    auto const x = propagator(mass, mode, t);
    auto const y = propagator(other_mass, mode, t);
    sum += x.a * y.a + x.b * y.b + x.fs[0] * y.fs[0] + x.fs[1] * y.fs[1] +
           sign_of_g3_term * x.fs[2] * y.fs[2];
  }
  return 4 * colours * sum;
}

/// The proton has only upper components, between which S is the number a + b. Its terms u+ d- u+
/// and u- d+ u+ have 2 + 1 pairings, and its elemental is epsilon / L^(3/2) if the modes sum to 0.
double nucleon(double mass, int t) {
  auto const upper = [&](Momentum const& mode) {
    auto const line = propagator(mass, mode, t);
    return line.a + line.b;
  };
  double sum = 0;
  for (auto const& k : modes) {
    for (auto const& l : modes) {
      for (auto const& m : modes) {
        if (Momentum{k[0] + l[0] + m[0], k[1] + l[1] + m[1], k[2] + l[2] + m[2]} != Momentum{})
          continue;
        sum += upper(k) * upper(l) * upper(m);
      }
    }
  }
  return 3 * 6 * sum / std::pow(extent, 3);
}

/// No source time appears here: the free field is the same from each.
Correlators closed_form(results::Output const& output, double light, double strange) {
  Correlators result;
  for (std::size_t source = 0; source < output.source_times.size(); ++source) {
    for (int const t : output.separations) {
      result["pion"].emplace_back(meson(light, light, 1, t));
      result["kaon"].emplace_back(meson(light, strange, 1, t));
      result["rho"].emplace_back(meson(light, light, -1, t));
      result["nucleon"].emplace_back(nucleon(light, t));
    }
  }
  return result;
}

/// The first operator of each matrix is its single hadron.
Correlators single_hadrons(results::Output const& output) {
  Correlators result;
  for (auto const& correlator : output.correlators) {
    auto const& [name, sinks, sources, values] =
        std::tie(correlator.name, correlator.sinks, correlator.sources, correlator.per_source);
    std::size_t const count = output.separations.size();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (k / count % (sinks.size() * sources.size()) == 0) result[name].push_back(values[k]);
    }
  }
  return result;
}

TEST(FreeField, SampleMatchesItsClosedForm) {
  TemporaryFolder const folder;
  auto const made = run_program({"sample", "--free", folder / "sample"});
  ASSERT_EQ(made.status, 0) << made.err;
  auto const ran = run_program({"run", folder / "sample/deck.yaml"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  auto const output = results::read_output(folder / "sample/out/correlators_1.h5");
  auto const actual = single_hadrons(output);

  auto const heavier = closed_form(output, light_mass + 0.01, strange_mass);
  for (auto const& [name, expected] : closed_form(output, light_mass, strange_mass)) {
    EXPECT_LT(relative_error(actual.at(name), expected), rounding) << name;
    // Control: a slightly different mass is noticed.
    EXPECT_GT(relative_error(actual.at(name), heavier.at(name)), clearly_different) << name;
  }
}
}  // namespace
}  // namespace quarkloom::identities::free_field_tests
