// Generated operators in real runs: correlators must respect the symmetries that they claim.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "deck/deck.hpp"
#include "operators/definitions.hpp"
#include "operators/generated.hpp"
#include "operators/table.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::operators::symmetry_tests {
namespace {
using namespace support;
using physics::Momentum;

struct Label {
  std::string channel;  // the irrep, or the isospin
  int partner = 0;      // the row, or the third component
  std::size_t number = 0;
};

/// The operators of many channels, in one matrix.
class Matrix {
 public:
  explicit Matrix(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Commutators of derivatives vanish on the free field, and so do high powers on a few modes.
  void allow_vanishing() { allows_vanishing_ = true; }

  void add(std::string const& yaml, std::string const& channel, int partner) {
    files_.push_back(fmt::format("operators{}.yaml", files_.size()));
    write_text(folder_ / files_.back(), yaml);
    for (std::size_t number = 0; number < operator_names(yaml).size(); ++number)
      labels_.push_back({channel, partner, number});
  }

  [[nodiscard]] deck::Deck write_deck() const {
    write_text(folder_ / "matrix.yaml", fmt::format(R"(configs: [1]
quarks:
  light: {{flavors: [u, d], perambulators: light_1.h5}}
  strange: {{flavors: [s], perambulators: strange_1.h5}}
elementals: elementals_1.h5
include: [{}]
correlators: {{all: {{operators: ["*"]}}}}
time: {{sources: [0], separations: [1]}}
output: matrix.h5
)",
                                                    fmt::join(files_, ", ")));
    return load_deck(folder_ / "matrix.yaml");
  }

  /// The largest element between different channels or partners, and the largest difference between
  /// partners, each relative to the diagonal.
  [[nodiscard]] std::pair<double, double> violations() const {
    auto const outcome = run_program({"run", write_deck().path, "--overwrite", "--threads", "1"});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    auto const values = read_correlators(folder_ / "matrix.h5").at("all");
    std::size_t const n = labels_.size();
    double const largest = largest_magnitude(values);
    std::map<std::tuple<std::string, std::size_t, std::size_t>, Complex> first;
    std::pair<double, double> worst;
    for (std::size_t k = 0; k < n * n; ++k) {
      auto const& a = labels_[k / n];
      auto const& b = labels_[k % n];
      double const scale = std::sqrt(std::abs(values[k / n * (n + 1)] * values[k % n * (n + 1)]));
      if (allows_vanishing_ && scale <= 1e-5 * largest) {
        EXPECT_LT(std::abs(values[k]), 1e-5 * largest);
        continue;
      }
      EXPECT_GT(scale, 1e-9 * largest)
          << "a vanishing operator tests nothing: " << a.channel << ' ' << b.channel;
      if (a.channel != b.channel || a.partner != b.partner) {
        worst.first = std::max(worst.first, std::abs(values[k]) / scale);
      } else {
        auto const other =
            first.try_emplace({a.channel, a.number, b.number}, values[k]).first->second;
        worst.second = std::max(worst.second, std::abs(values[k] - other) / scale);
      }
    }
    return worst;
  }

