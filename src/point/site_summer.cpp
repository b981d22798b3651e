#include "point/site_summer.hpp"

#include <algorithm>

#include "core/in_parallel.hpp"

namespace quarkloom::point {
namespace {
using kernels::site_lanes;

constexpr std::size_t site_bytes = kernels::site_components * sizeof(Complex);

// A CPU's chunk stays in its cache if it can. A GPU needs a thread for each of many sites, which
// the slabs of all workers together give it.
constexpr std::size_t least_slab_on_host = 1024;
constexpr std::size_t least_slab_on_gpu = 16384;
constexpr std::size_t chunk_bytes_on_host = std::size_t{512} << 10U;
constexpr std::size_t least_chunk_on_host = 64;

std::size_t plane_of(Triple box) { return std::size_t{1} * box[0] * box[1]; }
std::size_t whole_lanes(std::size_t sites) {
  return (sites + site_lanes - 1) / site_lanes * site_lanes;
}
std::size_t sums_bytes(std::size_t columns, std::size_t rows) {
  return 2 * columns * rows * sizeof(double);
}

void count_bytes(Slicing& slicing, SiteProgram const& program, std::size_t rows, bool on_host) {
  std::size_t const plane = plane_of(slicing.box);
  std::size_t const table = rows * plane * slicing.box[2] * sizeof(double);
  std::size_t const code = std::span(program.values).size_bytes() +
                           std::span(program.groups).size_bytes() +
                           std::span(program.terms).size_bytes();
  std::size_t const slab = program.quarks * slicing.planes * plane * site_bytes;
  std::size_t const sums = sums_bytes(program.columns, rows);
  std::size_t const scratch =
      kernels::scratch_doubles(program.code(), slicing.chunk, on_host) * sizeof(double);
  std::size_t const workers = std::size_t{1} * slicing.lanes * slicing.workers;
  slicing.device_bytes = table + code + workers * (slab + scratch + sums);
  slicing.host_bytes =
      table + (2 + 3 * slicing.lanes) * sums + workers * (sums + (on_host ? 0 : slab));
}
}  // namespace

Slicing slice(Reduction const& reduction, Triple box, kernels::BatchLimits batch_limits,
              bool on_host, std::size_t device_bytes, std::size_t host_bytes) {
  auto const& program = reduction.program;
  if (program.columns == 0) return {box};
  std::size_t const rows = Phases(reduction.momenta).rows();
  std::size_t const plane = plane_of(box);
  Slicing slicing{box};
  slicing.multiply_adds = (program.multiply_adds() + 0.5 * program.columns * rows) * plane * box[2];
  slicing.slice_bytes = program.quarks * site_bytes * plane * box[2];
  slicing.planes = static_cast<int>(std::min<std::size_t>(
      box[2], ((on_host ? least_slab_on_host : least_slab_on_gpu) + plane - 1) / plane));
  slicing.workers = std::min(batch_limits.workers, (box[2] + slicing.planes - 1) / slicing.planes);
  slicing.lanes = batch_limits.workers / slicing.workers;
  // An odd number of lanes keeps the columns out of each other's cache sets.
  std::size_t const cached = std::clamp<std::size_t>(
      chunk_bytes_on_host / (program.columns * sizeof(Complex)), least_chunk_on_host, 256);
  slicing.chunk = on_host ? (cached / site_lanes | 1U) * site_lanes : least_slab_on_gpu * 2;
  while (true) {
    slicing.chunk = std::min(slicing.chunk, whole_lanes(slicing.planes * plane));
    count_bytes(slicing, program, rows, on_host);
    if (slicing.device_bytes <= device_bytes &&
        slicing.host_bytes + (on_host ? slicing.device_bytes : 0) <= host_bytes) {
      return slicing;
    }
    if (slicing.lanes > 1) {
      --slicing.lanes;
    } else if (slicing.planes > 1) {
      slicing.planes /= 2;
    } else if (slicing.workers > 1) {
      --slicing.workers;
    } else if (slicing.chunk > site_lanes) {
      slicing.chunk = whole_lanes(slicing.chunk / 2);
    } else {
      return slicing;
    }
  }
}

void SiteSummer::upload(std::byte* to, std::span<std::byte const> bytes) {
  kernels::Queue& queue = *workers_.front().queue;
  kernels::Copy const copy{to, bytes.data(), bytes.size()};
  queue.enter();
  queue.copy({&copy, 1});
  queue.wait();
}

template <class T>
T const* SiteSummer::keep(std::vector<T> const& list) {
  auto const bytes = std::as_bytes(std::span(list));
  upload(lists_.emplace_back(device_->allocate(bytes.size())).get(), bytes);
  return reinterpret_cast<T const*>(lists_.back().get());
}

SiteSummer::SiteSummer(Reduction const& reduction, Slicing const& slicing, kernels::Device& device)
    : device_(&device),
      slicing_(slicing),
      phases_(reduction.momenta),
      workers_(std::size_t{1} * slicing.lanes * slicing.workers) {
  if (workers_.empty()) return;
  auto const& program = reduction.program;
  std::size_t const plane = plane_of(slicing.box);
  phase_table_ = device.allocate(phases_.rows() * plane * slicing.box[2] * sizeof(double));
  work_ = {.code = program.code(),
           .slab = {.pitch = slicing.planes * plane * site_bytes},
           .phases = reinterpret_cast<double const*>(phase_table_.get()),
           .phase_count = phases_.rows(),
           .phase_stride = plane * slicing.box[2],
           .chunk = slicing.chunk};
  for (auto& worker : workers_) {
    worker.slab = device.allocate_host(program.quarks * work_.slab.pitch);
    if (!device.is_host())
      worker.slab_on_device = device.allocate(program.quarks * work_.slab.pitch);
    worker.scratch = device.allocate(
        kernels::scratch_doubles(work_.code, slicing.chunk, device.is_host()) * sizeof(double));
    worker.sums = device.allocate(sums_bytes(program.columns, phases_.rows()));
    worker.sums_on_host = device.allocate_host(sums_bytes(program.columns, phases_.rows()));
    worker.queue = device.make_queue();
  }
  work_.code.values = keep(program.values);
  work_.code.groups = keep(program.groups);
  work_.code.terms = keep(program.terms);
}

void SiteSummer::prepare(Triple origin, std::uint64_t single_precision) {
  if (workers_.empty()) return;
  work_.slab.single_precision = single_precision;
  auto const table = phases_.table(slicing_.box, origin);
  upload(phase_table_.get(), std::as_bytes(std::span(table)));
}

// Each worker has fixed planes, so that a result does not depend on timing. It reads them itself,
// which leaves them in its own cache.
void SiteSummer::work(Worker const& worker, int index, PlaneReader const& read) {
  auto const& queue = worker.queue;
  queue->enter();
  std::size_t const plane = plane_of(slicing_.box);
  kernels::SiteSums work = work_;
  work.slab.data = worker.slab_on_device ? worker.slab_on_device.get() : worker.slab.get();
  work.scratch = reinterpret_cast<double*>(worker.scratch.get());
  work.sums = reinterpret_cast<double*>(worker.sums.get());
  std::vector<kernels::Copy> uploads(work.code.quarks);
  for (int z = index * slicing_.planes; z < slicing_.box[2];
       z += slicing_.workers * slicing_.planes) {
    int const planes = std::min(slicing_.planes, slicing_.box[2] - z);
    work.slab.sites = planes * plane;
    work.phases = work_.phases + z * plane;
    for (std::uint32_t quark = 0; quark < work.code.quarks; ++quark) {
      std::size_t const start = quark * work.slab.pitch;
      read(static_cast<int>(quark), z, planes, worker.slab.get() + start);
      bool const is_single = ((work.slab.single_precision >> quark) & 1U) != 0;
      if (!worker.slab_on_device) continue;
      uploads[quark] = {worker.slab_on_device.get() + start, worker.slab.get() + start,
                        work.slab.sites * site_bytes / (is_single ? 2 : 1)};
    }
    if (worker.slab_on_device) queue->copy(uploads);
    queue->run(work);
    queue->wait();
    work.accumulate = true;
  }
  kernels::Copy const download{worker.sums_on_host.get(), worker.sums.get(),
                               sums_bytes(work.code.columns, work.phase_count)};
  queue->copy({&download, 1});
  queue->wait();
}

std::vector<Complex> SiteSummer::sum(int lane, PlaneReader const& read) {
  auto const workers =
      std::span(workers_).subspan(std::size_t{1} * lane * slicing_.workers, slicing_.workers);
  in_parallel(slicing_.workers, workers.size(),
              [&](std::size_t index) { work(workers[index], int(index), read); });
  std::vector<Complex> total(work_.phase_count * work_.code.columns);
  for (auto const& worker : workers) {
    auto const* const own = reinterpret_cast<Complex const*>(worker.sums_on_host.get());
    for (std::size_t k = 0; k < total.size(); ++k) total[k] += own[k];
  }
  return phases_.combine(total);
}
}  // namespace quarkloom::point
