// Reading and converting perambulators.
#include <fstream>
#include <limits>
#include <thread>

#include "support/input_files.hpp"

namespace quarkloom::inputs::test::lines_tests {
using namespace support;

namespace {
using Lines = InputFiles;
using testing::Each;

// Entries are of order 1, and each is a sum of at most four.
constexpr double rounding = 1e-14;
constexpr double single_rounding = 1e-6;

TEST_F(Lines, AreG5TimesTheRowOfTheirSourceTime) {
  EXPECT_EQ(fetch_line(2, 0), line(0, 2));
  EXPECT_EQ(fetch_line(1, 3), line(3, 2));  // across the boundary, with no sign
  EXPECT_EQ(fetch_line(3, 3), line(3, 0));
  EXPECT_NE(fetch_line(1, 0), line(0, 2));
}

TEST_F(Lines, DoNotDependOnTheBasisOfTheFile) {
  auto const u = physics::to_dirac_pauli(physics::GammaBasis::degrand_rossi);
  auto rotated = perambulators;
  for (auto& [t0, values] : rotated.sources) {
    values.clear();
    for (int row = 0; row < nt; ++row) {
      auto const tau = sandwich(adjoint(u), row_of(perambulators.sources[t0], nt, row), u);
      values.insert(values.end(), tau.begin(), tau.end());
    }
  }
  rotated.basis = physics::GammaBasis::degrand_rossi;
  formats::write_perambulators(light, rotated, true);
  EXPECT_LT(largest_difference(fetch_line(1, 0), line(0, 1)), rounding);
  EXPECT_LT(largest_difference(fetch_line(0, 0), line(0, 0)), rounding);

  Editor(light).set_attribute("gamma_basis", "dirac-pauli");
  EXPECT_THAT(refusal([&] { check_hermiticity(); }), says("g5-hermiticity", "gamma_basis"));
}

TEST_F(Lines, DoNotDependOnHowTheyAreStored) {
  std::vector<Storage> const storages{
      {.real = "re", .imaginary = "im"},
      {.part = H5T_IEEE_F64BE},
      {.chunk = {3, 2, 4, 7, n}},
      {.part = H5T_IEEE_F32LE},
      {.part = H5T_IEEE_F32BE, .real = "re", .imaginary = "im", .chunk = {1, 4, 4, n, n}}};
  for (auto const& storage : storages) {
    Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n}, storage);
    double const tolerance = H5Tget_size(storage.part) == 4 ? single_rounding : rounding;
    EXPECT_LT(largest_difference(fetch_line(2, 0), line(0, 2)), tolerance);
    EXPECT_LT(largest_difference(fetch_line(0, 0), line(0, 0)), tolerance);
    EXPECT_EQ(fetch_line(0, 3), line(3, 1));  // precision is a matter of each dataset
  }
}

// Contiguous datasets are read past HDF5, at their offset in their own file.
TEST_F(Lines, AreFoundBehindAUserBlockAndThroughALink) {
  auto const other = folder / "other.h5";
  std::ofstream(other) << std::string(1024, '#') << std::ifstream(light).rdbuf();
  {
    Editor const editor(light);
    editor.remove("/perambulator/t0_3");
    hdf5::check(H5Lcreate_external("other.h5", "/perambulator/t0_3", editor.file().id(),
                                   "/perambulator/t0_3", H5P_DEFAULT, H5P_DEFAULT));
  }
  EXPECT_EQ(fetch_line(1, 3), line(3, 2));
  std::filesystem::rename(other, light);
  EXPECT_EQ(fetch_line(1, 0), line(0, 1));
}

TEST_F(Lines, AreReadByManyThreadsAtOnce) {
  Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n},
                      {.chunk = {1, 2, 4, 7, n}});
  needs.vectors = n - 2;
  Problems problems;
  Inputs const inputs(needs, problems);
  auto const read = [&](int k) {
    LineRequest const request{0, k % 2, k / 2 % 2 * 3};
    Values staging(inputs.staging_size(request));
    inputs.read(request, staging);
    return staging;
  };
  std::array const expected{read(0), read(1), read(2), read(3)};
  std::array<std::jthread, 4> readers;
  for (auto& reader : readers) {
    reader = std::jthread([&] {
      for (int k = 0; k < 40; ++k) EXPECT_EQ(read(k), expected.at(k % 4));
    });
  }
}

TEST_F(Lines, RefuseAFileThatIsCutShortWhileItIsOpen) {
  Problems problems;
  Inputs const inputs(needs, problems);
  std::filesystem::resize_file(light, 4096);
  Values staging(inputs.staging_size(LineRequest{0, 1, 3}));
  EXPECT_THAT(refusal([&] { inputs.read(LineRequest{0, 1, 3}, staging); }),
              says("light.h5", "truncated"));
}

TEST_F(Lines, FindTheRealPartByNameNotByPosition) {
  Values swapped = perambulators.sources[0];
  for (auto& z : swapped) z = {z.imag(), z.real()};
  Editor(light).store("/perambulator/t0_0", swapped, {nt, 4, 4, n, n},
                      {.real = "i", .imaginary = "r"});
  EXPECT_EQ(fetch_line(1, 0), line(0, 1));
}

