// Perambulators and elementals of a real gauge field that do not belong together.
#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "support/input_files.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::inputs::test::conventions_tests {
using namespace support;

namespace {
namespace fs = std::filesystem;
constexpr std::size_t n = 12;
constexpr std::size_t nt = 6;
constexpr std::size_t row_size = 16 * n * n;
constexpr char const* pion = "pip(0,0,0)";
constexpr char const* nucleon = "proton(0,0,0)";

Values read(fs::path const& path, std::string const& name) {
  return hdf5::ComplexDataset::open(hdf5::open_file(path), path, name).read_all();
}

class Conventions : public testing::Test {
 protected:
  Conventions() {
    auto const made =
        support::run_program({"sample", folder / "s", "--extent", "4", "--nt", "6", "--configs",
                              "2", "--sources", "2", "--charm", "--threads", "1"});
    EXPECT_EQ(made.status, 0) << made.err;
    fs::rename(light, folder / "right.h5");
    restore();
  }

  void restore() const {
    fs::copy_file(folder / "right.h5", light, fs::copy_options::overwrite_existing);
  }

  /// Each value becomes `value(tau, row, a, b, i, j)`, where tau takes those five indices.
  void misread(auto const& value) const {
    for (int const t0 : {0, 3}) {
      Values const right = read(folder / "right.h5", formats::source_path(t0));
      auto const tau = [&](auto row, auto a, auto b, auto i, auto j) {
        return right[row * row_size + ((4 * a + b) * n + i) * n + j];
      };
      Values wrong(right.size());
      for (std::size_t k = 0; k < wrong.size(); ++k)
        wrong[k] = value(tau, k / row_size, k / (4 * n * n) % 4, k / (n * n) % 4, k / n % n, k % n);
      Editor(light).store(formats::source_path(t0), wrong, {nt, 4, 4, n, n});
    }
  }

  void take_from_other_configuration(int t0) const {
    Editor(light).store(formats::source_path(t0),
                        read(folder / "s/light_2.h5", formats::source_path(t0)), {nt, 4, 4, n, n});
  }

  void swap_mesons(physics::Momentum p, physics::Momentum q) const {
    std::array const names{formats::elemental_path({2, "local", p}),
                           formats::elemental_path({2, "local", q})};
    std::array const values{read(phi, names[0]), read(phi, names[1])};
    for (std::size_t const k : {0, 1}) Editor(phi).store(names.at(k), values.at(1 - k), {nt, n, n});
  }

  [[nodiscard]] static std::string text(std::string const& op) {
    return support::matrix_deck({op}, "{sources: [0, 3], separations: [2]}");
  }

  [[nodiscard]] std::string complaint(std::string const& deck_text) const {
    support::write_text(deck, deck_text);
    return refusal([&] { return support::run_deck(deck, {.threads = 1}, nullptr); });
  }

