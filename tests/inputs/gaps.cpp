// Inputs that were written only in part, and zeros that are data.
#include "support/input_files.hpp"
#include "support/project.hpp"

namespace quarkloom::inputs::test::gaps_tests {
namespace {
using namespace support;
using physics::GammaBasis;

class Gaps : public InputFiles {
 protected:
  /// Row 1 of source 0, with `value` wherever `is_blank(a, b, i, j)`.
  [[nodiscard]] std::string line_with(auto const& is_blank, Complex value = 0,
                                      Storage const& storage = {}) const {
    Values values = perambulators.sources.at(0);
    for (std::size_t k = 0; k < 16 * n * n; ++k) {
      if (is_blank(k / (4 * n * n), k / (n * n) % 4, k / n % n, k % n))
        values[16 * n * n + k] = value;
    }
    Editor(light).store("/perambulator/t0_0", values, {nt, 4, 4, n, n}, storage);
    return refusal([&] { return fetch_line(1, 0); });
  }

  /// As a run reads it, with `value` in every slice wherever `is_blank(i, j, k)`.
  [[nodiscard]] std::string elemental_with(Index index, auto const& is_blank, Complex value = 0) {
    Values const whole = elemental(index);
    bool const is_baryon = index >= baryon;
    for (std::size_t k = 0; k < whole.size(); ++k) {
      std::size_t const at = is_baryon ? k : k * n;
      if (is_blank(at / (n * n) % n, at / n % n, at % n)) elemental(index)[k] = value;
    }
    write();
    elemental(index) = whole;
    return refusal([&] {
      Problems problems;
      Inputs const inputs(needs, problems);
      inputs.check_hermiticity(needs.sources);
      return fetch(inputs, ElementalRequest{index, 1}, whole.size() / nt);
    });
  }

