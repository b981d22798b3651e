// Correlators do not depend on the bases in which the inputs are written, nor on the time origin.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "identities/decks.hpp"
#include "support/matrix.hpp"
#include "support/program.hpp"

namespace quarkloom::identities::invariance_tests {
namespace {
using namespace support;
using physics::GammaBasis;

constexpr std::string_view body = R"(
operators:
  rho: rho_plus(0,0,1)
  b1: b1_plus(0,0,1)
  pipi: pi_plus(0,0,1) * pi_zero(0,0,0)
  N: proton(0,0,1)
  N_odd: odd_proton(0,0,1)
  Npi: neutron(0,0,0) * pi_plus(0,0,1)
correlators:
  bosons: {operators: [rho, b1, pipi]}
  fermions: {operators: [N, N_odd, Npi]})";

/// tau(to, from) becomes u[to] tau u[from]^dagger, in the pair of indices whose last has `stride`.
void transform_lines(Perambulator& tau, std::vector<Matrix> const& u, std::size_t stride) {
  for (std::size_t to = 0; to < tau.size(); ++to) {
    for (std::size_t from = 0; from < tau.size(); ++from) {
      transform_index(u[to], tau[to][from], stride * u[to].size());
      transform_index(conjugate(u[from]), tau[to][from], stride);
    }
  }
}

/// By Gram-Schmidt on Gaussian rows.
Matrix random_unitary(int n, std::mt19937& engine) {
  std::normal_distribution<double> normal;
  Matrix u;
  while (std::ssize(u) < n) {
    Values row(n);
    for (auto& entry : row) entry = {normal(engine), normal(engine)};
    for (auto const& earlier : u) {
      Complex overlap;
      for (int k = 0; k < n; ++k) overlap += std::conj(earlier[k]) * row[k];
      for (int k = 0; k < n; ++k) row[k] -= overlap * earlier[k];
    }
    double norm = 0;
    for (Complex const entry : row) norm += std::norm(entry);
    for (auto& entry : row) entry /= std::sqrt(norm);
    u.push_back(row);
  }
  return u;
}

/// Moves everything `shift` slices later. A field that passes the boundary is multiplied by `sign`.
Data translated(Data const& data, int shift, double sign) {
  int const nt = data.shape.nt;
  auto const factor = [&](int t) { return t + shift < nt ? 1 : sign; };
  Data result = data;
  for (int t = 0; t < nt; ++t) {
    for (auto const& [elemental, slices] : data.elementals) {
      result.elementals[elemental][(t + shift) % nt] = slices[t];
    }
    for (auto const& [name, tau] : data.quarks) {
      for (int from = 0; from < nt; ++from) {
        auto& line = result.quarks[name][(t + shift) % nt][(from + shift) % nt] = tau[t][from];
        for (auto& value : line) value *= factor(t) * factor(from);
      }
    }
  }
  return result;
}

TEST(Invariance, CorrelatorIgnoresGammaBasisOfTheFiles) {
  for (auto const quarks : {isospin_symmetric, twisted_mass}) {
    auto const text = make_deck(quarks, body);
    auto data = random_inputs(parse_deck(text), {.basis = GammaBasis::dirac_pauli}, 2);
    auto const expected = correlate(text, data);
    data.shape.basis = GammaBasis::degrand_rossi;
    EXPECT_LT(relative_error(correlate(text, data), expected), rounding);
    if (quarks != twisted_mass) continue;

    // Control: DeGrand-Rossi numbers under the other name. A g5-hermitian quark would be refused.
    data.shape.basis = GammaBasis::dirac_pauli;
    std::vector const change(data.shape.nt, from_dirac_pauli(GammaBasis::degrand_rossi));
    for (auto const* name : {"up", "down"}) {
      transform_lines(data.quarks.at(name), change, data.shape.vectors * data.shape.vectors);
    }
    EXPECT_GT(relative_error(correlate(text, data), expected), clearly_different);
  }
}

TEST(Invariance, CorrelatorIgnoresUnitaryChangeOfTheVectorsOnEachSlice) {
  auto const text = make_deck(isospin_symmetric, body);
  constexpr int n = 5;
  auto data = random_inputs(parse_deck(text), {.vectors = n}, 3);
  auto const expected = correlate(text, data);
  std::mt19937 engine(4);
  std::vector<Matrix> u(data.shape.nt);
  for (auto& matrix : u) matrix = random_unitary(n, engine);

  // Control: changing the perambulators alone is no symmetry.
  for (auto& [name, tau] : data.quarks) transform_lines(tau, u, 1);
  EXPECT_GT(relative_error(correlate(text, data), expected), clearly_different);

  // An index that meets a quark turns with conj(u), and one that meets an antiquark with u.
  for (auto& [elemental, slices] : data.elementals) {
    for (int t = 0; t < data.shape.nt; ++t) {
      transform_index(conjugate(u[t]), slices[t], 1);
      transform_index(elemental.rank == 2 ? u[t] : conjugate(u[t]), slices[t], n);
      if (elemental.rank == 3) transform_index(conjugate(u[t]), slices[t], n * n);
    }
  }
  EXPECT_LT(relative_error(correlate(text, data), expected), rounding);
}

TEST(Invariance, BaryonKeepsItsSignAcrossTheTimeBoundary) {
  constexpr int nt = 5;
  auto const from_source = [](int t0) {
    return make_deck(isospin_symmetric, body,
                     fmt::format("{{sources: [{}], separations: [-2, -1, 0, 1, 2]}}", t0 % nt));
  };
  for (auto const boundary : {physics::Boundary::antiperiodic, physics::Boundary::periodic}) {
    double const sign = boundary == physics::Boundary::antiperiodic ? -1 : 1;
    auto const data =
        random_inputs(parse_deck(from_source(2)), {.nt = nt, .boundary = boundary}, 5);
    auto const inside = correlate(from_source(2), data);  // no sink passes the boundary
    for (int shift = 1; shift < nt; ++shift) {
      SCOPED_TRACE(fmt::format("boundary sign {}, shift {}", sign, shift));
      auto const text = from_source(2 + shift);
      EXPECT_LT(relative_error(correlate(text, translated(data, shift, sign)), inside), rounding);

      // Control: fields with the other boundary's sign spoil the fermions, and only them.
      auto const spoiled = correlate(text, translated(data, shift, -sign));
      EXPECT_GT(relative_error(spoiled.at("fermions"), inside.at("fermions")), clearly_different);
      EXPECT_LT(relative_error(spoiled.at("bosons"), inside.at("bosons")), rounding);
    }
  }
}
}  // namespace
}  // namespace quarkloom::identities::invariance_tests