  support::TemporaryFolder folder;
  fs::path light = folder / "s/light_1.h5";
  fs::path phi = folder / "s/elementals_1.h5";
  fs::path deck = folder / "s/test.yaml";
};

TEST_F(Conventions, EachMisreadingIsNamedThoughTheDeckHasNoMomentum) {
  EXPECT_EQ(complaint(text(pion)), "");
  EXPECT_EQ(complaint(text(nucleon)), "");
  auto const expect = [&](char const* words) {
    for (char const* op : {pion, nucleon})
      EXPECT_THAT(complaint(text(op)), says("light_1.h5", words, "vouch_for: [conventions]"));
  };
  misread([](auto const& tau, auto... indices) { return std::conj(tau(indices...)); });
  expect("complex conjugated");
  EXPECT_THAT(complaint(text(pion) + "vectors: 3\n"), says("complex conjugated"));
  misread(
      [](auto const& tau, auto r, auto a, auto b, auto i, auto j) { return tau(r, b, a, j, i); });
  expect("transposed, with");
  misread([](auto const& tau, auto r, auto a, auto b, auto i, auto j) {
    return std::conj(tau(r, b, a, j, i));
  });
  expect("conjugated and transposed");
  misread([](auto const& tau, auto r, auto... rest) { return tau((nt - r) % nt, rest...); });
  expect("row r has the sink time t0 + r");

  // Hermiticity would expose these first.
  auto const forward = support::replaced(text(nucleon), "[u, d],", "[u, d], g5_hermitian: false,");
  misread(
      [](auto const& tau, auto r, auto a, auto b, auto i, auto j) { return tau(r, b, a, i, j); });
  EXPECT_THAT(complaint(forward), says("spin swapped"));
  restore();
  Editor(light).set_attribute("gamma_basis", "dirac-pauli");
  EXPECT_THAT(complaint(forward), says("the other gamma basis"));

  // Only a heavy quark prefers one direction clearly.
  fs::rename(folder / "s/charm_1.h5", folder / "right.h5");
  restore();
  EXPECT_EQ(complaint(text(pion)), "");
  misread([](auto const& tau, auto r, auto... rest) { return tau((nt - r) % nt, rest...); });
  expect("backwards in time");
}

TEST_F(Conventions, AnotherConfigurationShowsInOneSourceOrWithBaryonsAlone) {
  take_from_other_configuration(3);
  EXPECT_THAT(complaint(text(pion)), says("t0_3", "another configuration"));
  take_from_other_configuration(0);
  EXPECT_THAT(complaint(text(pion)), says("another configuration", "moving pion"));
  Editor(phi).remove("/meson");
  EXPECT_THAT(complaint(text(nucleon)), says("another configuration", "a baryon"));
  misread([](auto const& tau, auto... indices) { return std::conj(tau(indices...)); });
  EXPECT_THAT(complaint(text(nucleon)), says("complex conjugated", "a baryon"));
  restore();
  EXPECT_EQ(complaint(text(nucleon)), "");
}

TEST_F(Conventions, TheBoundaryAndTheDirectionOfMomentumShow) {
  Editor(light).set_attribute("time_boundary", "periodic");
  EXPECT_THAT(complaint(text(nucleon)), says("not to be periodic"));
  restore();
  swap_mesons({1, 0, 0}, {0, 0, 1});
  swap_mesons({-1, 0, 0}, {0, 0, -1});
  EXPECT_THAT(complaint(text("pip(0,0,1)")), says("exchanged axes"));
  swap_mesons({1, 0, 0}, {0, 0, -1});
  swap_mesons({-1, 0, 0}, {0, 0, 1});
  swap_mesons({0, 1, 0}, {0, -1, 0});
  EXPECT_THAT(complaint(text("pip(0,0,1)")), says("reversed sign of momentum"));
  EXPECT_EQ(complaint(text(pion)), "");
}

TEST_F(Conventions, ADeckMayVouchAndItsResultsStayFinishedWithoutTheKey) {
  misread([](auto const& tau, auto... indices) { return std::conj(tau(indices...)); });
  EXPECT_EQ(complaint(text(pion) + "vouch_for: [conventions, zeros]\n"), "");
  support::write_text(deck, text(pion));
  auto const again = support::run_program({"run", deck});
  EXPECT_EQ(again.status, 0) << again.err;
  EXPECT_THAT(again.out, says("finished already"));
}

TEST_F(Conventions, AStochasticEstimateIsNoEvidence) {
  Values const noise = random_values(n, 3);
  // Three noise vectors, each on every third eigenvector.
  misread([&](auto const& tau, auto r, auto a, auto b, auto i, auto j) {
    Complex sum;
    for (std::size_t k = j % 3; k < n; k += 3) sum += tau(r, a, b, i, k) * noise[k];
    return sum * std::conj(noise[j]);
  });
  EXPECT_EQ(complaint(support::replaced(text(nucleon), "[u, d],", "[u, d], g5_hermitian: false,")),
            "");
}

TEST_F(Conventions, RandomElementalsAndRowsThatAreNotThereAreNoEvidence) {
  for (int const t0 : {0, 3}) {
    Values rows = read(folder / "s/light_2.h5", formats::source_path(t0));
    for (std::size_t const row : {std::size_t{1}, nt - 1})
      std::fill_n(&rows[row * row_size], row_size, 0);
    Editor(light).store(formats::source_path(t0), rows, {nt, 4, 4, n, n});
  }
  EXPECT_EQ(complaint(text(pion)), "");
  restore();
  for (physics::Momentum const p : {physics::Momentum{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}})
    Editor(phi).store(formats::elemental_path({2, "local", p}), random_values(nt * n * n, 1),
                      {nt, n, n});
  EXPECT_EQ(complaint(text(pion)), "");
}
}  // namespace
}  // namespace quarkloom::inputs::test::conventions_tests
