// The built program, alone and under an MPI launcher.
#include <cmath>
#include <csignal>

#include "commands/elementals/fixture.hpp"
#include "support/npy.hpp"
#include "support/program.hpp"

namespace quarkloom::elementals::elementals_command_tests {
namespace {
class Command : public Elementals {
 protected:
  Command() { store(); }

  [[nodiscard]] support::Outcome shell(std::string const& script) const {
    return support::run_in_shell(R"(
      cd "$1" || exit 99
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      set -- "$0" elementals in out.h5
      )" + script,
                                 {folder.path()});
  }
};

TEST_F(Command, TakesItsOptions) {
  (void)store_and_run();
  support::write_npy(options.eigenvectors, {5, 6, 5, 3, 4, 3}, data.values);
  auto const outcome = shell(R"("$@" --max-p2 4 --baryon-max-p2 0 --vectors 3 --threads 3 \
                                --format easydistillation --overwrite)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("3 vectors on 4 x 3 x 5 x 5; momenta: 31 of mesons, 1 of"));
  EXPECT_THAT(outcome.out, HasSubstr("were left out"));  // (0, 2, 0) is (0, -1, 0)
  EXPECT_EQ(contents().size(), 32);
}

TEST_F(Command, NeedsADecimalLimit) {
  for (std::string const limit : {"", "--max-p2 1.5", "--max-p2 -1", "--max-p2 99999999999"}) {
    auto const outcome = shell(R"("$@" )" + limit);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--max-p2"));
  }
}

TEST_F(Command, AFullDiskLeavesNothing) {
  auto const full = shell(R"(ulimit -f 20; "$@" --max-p2 1)");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write out.h5"));
  EXPECT_EQ(count_files(), 1);
}

class Ranks : public Command {
 protected:
  void SetUp() override {
    if (!comm::has_mpi()) GTEST_SKIP() << "built without MPI";
  }
};

TEST_F(Ranks, AnyNumberGivesTheSameValuesBitForBit) {
  data = support::random_eigenvectors({3, 6, {4, 3, 5}}, 5);
  auto const alone = store_and_run();
  for (std::string const ranks : {"2", "3", "4"}) {
    fs::remove(options.output);
    auto const outcome = shell("mpiexec -n " + ranks + R"( "$@" --max-p2 1 --baryons)");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out.rfind("Wrote"), 0);
    EXPECT_TRUE(contents() == alone) << ranks;
    EXPECT_EQ(id_in(options.output), formats::eigenvectors_id(data));
  }
}

TEST_F(Ranks, AFaultThatOneMeetsEndsAll) {
  data.values[data.shape.slice_size()] = NAN;
  store();
  auto const outcome = shell(R"(mpiexec -n 3 "$@" --max-p2 0)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("time slice 1 holds a NaN"));
  EXPECT_EQ(count_files(), 1);
}

TEST_F(Ranks, DifferentTasksAreRefused) {
  auto const outcome = shell(R"(mpiexec -n 1 "$@" --max-p2 0 : -n 1 "$@" --max-p2 0 --baryons)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the ranks of this job differ"));
}
}  // namespace
}  // namespace quarkloom::elementals::elementals_command_tests
