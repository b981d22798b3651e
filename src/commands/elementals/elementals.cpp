#include "commands/elementals/elementals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ostream>

#include "comm/together.hpp"
#include "commands/elementals/slices.hpp"
#include "core/bytes.hpp"
#include "core/duration.hpp"
#include "core/machine.hpp"
#include "core/message.hpp"
#include "core/progress.hpp"
#include "core/signals.hpp"
#include "formats/elemental_draft.hpp"
#include "kernels/contraction/gpu/vendor.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

void check_p2(int p2, char const* option) {
  if (p2 >= 0 && p2 <= largest_p2) return;
  throw InputError(Problem{option, fmt::format("the largest p^2 is {}", p2),
                           fmt::format("give an integer from 0 to {}", largest_p2)});
}

void check_output(ElementalOptions const& options) {
  Problems problems;
  results::check_target(options.output, results::FileKind::elementals, options.overwrite,
                        options.output.string(), problems);
  problems.throw_if_any();
}

ElementalTask make_task(ElementalOptions const& options) {
  int const baryon_p2 = options.baryon_max_p2.value_or(options.max_p2);
  check_p2(options.max_p2, "--max-p2");
  check_p2(baryon_p2, "--baryon-max-p2");
  auto const input = options.format->open_eigenvectors(options.eigenvectors);
  check_output(options);
  int const vectors = options.vectors.value_or(input.shape.vectors);
  if (vectors < 1 || vectors > input.shape.vectors) {
    throw InputError(Problem{"--vectors",
                             fmt::format("{} vectors are asked for, and {} has {}", vectors,
                                         input.place, input.shape.vectors),
                             fmt::format("give a number from 1 to {}", input.shape.vectors)});
  }
  ElementalTask task{
      input, static_cast<std::size_t>(vectors), {input.shape.lattice, options.max_p2}, {}};
  if (options.baryons || options.baryon_max_p2) {
    if (vectors < 3) {
      throw InputError(Problem{"--baryons", fmt::format("a baryon of {} vectors vanishes", vectors),
                               "use at least 3 vectors"});
    }
    task.baryons.emplace(input.shape.lattice, baryon_p2);
  }
  return task;
}

/// The ranks write into one file, so they cannot be given different work.
void require_same_task(ElementalOptions const& options, ElementalTask const& task, comm::Job& job) {
  MessageWriter message;
  message << options.eigenvectors.string() << options.output.string() << task.input.shape
          << task.vectors << task.mesons.momenta << task.datasets().size();
  if (std::ranges::count(job.gather(message.text()), message.text()) == job.size()) return;
  throw InputError(Problem{options.output.string(),
                           "the ranks of this job differ in their files, vectors or momenta",
                           "give all the same; they share out the time slices by themselves"});
}

void require_memory(ElementalTask const& task, int threads, comm::Job& job) {
  bool const works = job.rank() < task.input.shape.nt;
  int const on_node = comm::neighbours(job, works ? "works" : "idles").count;
  comm::together(job, [&] {
    std::size_t const free = std::min(available_memory() / on_node, available_address_space());
    double const needed = task.bytes(threads);
    if (!works || needed <= free) return;
    throw InputError(
        Problem{task.input.place,
                fmt::format("one time slice needs {:.3g} GiB of memory, but a rank has {}",
                            std::ldexp(needed, -30), format_bytes(free)),
                "use fewer ranks on a node and more threads in each, or fewer vectors or momenta"});
  });
}

/// All ranks use their GPUs or none does, so that the slices of a file are rounded alike.
kernels::Vendor* choose_gpu(ElementalOptions const& options, ElementalTask const& task,
                            comm::Job& job) {
  auto* const gpu = options.gpu;
  int const sharing = comm::neighbours(job, gpu != nullptr ? gpu->address() : "").count;
  std::size_t const needed = kernels::bytes_on_gpu(task.sizes());
  std::size_t free = 0;
  comm::together(job, [&] { free = gpu != nullptr ? gpu->free_bytes() / sharing : 0; });
  if (std::ranges::count(job.gather(needed <= free ? "room" : ""), "room") == job.size())
    return gpu;
  if (gpu != nullptr && job.rank() == 0 && options.progress != nullptr) {
    *options.progress << fmt::format(
        "note: not every rank has a GPU with {} free, so the CPUs do the work\n",
        format_bytes(needed));
  }
  return nullptr;
}

