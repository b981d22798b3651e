// k-means against a plain Lloyd iteration. The suites named Gpu run on one in a CUDA build.
#include "kernels/kmeans/kmeans.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <random>
#include <set>

namespace quarkloom::kernels::kmeans_tests {
namespace {
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Values = std::vector<double>;

Values uniform(std::size_t count, unsigned seed = 5) {
  std::mt19937 engine(seed);
  Values values(count);
  for (double& value : values) value = std::uniform_real_distribution<double>(-1, 1)(engine);
  return values;
}

std::size_t distinct(std::vector<int> const& labels) {
  return std::set(labels.begin(), labels.end()).size();
}

Clustering plain_lloyd(Points points, std::span<double const> start, int iterations) {
  std::size_t const d = points.dimensions;
  Clustering result{{start.begin(), start.end()}, std::vector<int>(points.count())};
  for (;; ++result.iterations) {
    Values sums(start.size());
    Values members(start.size() / d);
    result.inertia = 0;
    for (std::size_t point = 0; point < points.count(); ++point) {
      double const* const x = points[point].data();
      double const* centre = result.centres.data();
      double least = HUGE_VAL;
      int& label = result.labels[point];
      for (int cluster = 0; cluster < std::ssize(members); ++cluster, centre += d) {
        double distance = 0;
        for (std::size_t k = 0; k < d; ++k) distance += (x[k] - centre[k]) * (x[k] - centre[k]);
        if (distance < least) label = cluster, least = distance;
      }
      result.inertia += least;
      ++members[label];
      for (std::size_t k = 0; k < d; ++k) sums[label * d + k] += x[k];
    }
    if (result.iterations == iterations) return result;
    for (std::size_t k = 0; k < sums.size(); ++k) result.centres[k] = sums[k] / members[k / d];
  }
}

struct GpuKMeansUpdate : testing::TestWithParam<CentreUpdate> {
  static void expect_plain_lloyd(std::size_t count, std::size_t dimensions, std::size_t clusters) {
    Values const values = uniform(count * dimensions);
    Points const points{values, dimensions};
    auto const start = std::span(values).first(clusters * dimensions);
    auto const expected = plain_lloyd(points, start, 3);
    for (auto const launch :
         {KMeansLaunch::automatic, KMeansLaunch::as_on_gpu, KMeansLaunch::without_kokkos}) {
      auto const found = kmeans(points, {clusters, start, 1, 3, GetParam(), launch});
      EXPECT_EQ(found.labels, expected.labels);
      // One lost update would move a centre by about 1 / count.
      EXPECT_THAT(found.centres, Pointwise(DoubleNear(1e-12), expected.centres));
      EXPECT_NEAR(found.inertia, expected.inertia, 1e-11 * expected.inertia);
    }
  }
};

TEST_P(GpuKMeansUpdate, MatchesPlainLloydAtHighContention) { expect_plain_lloyd(20'001, 3, 2); }
TEST_P(GpuKMeansUpdate, MatchesPlainLloydAtLowContention) { expect_plain_lloyd(2100, 5, 39); }
TEST_P(GpuKMeansUpdate, TakesMoreClustersThanTeamScratchHolds) { expect_plain_lloyd(300, 30, 70); }
TEST_P(GpuKMeansUpdate, TakesMoreDimensionsThanTeamScratchHolds) { expect_plain_lloyd(9, 2100, 3); }
TEST_P(GpuKMeansUpdate, TakesOnePoint) { expect_plain_lloyd(1, 1, 1); }

TEST_P(GpuKMeansUpdate, RestartsEmptyClustersAtTheFarthestPoints) {
  Values const values{0, 1, 2, 50, 100};
  Values const start{1, 1000, 1000};
  auto const found = kmeans({values, 1}, {.clusters = 3, .start = start, .update = GetParam()});
  EXPECT_THAT(found.centres, ElementsAre(1, 100, 50));
  EXPECT_TRUE(found.converged);
}

TEST_P(GpuKMeansUpdate, ConvergesWithFewerDistinctPointsThanClusters) {
  // The mean of three times 0.1 is not 0.1.
  Values const values{0.1, 0.1, 0.1, 0.7, 0.7, 0.7};
  auto const found = kmeans({values, 1}, {.clusters = 4, .update = GetParam()});
  EXPECT_TRUE(found.converged);
  EXPECT_EQ(distinct(found.labels), 2);
  EXPECT_LT(found.inertia, 1e-30);
  EXPECT_THAT(found.centres, testing::Each(DoubleNear(0.4, 0.31)));
}

INSTANTIATE_TEST_SUITE_P(All, GpuKMeansUpdate,
                         testing::Values(CentreUpdate::ordered, CentreUpdate::atomics,
                                         CentreUpdate::global_cluster_locks,
                                         CentreUpdate::global_dimension_locks,
                                         CentreUpdate::team_cluster_locks,
                                         CentreUpdate::team_dimension_locks));

TEST(GpuKMeans, DefaultGivesTheBitsOfOneThread) {
  Values const values = uniform(3 * 9000);
  KMeansOptions options{
      .clusters = 7, .max_iterations = 20, .launch = KMeansLaunch::without_kokkos};
  auto const alone = kmeans({values, 3}, options);
  for (auto const launch : {KMeansLaunch::automatic, KMeansLaunch::as_on_gpu}) {
    options.launch = launch;
    EXPECT_EQ(kmeans({values, 3}, options).centres, alone.centres);
  }
}

TEST(GpuKMeans, SeedDecidesTheStartFromAnyThread) {
  Values const values = uniform(2 * 500);
  auto const run = [&](std::uint64_t seed) {
    return kmeans({values, 2}, {.clusters = 9, .seed = seed, .launch = KMeansLaunch::as_on_gpu})
        .centres;
  };
  auto same = std::async(std::launch::async, run, 3);
  auto other = std::async(std::launch::async, run, 4);
  auto const expected = run(3);
  EXPECT_EQ(same.get(), expected);
  EXPECT_NE(other.get(), expected);
}

TEST(GpuKMeans, StartIsDrawnBySquaredDistance) {
  Values const values{0, 1, 3};
  double from_zero = 0;
  double then_three = 0;
  for (std::uint64_t seed = 0; seed < 900; ++seed) {
    auto const start = kmeans({values, 1}, {.clusters = 2, .seed = seed, .max_iterations = 0});
    from_zero += start.centres[0] == 0 ? 1 : 0;
    then_three += start.centres == Values{0, 3} ? 1 : 0;
  }
  // Three standard errors. By distance, the second share would be 0.75.
  EXPECT_NEAR(from_zero / 900, 1.0 / 3, 0.05);
  EXPECT_NEAR(then_three / from_zero, 0.9, 0.052);
}

TEST(GpuKMeans, FindsTightClustersFarFromTheOrigin) {
  Values values = uniform(600);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = 1e9 + double(k % 6) + 1e-3 * values[k];
  auto const found = kmeans({values, 1}, {.clusters = 6});
  EXPECT_EQ(distinct(found.labels), 6);
  for (std::size_t k = 6; k < values.size(); ++k) ASSERT_EQ(found.labels[k], found.labels[k - 6]);
}

TEST(GpuKMeans, GivesEachPointItsOwnClusterFromAnyStart) {
  Values const values = uniform(2 * 45);
  for (Values const& start : {Values(), Values(values.size(), 9)}) {
    auto const found = kmeans({values, 2}, {.clusters = 45, .start = start});
    EXPECT_EQ(distinct(found.labels), 45);
    EXPECT_EQ(found.inertia, 0);
    EXPECT_TRUE(found.converged);
  }
}

TEST(GpuKMeans, SaysWhenItRanOutOfIterations) {
  Values const values = uniform(2 * 500);
  auto const found = kmeans({values, 2}, {.clusters = 9, .max_iterations = 2});
  EXPECT_EQ(found.iterations, 2);
  EXPECT_FALSE(found.converged);
}

TEST(KMeans, RefusesWhatItCannotCluster) {
  auto const expect_refusal = [](Points points, KMeansOptions const& options, char const* words) {
    EXPECT_THAT([&] { (void)kmeans(points, options); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words)));
  };
  Values const good{1, 2, 3, 4};
  expect_refusal({good, 0}, {.clusters = 1}, "whole points");
  expect_refusal({good, 3}, {.clusters = 1}, "whole points");
  expect_refusal({good, 2}, {.clusters = 0}, "at least one cluster");
  expect_refusal({good, 2}, {.clusters = 3}, "a point for each");
  expect_refusal({{}, 2}, {.clusters = 1}, "a point for each");
  expect_refusal({good, 2}, {.clusters = 1, .start = good}, "starting centre");
  expect_refusal({good, 2}, {.clusters = 1, .max_iterations = -1}, "iterations");
  for (double const value : {std::nan(""), HUGE_VAL, -1e200}) {
    Values const bad{1, 2, 3, value};
    expect_refusal({bad, 2}, {.clusters = 2}, "finite");
    expect_refusal({good, 2}, {.clusters = 2, .start = bad}, "finite");
  }
}
}  // namespace
}  // namespace quarkloom::kernels::kmeans_tests
