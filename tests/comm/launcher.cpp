#include "comm/launcher.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <utility>

#include "core/error.hpp"

namespace quarkloom::comm::launcher_tests {
namespace {
using testing::AllOf;
using testing::HasSubstr;
using Variables = std::vector<std::string>;

struct Verdict {
  bool is_launched = false;
  std::string refusal;
};

/// For a process that has this environment, and has joined no other.
Verdict alone_with(Variables variables) {
  std::vector<char*> entries;
  for (auto& variable : variables) entries.push_back(variable.data());
  entries.push_back(nullptr);
  char** const own = std::exchange(environ, entries.data());
  Verdict verdict{is_launched(), {}};
  try {
    require_joined(*make_single_job());
  } catch (InputError const& error) {
    verdict.refusal = error.what();
  }
  environ = own;
  return verdict;
}

TEST(Launcher, OneOfSeveralTasksMayNotWorkAlone) {
  for (auto const& [name, variables] : std::vector<std::pair<std::string, Variables>>{
           {"srun", {"SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=2"}},
           {"srun", {"SLURM_PROCID=1", "SLURM_STEP_NUM_TASKS=2", "SLURM_PTY_PORT=4000"}},
           {"srun", {"PMIX_RANK=0", "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=2"}},
           {"mpirun", {"OMPI_COMM_WORLD_SIZE=4", "SLURM_STEP_NUM_TASKS=1"}},
           {"mpirun_rsh", {"MV2_COMM_WORLD_RANK=0", "MV2_COMM_WORLD_SIZE=2"}},
           {"mpiexec", {"PMI_RANK=0", "PMI_SIZE=2"}},
           {"mpiexec", {"PALS_RANKID=0", "PALS_LOCAL_SIZE=4"}},
           {"mpiexec", {"PALS_RANKID=1", "PALS_LOCAL_SIZE=1"}},
           {"aprun", {"ALPS_APP_PE=3"}},
           {"jsrun", {"JSM_NAMESPACE_SIZE=6"}},
           {"flux", {"FLUX_TASK_RANK=0", "FLUX_JOB_SIZE=2"}},
           {"prun", {"PMIX_RANK=1"}}}) {
    auto const verdict = alone_with(variables);
    auto const variable = variables[0].substr(0, variables[0].find('='));
    EXPECT_TRUE(verdict.is_launched) << variables[0];
    EXPECT_THAT(verdict.refusal,
                AllOf(testing::StartsWith(name), HasSubstr(variable),
                      HasSubstr(has_mpi() ? "MPI has not joined" : "built without MPI")));
  }
}

TEST(Launcher, APlainCommandInAnAllocationStartsNoMpi) {
  for (auto const& variables :
       std::vector<Variables>{{},
                              {"SLURM_NTASKS=8", "SLURM_PROCID=0"},
                              {"SLURM_NTASKS=1", "SLURM_PROCID=0", "SLURM_ARRAY_TASK_ID=7"},
                              {"SLURM_NTASKS=8", "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1"},
                              {"PBS_JOBID=7", "PBS_NODEFILE=nodes", "PBS_ARRAY_INDEX=3"}}) {
    auto const verdict = alone_with(variables);
    EXPECT_FALSE(verdict.is_launched);
    EXPECT_EQ(verdict.refusal, "");
  }
}

TEST(Launcher, AnInteractiveShellOrAJobOfOneRankMayWorkAlone) {
  for (auto const& variables :
       std::vector<Variables>{{"SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=8", "SLURM_PTY_PORT=4000"},
                              {"OMPI_COMM_WORLD_RANK=0", "OMPI_COMM_WORLD_SIZE=1", "SLURM_PROCID=2",
                               "SLURM_STEP_NUM_TASKS=3"},
                              {"PMI_RANK=0", "PMI_SIZE=1"}}) {
    EXPECT_EQ(alone_with(variables).refusal, "");
  }
}
}  // namespace
}  // namespace quarkloom::comm::launcher_tests