/// Rank r takes the slices r, r + ranks, ... All meet after each, so that a failure ends them soon.
/// Returns the identity of the eigenvectors.
std::string compute_slices(ElementalOptions const& options, ElementalTask const& task, int threads,
                           kernels::Vendor* gpu, std::string const& draft, comm::Job& job) {
  MessageReader message(draft);
  auto const path = message.next<std::string>();
  auto const offsets = message.next<std::vector<std::size_t>>();
  int const nt = task.input.shape.nt;
  std::optional<files::FileWriter> output;
  std::optional<ElementalSlices> slices;
  comm::together(job, [&] {
    output.emplace(path, options.output);
    if (job.rank() < nt) slices.emplace(task, threads, gpu);
  });
  std::optional<Progress> progress;
  if (options.progress != nullptr && job.rank() == 0) {
    progress.emplace(*options.progress, options.progress_is_terminal, nt);
  }
  std::vector<std::string> digests;
  for (int first = 0; first < nt; first += job.size()) {
    int const time = first + job.rank();
    int const count = std::min(job.size(), nt - first);
    std::string digest;
    comm::together(job, [&] {
      if (time < nt) digest = slices->compute(time, *output, offsets);
    });
    std::copy_n(job.gather(digest).begin(), count, std::back_inserter(digests));
    if (progress) progress->advance("time slices", count);
  }
  comm::together(job, [&] { output->finish(); });
  return formats::eigenvectors_id(task.input.shape, digests);
}

void summarise(ElementalOptions const& options, ElementalTask const& task, Seconds taken,
               kernels::Vendor const* gpu) {
  auto const& shape = task.input.shape;
  *options.out << fmt::format(
      "Wrote {} in {:.1f} s{}: {} vectors on {} x {}; momenta: {} of mesons, {} of baryons.\n",
      options.output.string(), taken.count(), gpu != nullptr ? " on " + gpu->name() : "",
      task.vectors, fmt::join(shape.lattice, " x "), shape.nt, task.mesons.momenta.size(),
      task.baryons ? task.baryons->momenta.size() : 0);
  int const beyond = std::ranges::min(shape.lattice) / 2 + 1;
  if (beyond * beyond <= std::max(options.max_p2, options.baryon_max_p2.value_or(0))) {
    *options.out << "Momenta with a component beyond half the lattice's extent repeat smaller "
                    "ones, and were left out.\n";
  }
}
}  // namespace

void make_elementals(ElementalOptions const& options, comm::Job& job) {
  auto const start = std::chrono::steady_clock::now();
  std::optional<ElementalTask> task;
  comm::together(job, [&] { task = make_task(options); });
  require_same_task(options, *task, job);
  int const threads = options.threads.value_or(comm::share_of_cores(job));
  require_memory(*task, threads, job);
  auto* const gpu = choose_gpu(options, *task, job);

  std::optional<RemoveOnSignal> removal;
  std::optional<files::PendingFile> file;
  MessageWriter draft;
  comm::together(job, [&] {
    if (job.rank() != 0) return;
    file.emplace(options.output);
    if (options.handles_signals) removal.emplace(file->path());
    draft << fs::absolute(file->path()).string()
          << formats::draft_elementals(*file, task->datasets(), task->input.shape.nt,
                                       task->vectors);
  });
  auto const id =
      compute_slices(options, *task, threads, gpu, job.gather(draft.text()).front(), job);
  comm::together(job, [&] {
    if (job.rank() != 0) return;
    formats::stamp_elementals(*file, id);
    check_output(options);
    file->publish(options.overwrite);
    if (options.out != nullptr)
      summarise(options, *task, std::chrono::steady_clock::now() - start, gpu);
  });
}
}  // namespace quarkloom::commands
