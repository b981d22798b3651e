// Entries are at most 1 and sums of some hundred terms, so rounding stays below 1e-13.
#include <numbers>
#include <sstream>

#include "commands/elementals/fixture.hpp"
#include "kernels/elementals/baryons.hpp"
#include "kernels/elementals/mesons.hpp"
#include "support/counting_vendor.hpp"
#include "support/emulated_gpu.hpp"
#include "support/npy.hpp"

namespace quarkloom::elementals::elementals_values_tests {
namespace {
constexpr double rounding = 1e-13;

double distance(Contents const& a, Contents const& b) {
  EXPECT_EQ(a.size(), b.size());
  double largest = 0;
  for (auto const& [elemental, values] : a) {
    largest = std::max(largest, largest_difference(values, b.at(elemental)));
  }
  return largest;
}

TEST_F(Elementals, EqualTheSumOverSitesOnCpuAndGpu) {
  auto const gpu = support::make_emulated_vendor();
  struct Case {
    formats::EigenvectorShape shape;
    int max_p2;
    std::size_t momenta;
  };
  // Ragged strips, the loops for rest and for one to four harmonics, and extents of 1.
  for (auto const& [shape, max_p2, momenta] :
       {Case{{2, 3, {3, 4, 5}}, 3, 27}, Case{{1, 35, {2, 3, 4}}, 0, 1},
        Case{{1, 19, {5, 2, 3}}, 1, 7}, Case{{2, 7, {4, 6, 5}}, 4, 33},
        Case{{1, 5, {7, 1, 2}}, 9, 17}, Case{{1, 4, {9, 1, 1}}, 16, 9},
        Case{{1, 8, {1, 2, 7}}, 10, 21}}) {
    data = support::random_eigenvectors(shape, 2);
    options.max_p2 = max_p2;
    options.gpu = nullptr;
    auto const found = store_and_run();
    options.gpu = gpu.get();
    EXPECT_LT(distance(store_and_run(), found), rounding);
    EXPECT_EQ(found.size(), 2 * momenta) << max_p2;
    for (auto const& [elemental, values] : found) {
      EXPECT_LT(largest_difference(values, support::sum_over_sites(data, elemental)), rounding)
          << "rank " << elemental.rank << ", p " << testing::PrintToString(elemental.momentum);
    }
  }
}

TEST_F(Elementals, DoNotDependOnTheSizeOfAGpusPieces) {
  data = support::random_eigenvectors({1, 9, {3, 4, 2}}, 2);
  std::vector<physics::Momentum> const momenta{{0, 0, 0}, {1, 0, 0}, {0, -2, 1}, {-1, 1, 0}};
  std::vector<physics::Elemental> wanted;
  wanted.reserve(momenta.size());
  for (auto const& p : momenta) wanted.push_back({2, "Dxz", p});
  kernels::ElementalSizes sizes{data.shape.lattice, 9, 3, momenta.size(), true};
  auto const both_ranks = [&](kernels::ElementalKernels& kernel) {
    kernel.load(data.values);
    kernel.load(support::random_links(data.shape.lattice, 1, 3).links);
    kernels::Mesons mesons(wanted, data.shape.lattice, 9, false);
    mesons.compute(kernel);
    std::vector<Complex> values;
    for (auto const& each : wanted)
      values.insert(values.end(), mesons[each].begin(), mesons[each].end());
    for (auto const* name : {"local", "D0_x_z"}) {
      std::size_t const size = momenta.size() * kernels::layout_of(name, 9).size();
      values.resize(values.size() + size);
      kernels::compute_baryons(kernel, name, 9, momenta, std::span(values).last(size));
    }
    return values;
  };
  auto const expected = both_ranks(*kernels::make_host_elementals(sizes, 1));
  auto const gpu = support::make_emulated_vendor();
  if (!gpu) GTEST_SKIP();
  for (std::size_t const vectors : {0, 5, 20}) {
    sizes.piece_bytes = vectors * data.shape.vector_size() * sizeof(Complex);
    EXPECT_LT(largest_difference(both_ranks(*kernels::make_gpu_elementals(*gpu, sizes)), expected),
              rounding);
  }
}

TEST_F(Elementals, AreLeftToTheCpuIfTheGpuHasNoRoom) {
  auto const expected = store_and_run();
  support::Counts counts;
  auto const gpu = support::make_counting_vendor({.memory_bytes = 1U << 20U}, counts);
  std::ostringstream notes;
  options.gpu = gpu.get();
  options.progress = &notes;
  EXPECT_EQ(store_and_run(), expected);
  EXPECT_THAT(notes.str(), testing::HasSubstr("the CPUs do the work"));
}

TEST_F(Elementals, OfPlaneWavesConserveMomentum) {
  // Red waves exp(ik.x) with k = 0 and (1, 0, 0), a green one with (0, -1, 0) and a blue with 0.
  constexpr std::size_t sites = 60;
  data = {{1, 4, {3, 4, 5}}, std::vector<Complex>(sites * 4 * 3)};
  for (std::size_t site = 0; site < sites; ++site) {
    auto const set = [&](std::size_t vector, std::size_t colour, std::size_t twelfths) {
      data.values[(vector * sites + site) * 3 + colour] =
          std::polar(1 / std::sqrt(sites), std::numbers::pi * twelfths / 6);
    };
    set(0, 0, 0);
    set(1, 0, 4 * (site % 3));
    set(2, 1, 12 - 3 * (site / 3 % 4));
    set(3, 2, 0);
  }
  options.max_p2 = 2;
  auto const found = store_and_run();
  ASSERT_EQ(found.size(), 38);
  for (auto const& [elemental, values] : found) {
    bool const is_meson = elemental.rank == 2;
    bool const conserves = elemental.momentum == physics::Momentum{1, is_meson ? 0 : -1, 0};
    Complex const entry = is_meson ? values[1] : values[16 + 2 * 4 + 3] * std::sqrt(sites);
    EXPECT_LT(std::abs(entry - (conserves ? 1.0 : 0.0)), rounding);
  }
}

TEST_F(Elementals, AreGaugeInvariant) {
  auto const before = store_and_run();
  std::size_t const sites = data.shape.vector_size() / 3;
  auto const transform = [&](Complex determinant) {
    for (std::size_t at = 0; at < data.values.size() / 3; ++at) {
      std::size_t const time = 3 * at / data.shape.slice_size();
      double const angle = 1.0 + at % sites + 7 * time;
      Complex const a = std::polar(std::cos(angle), 2 * angle);
      Complex const b = std::polar(std::sin(angle), 5 * angle);
      Complex* const v = &data.values[3 * at];
      std::array const rotated{determinant * v[2], a * v[0] + b * v[1],
                               std::conj(a) * v[1] - std::conj(b) * v[0]};
      std::ranges::copy(rotated, v);
    }
    return store_and_run();
  };
  EXPECT_LT(distance(transform(1), before), rounding);
  // Control: baryons notice a transformation outside SU(3).
  EXPECT_GT(distance(transform({0, 1}), before), 1e-3);
}

TEST_F(Elementals, DoNotDependOnTheNumberOfThreads) {
  data = support::random_eigenvectors({1, 36, {4, 3, 2}}, 3);
  options.threads = 1;
  auto const alone = store_and_run();
  options.threads = 5;
  EXPECT_TRUE(run() == alone);
}

TEST_F(Elementals, AreTheSameFromEitherLayoutAndPrecision) {
  auto const expected = store_and_run();
  auto const id = id_in(options.eigenvectors);
  EXPECT_EQ(id_in(options.output), id);

  options.format = formats::find_format("easydistillation");
  support::write_npy(options.eigenvectors, {5, 6, 5, 3, 4, 3}, data.values);
  EXPECT_TRUE(run() == expected);
  support::write_npy(options.eigenvectors, {5, 6, 5, 3, 4, 3}, data.values, {">c8"});
  EXPECT_LT(distance(run(), expected), 1e-7);
  EXPECT_EQ(id_in(options.output), id);
}

TEST_F(Elementals, OfTheFirstVectorsKeepTheIdentityOfAll) {
  data = support::random_eigenvectors({1, 6, {4, 3, 5}}, 4);
  options.vectors = 4;
  auto const found = store_and_run();
  EXPECT_EQ(id_in(options.output), formats::eigenvectors_id(data));
  data.shape.vectors = 4;
  data.values.resize(data.shape.slice_size());
  EXPECT_EQ(found, store_and_run());
}

TEST_F(Elementals, HaveBaryonsOnlyAsFarAsAskedFor) {
  options.baryons = false;
  EXPECT_EQ(store_and_run().size(), 7);
  options.baryon_max_p2 = 0;
  EXPECT_EQ(run().size(), 7 + 1);
  options.baryon_max_p2 = 2;
  EXPECT_EQ(run().size(), 7 + 19);
}
}  // namespace
}  // namespace quarkloom::elementals::elementals_values_tests
