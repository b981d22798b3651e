// The files of sLapH-contractions, written from the description of their format.
#include <fmt/format.h>

#include <numbers>

#include "study/stochastic/project.hpp"
#include "support/input_files.hpp"
#include "support/matrix.hpp"

namespace quarkloom::study::test::stochastic_slaph_tests {
namespace {
using namespace support;

class SlaphFiles : public testing::Test {
 protected:
  static constexpr int nt = 4;
  static constexpr int n = 4;
  static constexpr int width = 2;

  SlaphFiles() {
    auto const native = project.solved(dilution_of("block 2", "full", "interlace 2"), 3);
    project.write(native);
    for (auto const& [number, noise] : native.noises) write_noise(native, number);
  }

  void write_values(std::string const& name, Values const& values) const {
    write_text(project.exact.path(name),
               {reinterpret_cast<char const*>(values.data()),  // NOLINT(*-reinterpret-cast)
                values.size() * sizeof(Complex)});
  }

  /// g2 takes DeGrand and Rossi's basis to tmLQCD's, and spin s to 3 - s.
  void write_noise(formats::SolutionData const& native, int number) const {
    Matrix const g2 = dirac_matrix(2, physics::GammaBasis::degrand_rossi);
    auto const factor = [&](int time, int spin) {
      return std::polar(1.0, -std::numbers::pi * time / nt) * g2[spin][3 - spin];
    };
    Values noise;
    Values solutions;
    for (int row = 0; row < nt * n * 4; ++row) {
      int const time = row / 4 / n;
      int const vector = row / 4 % n;
      int const spin = row % 4;
      noise.push_back(factor(time, spin) *
                      native.noises.at(number)[(time * 4 + 3 - spin) * n + vector]);
      for (int column = 0; column < 2 * width * 4; ++column) {
        auto const& own = native.solutions.at({number, column / 4 / width, time});
        solutions.push_back(
            factor(time, spin) *
            own[(((3 - spin) * 4 + 3 - column % 4) * n + vector) * width + column / 4 % width]);
      }
    }
    write_values(fmt::format("rho.{}", number), noise);
    write_values(fmt::format("phi.{}", number), solutions);
  }

  /// Those of VdaggerV for p = (0,0,1), and eigenvectors on 1 x 1 x 3 sites.
  void write_mesons() const {
    Data data = project.exact.data();
    for (int time = 0; time < nt; ++time) {
      auto const modes = random_values(std::size_t{9} * n, time);
      Values matrix(std::size_t{n} * n);
      Values transposed = matrix;
      for (int k = 0; k < n * n * 9; ++k) {
        int const i = k / 9 / n;
        int const j = k / 9 % n;
        int const z = k % 9 / 3;
        matrix[i * n + j] += std::conj(modes[i * 9 + k % 9]) * modes[j * 9 + k % 9] *
                             std::polar(1.0, -2 * std::numbers::pi * z / 3);
        transposed[j * n + i] = matrix[i * n + j];
      }
      write_values(fmt::format("modes.{}", time), modes);
      write_values(fmt::format("vdaggerv.001.{}", time), transposed);
      for (auto& [name, slices] : data.elementals) {
        if (name.rank == 2) slices[time] = name.momentum[2] > 0 ? matrix : adjoint_of(matrix, 1, n);
      }
    }
    project.exact.replace_inputs(data, 1);
  }

  NoisyProject project{matrix_deck({"rho(0,0,1)", "rho(0,0,-1)", "proton(0,0,0)"},
                                   "{sources: [0, 3], separations: [1, 2]}"),
                       {.nt = nt, .vectors = n}};
  std::string own_keys = "solutions: noises.h5, noises: [0, 1, 2]";
  std::string keys =
      "format: slaph, solutions: \"phi.{noise}\", random_vectors: \"rho.{noise}\", noises: [0, 1, "
      "2], dilution: {time: block 2, spin: full, vector: interlace 2}, shape: [4, 4], "
      "time_boundary: antiperiodic";
};

TEST_F(SlaphFiles, GiveWhatOurOwnDo) {
  write_mesons();
  auto const expected = project.run(own_keys);
  EXPECT_LT(relative_error(project.run(keys), expected), rounding);
  EXPECT_LT(relative_error(
                project.exact.run({.savings = {.space = graph::Savings::Space::mixed}}).correlators,
                expected),
            rounding);
  EXPECT_GT(relative_error(project.run(replaced(keys, "antiperiodic", "periodic")), expected),
            clearly_different);
  auto const text = project.text;
  for (std::string const mesons :
       {"path: \"vdaggerv.{p}.{t}\"", "path: \"modes.{t}\", lattice: [1, 1, 3]"}) {
    project.text = replaced(text, "elementals_{cfg}.h5",
                            "{format: slaph, " + mesons + ", baryons: elementals_1.h5}");
    EXPECT_LT(relative_error(project.run(keys), expected), rounding) << mesons;
  }
}

TEST_F(SlaphFiles, OfAnotherSizeAreRefused) {
  auto const complaint = [&](std::string const& from, std::string const& to) {
    return refusal([&] { return project.run(replaced(keys, from, to)); });
  };
  EXPECT_THAT(complaint("interlace 2", "full"), says("phi.0", "bytes"));
  EXPECT_THAT(complaint("[4, 4]", "[4, 6]"), says("rho.0", "bytes"));
  EXPECT_THAT(complaint(", shape: [4, 4]", ""), says("shape"));
  EXPECT_THAT(complaint("phi.{noise}", "phi.0"), says("phi.0", "one file for several noises"));
  EXPECT_THAT(complaint("rho.{noise}", "rho.0"), says("rho.0", "one file for several noises"));
}

TEST_F(SlaphFiles, WhoseNamesGiveAnotherDilutionAreRefused) {
  std::string const schemes = ".TsoB0002.VsoI0002.DsoF4";
  for (std::string const name : {"phi.0", "phi.1", "phi.2"})
    std::filesystem::rename(project.exact.path(name), project.exact.path(name + schemes));
  keys = replaced(keys, "phi.{noise}", "phi.{noise}" + schemes);
  auto const complaint = [&](std::string const& from, std::string const& to) {
    return refusal([&] { return project.run(replaced(keys, from, to)); });
  };
  EXPECT_EQ(complaint("spin: full", "spin: block 4"), "");
  EXPECT_THAT(complaint("time: block", "time: interlace"), says("the time dilution is block 2"));
  EXPECT_THAT(complaint("vector: interlace", "vector: block"),
              says("the vector dilution is interlace 2"));
}
}  // namespace
}  // namespace quarkloom::study::test::stochastic_slaph_tests
