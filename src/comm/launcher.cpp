#include "comm/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "core/error.hpp"

namespace quarkloom::comm {
namespace {
/// A launcher's variables. Not all tell the number of tasks, and PALS tells only that of a node.
struct Launcher {
  char const *name, *rank, *size;
};

// SLURM_NTASKS would not do: a batch script has that too.
constexpr Launcher srun{"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"};

// The innermost first: an mpirun may start its daemons with srun, and its ranks inherit from them.
constexpr std::array launchers{Launcher{"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                               Launcher{"mpirun_rsh", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                               Launcher{"mpiexec or srun", "PMI_RANK", "PMI_SIZE"},
                               Launcher{"mpiexec", "PALS_RANKID", "PALS_LOCAL_SIZE"},
                               Launcher{"aprun", "ALPS_APP_PE", ""},
                               Launcher{"jsrun", "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"},
                               Launcher{"flux run", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                               srun,
                               Launcher{"prun or srun", "PMIX_RANK", ""}};

bool is_set(char const* variable) { return std::getenv(variable) != nullptr; }

long number_in(char const* variable) {
  char const* const text = std::getenv(variable);
  return text == nullptr ? 0 : std::strtol(text, nullptr, 10);
}

bool is_srun(Launcher const& launcher) { return std::string_view(launcher.name) == srun.name; }

bool started_several(Launcher const& launcher) {
  return number_in(launcher.rank) > 0 || number_in(launcher.size) > 1;
}

/// `srun --pty bash` gives a shell to its first task, and the others end at once.
bool is_interactive(Launcher const& launcher) {
  return is_srun(launcher) && is_set("SLURM_PTY_PORT") && number_in(srun.rank) == 0;
}

std::optional<Launcher> launcher_of_several() {
  for (auto const& launcher : launchers) {
    if (started_several(launcher) && !is_interactive(launcher)) return launcher;
    if (is_set(launcher.size)) break;
  }
  return {};
}

std::vector<char const*> variables_set() {
  std::vector<char const*> names;
  for (auto const& launcher : launchers) {
    std::ranges::copy_if(std::array{launcher.rank, launcher.size}, std::back_inserter(names),
                         is_set);
  }
  return names;
}
}  // namespace

bool is_launched() {
  return std::ranges::any_of(launchers, [](Launcher const& launcher) {
    return started_several(launcher) || (is_set(launcher.rank) && !is_srun(launcher));
  });
}

void require_joined(Job const& job) {
  auto const launcher = launcher_of_several();
  if (job.size() > 1 || !launcher) return;
  throw InputError(Problem{
      launcher->name,
      fmt::format("several tasks were started, but {}, so each would do all the work",
                  has_mpi() ? "MPI has not joined them" : "this quarkloom was built without MPI"),
      fmt::format("{}. If each task is to work alone on files of its own, unset {} in it",
                  has_mpi() ? "use the mpirun of the MPI that quarkloom was built with, or give "
                              "srun --mpi=pmix or --mpi=pmi2"
                            : "build it with MPI, or start one task",
                  fmt::join(variables_set(), " "))});
}
}  // namespace quarkloom::comm
