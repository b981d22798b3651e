#include "commands/elementals/slices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/in_parallel.hpp"
#include "files/faults.hpp"

namespace quarkloom::commands {
namespace {
// Well above single precision, and below the overlap of unrelated vectors on any lattice in use.
constexpr double overlap_tolerance = 1e-4;

constexpr std::size_t entries_per_write = 32768;

void check_overlap(Complex overlap, std::size_t i, std::size_t j, int time,
                   std::string const& place) {
  if (!std::isfinite(std::abs(overlap))) {
    throw InputError(files::not_finite(place, "time slice", time));
  }
  if (i == j && overlap == 0.0) {
    throw InputError(Problem{
        place, fmt::format("vector {} of time slice {} is all zeros, as if never written", i, time),
        files::unfinished_remedy});
  }
  if (std::abs(overlap - (i == j ? 1.0 : 0.0)) <= overlap_tolerance) return;
  throw InputError(Problem{
      place,
      fmt::format("the vectors of time slice {} are not orthonormal to {:.0e}: |V{}^dagger V{}| is "
                  "{:.6g}",
                  time, overlap_tolerance, i, j, std::abs(overlap)),
      "store the axes as [t, vector, z, y, x, colour], with time first, and normalise each vector "
      "on its own time slice"});
}

std::size_t count_baryons(ElementalTask const& task) {
  return task.baryons ? task.baryons->momenta.size() : 0;
}
}  // namespace

std::vector<physics::Elemental> ElementalTask::datasets() const {
  std::string const name(physics::local_elemental);
  std::vector<physics::Elemental> all;
  for (auto const& p : mesons.momenta) all.push_back({2, name, p});
  if (baryons) {
    for (auto const& p : baryons->momenta) all.push_back({3, name, p});
  }
  return all;
}

kernels::ElementalSizes ElementalTask::sizes() const {
  return {input.shape.lattice, vectors, std::max(mesons.momenta.size(), count_baryons(*this)),
          baryons.has_value()};
}

double ElementalTask::bytes(int threads) const {
  auto const n = static_cast<double>(vectors);
  double const slices = (input.shape.vectors + n + 16) * input.shape.vector_size();
  double const results = n * n * (mesons.momenta.size() + n / 6 * count_baryons(*this));
  double const sums = 2 * kernels::most_strips_together * kernels::lanes *
                      (kernels::lanes * mesons.momenta.size() + n * count_baryons(*this));
  return sizeof(Complex) * (slices + results + threads * sums);
}

ElementalSlices::ElementalSlices(ElementalTask const& task, int threads, kernels::Vendor* gpu)
    : task_(task),
      threads_(threads),
      kernel_(gpu != nullptr ? kernels::make_gpu_elementals(*gpu, task.sizes())
                             : kernels::make_host_elementals(task.sizes(), threads)),
      slice_(task.input.shape.slice_size()),
      mesons_(task.mesons.momenta.size() * task.vectors * task.vectors),
      baryons_(count_baryons(task) * kernels::count_triples(task.vectors)) {}

/// The meson at rest holds the overlaps. They expose a file whose first two axes are swapped.
void ElementalSlices::check_vectors(int time) const {
  std::size_t const n = task_.vectors;
  auto const at_rest = std::span(mesons_).subspan(task_.mesons.momenta.size() / 2 * n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i; j < n; ++j) {
      check_overlap(at_rest[i * n + j], i, j, time, task_.input.place);
    }
  }
  // One vector alone would not.
  if (n == 1 && task_.input.shape.vectors > 1) {
    std::size_t const size = task_.input.shape.vector_size();
    Complex overlap = 0;
    for (std::size_t k = 0; k < size; ++k) overlap += std::conj(slice_[k]) * slice_[size + k];
    check_overlap(overlap, 0, 1, time, task_.input.place);
  }
}

void ElementalSlices::write_baryons(int time, files::FileWriter const& output,
                                    std::span<std::size_t const> offsets) const {
  std::size_t const n = task_.vectors;
  std::size_t const triples = kernels::count_triples(n);
  std::size_t const step = std::max<std::size_t>(1, entries_per_write / (n * n));
  std::size_t const pieces = (n + step - 1) / step;
  in_parallel(threads_, offsets.size() * pieces, [&](std::size_t task) {
    std::size_t const p = task / pieces;
    std::size_t const first = task % pieces * step;
    std::size_t const count = std::min(step, n - first);
    std::vector<Complex> values(count * n * n);
    for (std::size_t k = 0; k < count; ++k) {
      kernels::unpack_baryon(std::span(baryons_).subspan(p * triples, triples), n, first + k,
                             &values[k * n * n]);
    }
    output.write(offsets[p] + (time * n + first) * n * n * sizeof(Complex),
                 std::as_bytes(std::span(values)));
  });
}

std::string ElementalSlices::compute(int time, files::FileWriter const& output,
                                     std::span<std::size_t const> offsets) {
  task_.input.read(time, slice_);
  task_.input.check_written(time, slice_, task_.vectors);
  kernel_->load(slice_);
  kernel_->mesons(task_.mesons, mesons_);
  check_vectors(time);
  std::size_t const size = task_.vectors * task_.vectors;
  for (std::size_t p = 0; p < task_.mesons.momenta.size(); ++p) {
    output.write(offsets[p] + time * size * sizeof(Complex),
                 std::as_bytes(std::span(mesons_).subspan(p * size, size)));
  }
  if (task_.baryons) {
    kernel_->baryons(*task_.baryons, baryons_);
    write_baryons(time, output, offsets.last(count_baryons(task_)));
  }
  return formats::slice_digest(task_.input.shape, slice_, threads_);
}
}  // namespace quarkloom::commands
