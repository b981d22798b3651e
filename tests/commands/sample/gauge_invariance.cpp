#include <gtest/gtest.h>

#include "commands/sample/deck_text.hpp"
#include "commands/sample/sample.hpp"
#include "sample/fields.hpp"
#include "sample/random.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::sample::sample_gauge_invariance_tests {
namespace {
using namespace support;
constexpr commands::Settings settings{
    .configs = 1, .extent = 4, .nt = 4, .vectors = 6, .sources = 2};

/// Those of the sample's deck, from solves that are exact to rounding.
Correlators correlators_on(gauge::GaugeField const& field) {
  TemporaryFolder const folder;
  auto const modes = commands::eigenvectors(field, settings.vectors, 1);
  Solves solves = commands::quarks_of(settings).front().solves;
  solves.tolerance = 1e-13;
  formats::write_eigenvectors(folder / "modes.h5", modes);
  formats::write_perambulators(folder / "light_1.h5",
                               perambulators(field, modes.values, solves, 1));
  write_text(folder / "deck.yaml", commands::deck_text(settings));
  auto const outcome = run_in_shell(
      R"(cd "$1" && "$0" elementals modes.h5 elementals_1.h5 --max-p2 1 --baryons && "$0" run deck.yaml)",
      {folder.path()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return read_correlators(folder / "out/correlators_1.h5");
}

/// U_mu(x) becomes g(x) U_mu(x) g(x + mu)^dagger, along the first `axes`.
gauge::GaugeField transformed(gauge::GaugeField field, int axes) {
  Random random{11};
  std::vector<gauge::ColourMatrix> g(field.links.size());
  for (auto& matrix : g) {
    for (auto& entry : matrix.entries) entry = {random.symmetric(), random.symmetric()};
    matrix = gauge::unitarised(matrix);
  }
  for (int site = 0; site < field.lattice.sites(); ++site) {
    for (int mu = 0; mu < axes; ++mu) {
      field.links[site][mu] =
          g[site] * field.links[site][mu] * gauge::adjoint(g[field.lattice.up(site, mu)]);
    }
  }
  return field;
}

/// Relative to the largest entry, however small that is.
double difference(Values const& actual, Values const& expected) {
  return support::largest_difference(actual, expected) / largest_magnitude(expected);
}

TEST(Sample, CorrelatorsIgnoreAGaugeTransformation) {
  auto const field = test::rough_field();
  auto const expected = correlators_on(field);
  auto const actual = correlators_on(transformed(field, gauge::dimensions));
  // Control: leaving out the links in time is no symmetry.
  auto const broken = correlators_on(transformed(field, gauge::time_axis));
  for (auto const* name : {"pion", "rho", "rho_moving", "nucleon"}) {
    // The modes are known to their residual of 1e-12 over a gap of order 0.01.
    EXPECT_LT(difference(actual.at(name), expected.at(name)), 1e-10) << name;
    EXPECT_GT(difference(broken.at(name), expected.at(name)), clearly_different) << name;
  }
}
}  // namespace
}  // namespace quarkloom::sample::sample_gauge_invariance_tests