TEST_F(Lines, KeepOnlyTheFirstVectorsOnRequest) {
  needs.vectors = 3;
  Values const full = line(0, 1);
  Values expected;
  for (std::size_t k = 0; k < full.size(); ++k) {
    if (k % n < 3 && k / n % n < 3) expected.push_back(full[k]);
  }
  EXPECT_EQ(fetch_line(1, 0), expected);
  Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n},
                      {.part = H5T_NATIVE_FLOAT});
  EXPECT_LT(largest_difference(fetch_line(1, 0), expected), single_rounding);
}

TEST_F(Lines, FillOnlyTheBlocksThatAreAskedFor) {
  Problems problems;
  Inputs const inputs(needs, problems);
  for (int const to : {0, 1}) {
    LineRequest const request{0, to, 0};
    Values staging(inputs.staging_size(request) + 5);
    Values block(n * n);
    std::array<Complex*, 16> blocks{};
    blocks[6] = block.data();
    inputs.read(request, staging);
    inputs.convert(request, staging, blocks);
    EXPECT_EQ(block, row_of(line(0, to), 16, 6));
    EXPECT_THAT(std::span(staging).last(5), Each(Complex{}));
  }
}

TEST_F(Lines, RefuseBuffersThatAreTooSmall) {
  Problems problems;
  Inputs const inputs(needs, problems);
  LineRequest const request{0, 1, 0};
  Values staging(inputs.staging_size(request));
  EXPECT_THROW(inputs.read(request, std::span(staging).subspan(1)), std::invalid_argument);
  EXPECT_THROW(inputs.convert(request, staging, {}), std::invalid_argument);
}

TEST_F(Lines, AtEqualTimesAreMadeExactlyHermitianUpToTheLimit) {
  Values const exact = line(3, 0);
  Values const original = perambulators.sources[3];
  // Scaling by 1 + i e adds an anti-hermitian part, and so misses by 2 e.
  auto const miss_by = [&](double miss) {
    perambulators.sources[3] = original;
    for (auto& z : perambulators.sources[3]) z *= Complex{1, miss / 2};
    write();
  };
  miss_by(0.98e-3);
  Values const result = fetch_line(3, 3);
  EXPECT_EQ(result, adjoint_of(result, 4, n));
  EXPECT_LT(largest_difference(result, exact), rounding);
  EXPECT_EQ(refusal([&] { check_hermiticity(); }), "");

  miss_by(1.02e-3);
  auto const complaint = says("light.h5:/perambulator/t0_3", "1.0e-03", "g5_hermitian: false");
  EXPECT_THAT(refusal([&] { check_hermiticity(); }), complaint);
  EXPECT_THAT(refusal([&] { return fetch_line(3, 3); }), complaint);
}

TEST_F(Lines, WithoutHermiticityAreLeftAsTheyAre) {
  perambulators.sources[0] = random_values(n * n * 16 * nt, 99);
  write();
  needs.quarks[0].g5_hermitian = false;
  needs.quarks[0].lines.push_back({Side::source, Side::sink});
  EXPECT_EQ(refusal([&] { check_hermiticity(); }), "");
  EXPECT_EQ(fetch_line(0, 0), line(0, 0));
  EXPECT_EQ(fetch_line(0, 1), line(1, 3));
}

TEST_F(Lines, RefuseValuesThatAreNotFinite) {
  perambulators.sources[0][5] = std::numeric_limits<double>::quiet_NaN();
  perambulators.sources[0][n * n * 16 * 3 - 1] = {0, std::numeric_limits<double>::infinity()};
  write();
  EXPECT_THAT(refusal([&] { check_hermiticity(); }), says("t0_0", "row 0", "NaN"));
  EXPECT_THAT(refusal([&] { return fetch_line(2, 0); }), says("t0_0", "row 2", "infinity"));
  EXPECT_EQ(fetch_line(1, 0), line(0, 1));
}

TEST_F(Lines, RefuseARowOfZeros) {
  std::fill_n(&perambulators.sources[0][n * n * 16], n * n * 16, Complex{});
  write();
  EXPECT_THAT(refusal([&] { return fetch_line(1, 0); }), says("t0_0", "row 1 is all zeros"));
}

TEST_F(Lines, RefuseADamagedChunk) {
  Editor(light).store("/perambulator/t0_0", perambulators.sources[0], {nt, 4, 4, n, n},
                      {.chunk = {nt, 4, 4, n, n}});
  {
    Editor const editor(light);
    auto const dataset = hdf5::open_dataset(editor.file(), "/perambulator/t0_0");
    std::string const damage(100, 'x');
    hdf5::check(H5Dwrite_chunk(dataset.id(), H5P_DEFAULT, 0, std::array<hsize_t, 5>{}.data(),
                               damage.size(), damage.data()));
  }
  EXPECT_THAT(refusal([&] { return fetch_line(1, 0); }), says("t0_0", "cannot be read"));
}
}  // namespace
}  // namespace quarkloom::inputs::test::lines_tests