 private:
  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::vector<Label> labels_;
  bool allows_vanishing_ = false;
};

// The free field is solved to 1e-13.
constexpr double exact = 1e-9;

Matrix all_irreps(std::filesystem::path const& folder, Request request) {
  Matrix matrix(folder);
  for (auto const& irrep : physics::irreps_of(request.momentum)) {
    request.irrep = irrep.name;
    for (request.row = 1; request.row <= irrep.rows(); ++request.row)
      matrix.add(printed(request), irrep.name, request.row);
  }
  return matrix;
}

void make_free_field(std::filesystem::path const& folder) {
  ASSERT_EQ(
      run_program({"sample", folder, "--free", "--nt", "4", "--max-p2", "3", "--threads", "1"})
          .status,
      0);
}

void expect_on_free_field(std::vector<Request> const& requests) {
  TemporaryFolder const folder;
  make_free_field(folder.path());
  for (auto const& request : requests) {
    SCOPED_TRACE(request.products.back() +
                 " with p^2 = " + std::to_string(physics::squared(request.momentum)));
    auto const [mixing, difference] = all_irreps(folder.path(), request).violations();
    EXPECT_LT(mixing, exact);
    EXPECT_LT(difference, exact);
  }
}

TEST(FreeField, MesonsOfDifferentIrrepsAndRowsDoNotMixAndRowsAgree) {
  std::vector<Request> requests;
  for (Momentum const p : {Momentum{0, 0, 0}, {0, 0, 1}, {-1, 0, 1}}) {
    requests.push_back(
        {.products = {"rho", "pi", "pi,pi"}, .twice_isospin = 2, .momentum = p, .max_p2 = 2});
  }
  for (Momentum const p : {Momentum{0, 0, 0}, {1, 1, 1}}) {
    requests.push_back(
        {.products = {"K,rho"}, .twice_isospin = 3, .momentum = p, .max_p2 = p[0] + 1});
  }
  requests.push_back({.products = {"pi,pi,pi"}, .twice_isospin = 6, .momentum = {0, -1, 0}});
  expect_on_free_field(requests);
}

TEST(FreeField, BaryonsOfDifferentIrrepsAndRowsDoNotMixAndRowsAgree) {
  std::vector<Request> requests;
  for (Momentum const p : {Momentum{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}}) {
    requests.push_back(
        {.products = {"Delta", "N,pi"}, .twice_isospin = 3, .momentum = p, .max_p2 = 1 + p[1]});
  }
  requests.push_back({.products = {"Delta"}, .momentum = {1, 1, 1}});
  for (Momentum const p : {Momentum{0, 1, 2}, {1, -2, 1}}) {
    requests.push_back({.products = {"N,pi"}, .twice_isospin = 3, .momentum = p, .max_p2 = 2});
    requests.push_back({.products = {"K,rho"}, .twice_isospin = 3, .momentum = p, .max_p2 = 2});
  }
  requests.push_back({.products = {"N,N"}, .twice_isospin = 0, .momentum = {1, 0, 0}});
  expect_on_free_field(requests);
}

/// Every irrep, row and G-parity that the flavor has.
void expect_derivatives_on_free_field(std::vector<Request> const& requests) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", folder.path(), "--free", "--nt", "4", "--max-p2", "3",
                         "--threads", "1", "--derivatives", "2", "--baryon-derivatives", "1"})
                .status,
            0);
  for (auto request : requests) {
    SCOPED_TRACE(testing::PrintToString(request.momentum));
    Matrix matrix(folder.path());
    matrix.allow_vanishing();
    for (auto const sign : request.g_parity ? std::vector<std::optional<int>>{1, -1}
                                            : std::vector<std::optional<int>>(1)) {
      request.g_parity = sign;
      for (auto const& irrep : physics::irreps_of(request.momentum)) {
        request.irrep = irrep.name;
        for (request.row = 1; request.row <= irrep.rows(); ++request.row)
          matrix.add(printed(request), irrep.name + std::to_string(sign.value_or(0)), request.row);
      }
    }
    auto const [mixing, difference] = matrix.violations();
    EXPECT_LT(mixing, 100 * exact);
    EXPECT_LT(difference, 100 * exact);
  }
}

TEST(FreeField, MesonsWithDerivativesKeepIrrepsRowsAndGParities) {
  std::vector<Request> requests;
  for (Momentum const p : {Momentum{0, 0, 0}, {0, -1, 0}, {1, 0, 1}, {1, -1, 1}}) {
    requests.push_back({.products = {"pi,pi", "K,Kbar", "K,Kbarstar"},
                        .momentum = p,
                        .singles = {{"pi"}, p[1] == 0 ? 2 : 1},
                        .g_parity = 1});
  }
  requests.push_back({.products = {"pi_rhoxD1_J2,pi", "K_pixD1_J1,Kbar"},
                      .twice_isospin = 2,
                      .max_p2 = 0,
                      .g_parity = 1});
  expect_derivatives_on_free_field(requests);
}

TEST(FreeField, BaryonsWithDerivativesKeepIrrepsAndRows) {
  expect_derivatives_on_free_field(
      {{.singles = {{"N"}, 1}}, {.momentum = {0, 1, -1}, .singles = {{"Delta"}, 1}}});
}