  static constexpr auto everywhere = [](auto...) { return true; };
};

TEST_F(Gaps, ABufferThatWasNeverSetOrWasStoredTwice) {
  EXPECT_THAT(line_with([](auto, auto b, auto, auto) { return b >= 2; }, 1e-310),
              says("row 1", "next to zero"));
  for (auto& value : elemental(baryon)) value *= 1e-300;
  EXPECT_THAT(elemental_with(baryon, [](auto...) { return false; }), says("at rest never does"));
  auto& rows = perambulators.sources.at(0);
  std::copy_n(&rows[16 * n * n], 16 * n * n, &rows[32 * n * n]);
  write();
  Problems problems;
  Inputs const opened(needs, problems);
  auto const fetch_row = [&](int row) {
    LineRequest const request{0, row, 0};
    Values staging(opened.staging_size(request));
    opened.read(request, staging);
    opened.convert(request, staging, std::array<Complex*, 16>{});
  };
  fetch_row(1);
  EXPECT_THAT(refusal([&] { fetch_row(2); }), says("rows 1 and 2 are equal"));
}

TEST_F(Gaps, WhereverAWriterStopsInARow) {
  for (Complex const value : {0.0, -999.0, 9.97e36}) {
    auto const partly = says("t0_0", "row 1", "only in part", "vouch_for: [zeros]");
    EXPECT_THAT(line_with([](auto a, auto, auto, auto) { return a >= 2; }, value), partly);
    EXPECT_THAT(line_with([](auto, auto b, auto, auto) { return b == 3; }, value), partly);
    EXPECT_THAT(line_with([](auto a, auto b, auto, auto) { return a == 1 && b == 2; }, value),
                partly);
    EXPECT_THAT(line_with([](auto, auto, auto i, auto) { return i == 4; }, value), partly);
    EXPECT_THAT(line_with([](auto, auto b, auto, auto j) { return b == 1 && j == 7; }, value),
                partly);
    EXPECT_THAT(line_with([](auto, auto, auto i, auto j) { return i * n + j > 350; }, value),
                partly);
    EXPECT_THAT(
        line_with([](auto a, auto b, auto i, auto j) { return a + b == 6 && i > 2 && j > 2; },
                  value),
        partly);
  }
}

TEST_F(Gaps, OfOneValueIfItIsZeroOrTheDeclaredFillValue) {
  auto const one = [](auto a, auto b, auto i, auto j) { return a + b + i == 0 && j == 3; };
  EXPECT_THAT(line_with(one), says("sink vector 0 and source vector 3"));
  EXPECT_EQ(line_with(one, 0.1), "");
  for (hid_t const part : {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT})
    EXPECT_THAT(line_with(one, 0.1, {.part = part, .fill = 0.1}), says("fill value (0.1, 0)"));
}

TEST_F(Gaps, OfAWholeRowOrDatasetOfAFillValue) {
  EXPECT_THAT(line_with(everywhere, 1), says("row 1 is all the fill value (1, 0)"));
  EXPECT_THAT(elemental_with(derivative, everywhere, -1), says("this is all the fill value"));
  EXPECT_EQ(elemental_with(derivative, everywhere, 1), "");
}

TEST_F(Gaps, AreNotTheSelectionRulesOfTheFreeField) {
  auto const free = [](auto a, auto b) { return (a ^ b) == 1; };
  EXPECT_EQ(line_with([&](auto a, auto b, auto, auto) { return free(a, b); }), "");
  EXPECT_EQ(line_with([&](auto a, auto b, auto i, auto j) { return free(a, b) || i != j; }), "");
  EXPECT_EQ(
      line_with([&](auto a, auto b, auto i, auto j) { return free(a, b) || (i < 3) != (j < 3); }),
      "");
  // Control: sparse data can be unfinished too.
  EXPECT_THAT(
      line_with([&](auto a, auto b, auto i, auto j) { return free(a, b) || i != j || j > 9; }),
      says("is zero for source spin 0 and vector 10"));
}

TEST_F(Gaps, AreNotValuesThatUnderflow) {
  for (auto& z : perambulators.sources[0]) z *= 1e-37;
  auto const some = [](auto, auto, auto i, auto j) { return i == 3 && j == 5; };
  EXPECT_EQ(line_with(some, 0, {.part = H5T_NATIVE_FLOAT}), "");
  EXPECT_THAT(line_with(some), says("has zeros"));
}

TEST_F(Gaps, InElementals) {
  auto const partly = says("time slice 1", "only in part");
  for (Complex const value : {0.0, -999.0}) {
    for (Index const index : {moving, derivative, other_baryon}) {
      EXPECT_THAT(elemental_with(index, [](auto i, auto, auto) { return i > 11; }, value), partly);
      EXPECT_THAT(elemental_with(index, [](auto, auto j, auto) { return j == 0; }, value), partly);
    }
  }
  // These keep their symmetry.
  EXPECT_THAT(elemental_with(at_rest, [](auto i, auto j, auto) { return i > 9 && j > 9; }), partly);
  EXPECT_THAT(
      elemental_with(baryon, [](auto i, auto j, auto k) { return i > 9 && j > 9 && k > 9; }),
      partly);
  EXPECT_THAT(
      elemental_with(other_baryon, [](auto i, auto j, auto k) { return i + j == 36 && k > 9; }),
      partly);
}

TEST_F(Gaps, AreNotTheZerosOfSparseElementals) {
  EXPECT_EQ(elemental_with(at_rest, [](auto i, auto j, auto) { return i != j; }), "");
  EXPECT_EQ(elemental_with(derivative, [](auto i, auto j, auto) { return i == j; }), "");
  EXPECT_EQ(elemental_with(derivative, [](auto i, auto j, auto) { return j != i + 3; }), "");
  EXPECT_EQ(elemental_with(other_baryon, [](auto, auto j, auto k) { return j == k; }), "");
}

TEST_F(Gaps, ElementalsVanishOnlyInTheFreeFieldAndNeverAtRest) {
  needs.elementals[opposite] = needs.elementals[at_rest];
  for (Index const index : {moving, derivative, other_baryon})
    EXPECT_THAT(elemental_with(index, everywhere), says("vanishes", "not those of the free field"));
  for (auto& [t0, values] : perambulators.sources) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (((k / (4 * n * n) % 4) ^ (k / (n * n) % 4)) == 1) values[k] = 0;
    }
  }
  for (Index const index : {moving, derivative, other_baryon})
    EXPECT_EQ(elemental_with(index, everywhere), "");
  EXPECT_THAT(elemental_with(at_rest, everywhere), says("vanishes", "unit matrix"));
  EXPECT_THAT(elemental_with(baryon, everywhere), says("vanishes", "baryon at rest"));
}

TEST(Padding, RunsInEitherBasisUnlessTheDeckUsesThoseSpins) {
  using namespace support;
  for (auto const basis : {GammaBasis::dirac_pauli, GammaBasis::degrand_rossi}) {
    auto const padded = [&](std::string const& op, std::string const& more = "") {
      Project const project(
          replaced(matrix_deck({op}), "[u, d],", "[u, d], g5_hermitian: false,") + more,
          {.basis = basis});
      auto const whole = project.run().correlators;
      auto data = project.data();
      for (auto& lines : data.quarks.at("light")) {
        for (auto& line : lines) {
          for (std::size_t k = 0; k < line.size(); ++k) {
            if (k / 36 >= 2 || k / 9 % 4 >= 2) line[k] = 0;
          }
        }
      }
      project.replace_inputs(data, 1);
      return relative_error(project.run().correlators, whole);
    };
    EXPECT_LT(padded("proton(0,0,1)"), rounding);
    EXPECT_THAT(refusal([&] { return padded("pip(0,0,0)"); }), says("which the deck uses"));
    EXPECT_GT(padded("pip(0,0,0)", "vouch_for: [zeros]\n"), clearly_different);
  }
}
}  // namespace
}  // namespace quarkloom::inputs::test::gaps_tests
