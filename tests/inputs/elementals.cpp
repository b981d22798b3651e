// Reading and converting elementals.
#include <limits>

#include "support/input_files.hpp"

namespace quarkloom::inputs::test::elementals_tests {
using namespace support;

namespace {
using Elementals = InputFiles;

// Entries are of order 1, and each is a sum of at most six.
constexpr double rounding = 1e-14;

void add_noise(Values& values, double size) {
  Values const noise = random_values(values.size(), 77);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] += size * noise[k];
}

TEST_F(Elementals, ComeBackAsWritten) {
  for (Index const index : {at_rest, moving, opposite, derivative, other_baryon}) {
    EXPECT_EQ(fetch_elemental(index, 2), row_of(elemental(index), nt, 2));
  }
  EXPECT_LT(largest_difference(fetch_elemental(baryon, 1), row_of(elemental(baryon), nt, 1)),
            rounding);
}

TEST_F(Elementals, KeepOnlyTheFirstVectorsOnRequest) {
  needs.vectors = 2;
  Values const meson = row_of(elemental(moving), nt, 1);
  EXPECT_EQ(fetch_elemental(moving, 1), (Values{meson[0], meson[1], meson[n], meson[n + 1]}));
  EXPECT_EQ(fetch_elemental(other_baryon, 0).back(), elemental(other_baryon)[n * n + n + 1]);
  EXPECT_EQ(fetch_elemental(baryon, 0), Values(8));  // three quarks need three vectors
}

TEST_F(Elementals, MayDifferInPrecisionFromTheirOpposite) {
  Editor(phi).store("/meson/local/p_0_0_-1", elemental(opposite), {nt, n, n},
                    {.part = H5T_NATIVE_FLOAT});
  EXPECT_LT(largest_difference(fetch_elemental(moving, 3), row_of(elemental(moving), nt, 3)), 1e-7);
  EXPECT_EQ(fetch_elemental(opposite, 3), adjoint_of(fetch_elemental(moving, 3), 1, n));
}

TEST_F(Elementals, LocalMesonsAreMadeExactlyAdjoint) {
  add_noise(elemental(moving), 1e-6);
  add_noise(elemental(at_rest), 1e-6);
  write();
  EXPECT_EQ(fetch_elemental(opposite, 1), adjoint_of(fetch_elemental(moving, 1), 1, n));
  EXPECT_EQ(fetch_elemental(at_rest, 1), adjoint_of(fetch_elemental(at_rest, 1), 1, n));
  EXPECT_NE(fetch_elemental(opposite, 1), row_of(elemental(opposite), nt, 1));
}

TEST_F(Elementals, LocalMesonsAreRefusedJustPastTheLimit) {
  for (auto& z : elemental(moving)) z *= 1 + 0.98e-5;
  for (auto& z : elemental(at_rest)) z *= Complex{1, 0.49e-5};
  write();
  EXPECT_EQ(refusal([&] { return fetch_elemental(moving, 1); }), "");
  EXPECT_EQ(refusal([&] { return fetch_elemental(at_rest, 1); }), "");

  for (auto& z : elemental(moving)) z *= 1 + 0.04e-5;
  for (auto& z : elemental(at_rest)) z *= Complex{1, 0.02e-5};
  write();
  for (Index const index : {at_rest, moving, opposite}) {
    EXPECT_THAT(refusal([&] { return fetch_elemental(index, 1); }),
                says("elementals.h5:/meson/local/p_0_0_", "time slice 1", "dagger", "1.0e-05"));
  }
}

TEST_F(Elementals, AnOppositeThatIsNotNeededIsNotUsed) {
  add_noise(elemental(moving), 1);
  write();
  needs.elementals.resize(2);
  EXPECT_EQ(fetch_elemental(moving, 0), row_of(elemental(moving), nt, 0));
}

TEST_F(Elementals, LocalBaryonsAreMadeExactlyAntisymmetric) {
  add_noise(elemental(baryon), 1e-6);
  write();
  Values const result = fetch_elemental(baryon, 2);
  EXPECT_LT(largest_difference(result, row_of(elemental(baryon), nt, 2)), 1e-5);
  for (std::size_t at = 0; at < result.size(); ++at) {
    auto const [i, j, k] = std::array{at / (n * n), at / n % n, at % n};
    ASSERT_EQ(result[at], -result[(j * n + i) * n + k]);
    ASSERT_EQ(result[at], -result[(i * n + k) * n + j]);
  }
}

TEST_F(Elementals, OneWrongEntryOfALocalBaryonIsRefused) {
  Values const original = elemental(baryon);
  for (auto const [i, j, k] : std::vector<std::array<std::size_t, 3>>{
           {4, 4, 4}, {2, 2, 9}, {2, 9, 2}, {9, 2, 2}, {18, 16, 17}, {0, 1, 2}}) {
    elemental(baryon) = original;
    elemental(baryon)[(i * n + j) * n + k] += 0.01;  // the norm is about 160
    write();
    EXPECT_THAT(refusal([&] { return fetch_elemental(baryon, 0); }),
                says("/baryon/local/p_0_0_0", "antisymmetry", "elemental=NAME"));
  }
}

TEST_F(Elementals, RoundingNoiseNeedsNoSymmetryButSmallDataDo) {
  auto const verdicts = [&](double size, hid_t part) {
    Values noise(nt * n * n * n);
    add_noise(noise, size);
    Editor(phi).store("/baryon/local/p_0_0_0", noise, {nt, n, n, n}, {.part = part});
    Editor(phi).store("/meson/local/p_0_0_1", noise, {nt, n, n}, {.part = part});
    Editor(phi).store("/meson/local/p_0_0_-1", noise, {nt, n, n}, {.part = part});
    return std::array{refusal([&] { return fetch_elemental(baryon, 0); }),
                      refusal([&] { return fetch_elemental(moving, 0); })};
  };
  using testing::Each;
  EXPECT_THAT(verdicts(1e-15, H5T_NATIVE_DOUBLE), Each(""));
  EXPECT_THAT(verdicts(1e-12, H5T_NATIVE_DOUBLE), Each(testing::HasSubstr("misses")));
  EXPECT_THAT(verdicts(3e-8, H5T_NATIVE_FLOAT), Each(""));
  EXPECT_THAT(verdicts(1e-6, H5T_NATIVE_FLOAT), Each(testing::HasSubstr("misses")));
}

TEST_F(Elementals, ThatAreNotFiniteAreRefused) {
  for (Index const index : {opposite, derivative, baryon}) {
    elemental(index).back() = std::numeric_limits<double>::quiet_NaN();
  }
  write();
  EXPECT_THAT(refusal([&] { return fetch_elemental(moving, 3); }), says("p_0_0_-1", "NaN"));
  EXPECT_THAT(refusal([&] { return fetch_elemental(derivative, 3); }), says("slice 3", "NaN"));
  EXPECT_THAT(refusal([&] { return fetch_elemental(baryon, 3); }), says("/baryon/local", "NaN"));
}

TEST_F(Elementals, ThatAreZeroAtOnlySomeTimesAreRefused) {
  std::fill_n(&elemental(derivative)[3 * n * n], n * n, Complex{});
  for (hid_t const part : {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT}) {
    Editor(phi).store("/meson/D3/p_0_0_0", elemental(derivative), {nt, n, n}, {.part = part});
    EXPECT_THAT(refusal([&] { return fetch_elemental(derivative, 3); }),
                says("/meson/D3/p_0_0_0", "time slice 3 is all zeros"));
  }
}
}  // namespace
}  // namespace quarkloom::inputs::test::elementals_tests
