#include "commands/elementals/elementals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ostream>
#include <set>

#include "comm/together.hpp"
#include "commands/elementals/links.hpp"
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

void check_output(ElementalOptions const& options) {
  Problems problems;
  results::check_target(options.output, results::FileKind::elementals, options.overwrite,
                        options.output.string(), problems);
  problems.throw_if_any();
}

/// The ranks write into one file, so they cannot be given different work.
void require_same_task(ElementalOptions const& options, ElementalTask const& task, comm::Job& job) {
  MessageWriter message;
  message << options.eigenvectors.string() << options.output.string() << options.gauge.string()
          << task.input.shape << task.vectors << task.stout.steps << task.stout.rho;
  for (auto const& [rank, name, momentum] : task.datasets) message << rank << name << momentum;
  if (std::ranges::count(job.gather(message.text()), message.text()) == job.size()) return;
  throw InputError(
      Problem{options.output.string(),
              "the ranks of this job differ in their files, vectors, momenta or smearing",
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
std::vector<SliceReport> compute_slices(ElementalOptions const& options, ElementalTask const& task,
                                        int threads, kernels::Vendor* gpu, std::string const& draft,
                                        comm::Job& job) {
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
  std::vector<SliceReport> reports;
  for (int first = 0; first < nt; first += job.size()) {
    int const time = first + job.rank();
    int const count = std::min(job.size(), nt - first);
    MessageWriter own;
    comm::together(job, [&] {
      if (time >= nt) return;
      auto const [digest, checksums, residual] = slices->compute(time, *output, offsets);
      own << digest << checksums << residual;
    });
    auto const all = job.gather(own.text());
    for (auto const& text : std::span(all).first(count)) {
      MessageReader report(text);
      reports.push_back(
          {report.next<std::string>(), report.next<formats::Checksums>(), report.next<double>()});
    }
    if (progress) progress->advance("time slices", count);
  }
  comm::together(job, [&] { output->finish(); });
  return reports;
}

/// Throws InputError if the eigenvectors fail a checksum that spans the time slices.
formats::ElementalOrigin origin_of(ElementalTask const& task,
                                   std::vector<SliceReport> const& reports) {
  std::vector<std::string> digests;
  std::vector<formats::Checksums> checksums;
  for (auto const& report : reports) {
    digests.push_back(report.digest);
    checksums.push_back(report.checksums);
  }
  if (task.input.verify) task.input.verify(checksums);
  return {formats::eigenvectors_id(task.input.shape, digests), task.input.shape.lattice,
          task.links ? std::optional(task.stout) : std::nullopt};
}

void summarise(ElementalOptions const& options, ElementalTask const& task, Seconds taken,
               double residual, kernels::Vendor const* gpu) {
  auto const& shape = task.input.shape;
  std::array<std::set<physics::Momentum>, 2> momenta;
  std::array<std::set<std::string>, 2> names;
  for (auto const& [rank, name, momentum] : task.datasets) {
    momenta.at(rank - 2).insert(momentum);
    names.at(rank - 2).insert(name);
  }
  *options.out << fmt::format(
      "Wrote {} in {:.1f} s{}: {} vectors on {} x {}; momenta: {} of mesons, {} of baryons.\n",
      options.output.string(), taken.count(), gpu != nullptr ? " on " + gpu->name() : "",
      task.vectors, fmt::join(shape.lattice, " x "), shape.nt, momenta[0].size(),
      momenta[1].size());
  if (task.links) {
    *options.out << fmt::format(
        "Names: {} of mesons, {} of baryons. The largest residual of an eigenvector is {:.1e}.\n",
        names[0].size(), names[1].size(), residual);
    if (!task.links->verify && !task.links->plaquette)
      *options.out << "The gauge file has no checksum.\n";
  }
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
  comm::together(job, [&] {
    task = make_task(options);
    check_output(options);
  });
  require_same_task(options, *task, job);
  int const threads = options.threads.value_or(comm::share_of_cores(job));
  require_memory(*task, threads, job);
  if (task->links) check_links(*task->links, threads, job);
  auto* const gpu = choose_gpu(options, *task, job);

  std::optional<RemoveOnSignal> removal;
  std::optional<files::PendingFile> file;
  MessageWriter draft;
  comm::together(job, [&] {
    if (job.rank() != 0) return;
    file.emplace(options.output);
    if (options.handles_signals) removal.emplace(file->path());
    draft << fs::absolute(file->path()).string()
          << formats::draft_elementals(*file, task->datasets, task->input.shape.nt, task->vectors);
  });
  auto const reports =
      compute_slices(options, *task, threads, gpu, job.gather(draft.text()).front(), job);
  comm::together(job, [&] {
    if (job.rank() != 0) return;
    formats::stamp_elementals(*file, origin_of(*task, reports));
    check_output(options);
    file->publish(options.overwrite);
    if (options.out == nullptr) return;
    summarise(options, *task, std::chrono::steady_clock::now() - start,
              std::ranges::max(reports, {}, &SliceReport::residual).residual, gpu);
  });
}
}  // namespace quarkloom::commands