TEST(FreeField, DirectionsOfOneFrameAgree) {
  TemporaryFolder const folder;
  make_free_field(folder.path());
  Request const mesons{.products = {"rho", "pi,pi"}, .twice_isospin = 2, .max_p2 = 2};
  Request const baryons{.products = {"Delta", "N,pi"}, .twice_isospin = 3};
  for (auto [request, irrep, directions] :
       std::vector<std::tuple<Request, std::string, std::vector<Momentum>>>{
           {mesons, "A1", {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}}},
           {mesons, "B2", {{0, 1, 1}, {0, -1, 1}, {-1, -1, 0}}},
           {baryons, "G1", {{0, 0, 1}, {0, -1, 0}}},
           {{.products = {"N,pi"}, .twice_isospin = 3, .max_p2 = 2},
            "F1",
            {{1, 1, 1}, {-1, -1, -1}}}}) {
    SCOPED_TRACE(irrep);
    Matrix matrix(folder.path());
    request.irrep = irrep;
    for (int k = 0; k < std::ssize(directions); ++k) {
      request.momentum = directions[k];
      matrix.add(printed(request), irrep, k);
    }
    EXPECT_LT(matrix.violations().second, exact);
  }
}

void write_random_inputs(Matrix const& matrix, int vectors) {
  auto const deck = matrix.write_deck();
  write_inputs(deck, random_inputs(deck, {.vectors = vectors}, 5), 1);
}

TEST(RandomData, HaveNoCubicSymmetry) {
  TemporaryFolder const folder;
  auto const matrix = all_irreps(folder.path(), {.products = {"pi,pi"}, .twice_isospin = 4});
  write_random_inputs(matrix, 3);
  auto const [mixing, difference] = matrix.violations();
  EXPECT_GT(mixing, clearly_different);
  EXPECT_GT(difference, clearly_different);
}

TEST(RandomData, IsospinsDoNotMixAndComponentsAgree) {
  for (Request request :
       std::vector<Request>{{.products = {"sigma", "rho", "pi,pi", "K,Kbar"}, .irrep = "A1"},
                            {.products = {"pi,pi,pi"}, .irrep = "A2"},
                            {.products = {"N", "Delta", "N,pi", "Sigma,K"}, .irrep = "G1"},
                            {.products = {"Lambda", "Sigma*", "N,Kbar"}, .irrep = "G1"},
                            {.products = {"Xi", "Xi*"}, .irrep = "G1"},
                            {.products = {"N,N"}, .irrep = "A1"}}) {
    SCOPED_TRACE(request.products.back());
    TemporaryFolder const folder;
    Matrix matrix(folder.path());
    request.momentum = {0, 0, 1};
    for (int isospin = 0; isospin <= 6; ++isospin) {
      for (int third = -isospin; third <= isospin; third += 2) {
        request.twice_isospin = isospin;
        request.twice_third = third;
        matrix.add(printed(request), half_integer(isospin), third);
      }
    }
    write_random_inputs(matrix, 4);
    auto const [mixing, difference] = matrix.violations();
    EXPECT_LT(mixing, exact);
    EXPECT_LT(difference, exact);
  }
}

TEST(RandomData, TurnedSpinsGiveTheSameOperators) {
  Table const table;
  ProductSpace const space({&table.find("Delta"), &table.find("K")}, {1, 1, 1}, 2);
  auto const irrep = physics::irreps_of({1, 1, 1}).back();
  auto const& orbit = space.orbits.front();
  Definitions definitions;
  for (bool const turned : {false, true}) {
    Projector const projector(space, irrep, 1, physics::couple(space.twice_isospins(), 4, 4),
                              turned);
    definitions.add(turned ? "turned" : "own", space, projector, orbit,
                    Seeds(space, orbit, irrep, 4).independent().back());
  }
  std::ostringstream yaml;
  definitions.print(yaml);
  ASSERT_NE(yaml.str().find("Deltapp_turned"), std::string::npos);
  TemporaryFolder const folder;
  Matrix matrix(folder.path());
  matrix.add(yaml.str(), "", 0);
  write_random_inputs(matrix, 4);
  (void)matrix.violations();
  auto const values = read_correlators(folder / "matrix.h5").at("all");
  EXPECT_LT(relative_error(values, Values(4, values.front())), rounding);
}
}  // namespace
}  // namespace quarkloom::operators::symmetry_tests
