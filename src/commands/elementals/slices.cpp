#include "commands/elementals/slices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/in_parallel.hpp"
#include "files/faults.hpp"
#include "kernels/elementals/baryons.hpp"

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

physics::Elemental overlaps() { return {2, std::string(physics::local_elemental)}; }

std::vector<physics::Elemental> mesons_of(ElementalTask const& task) {
  std::vector mesons{overlaps()};
  std::ranges::copy_if(task.datasets, std::back_inserter(mesons),
                       [](auto const& elemental) { return elemental.rank == 2; });
  return mesons;
}
}  // namespace

ElementalSlices::ElementalSlices(ElementalTask const& task, int threads, kernels::Vendor* gpu)
    : task_(task),
      threads_(threads),
      kernels_(gpu != nullptr ? kernels::make_gpu_elementals(*gpu, task.sizes())
                              : kernels::make_host_elementals(task.sizes(), threads)),
      mesons_(mesons_of(task), task.input.shape.lattice, task.vectors, gpu == nullptr),
      slice_(task.input.shape.slice_size()) {}

/// The meson at rest holds the overlaps. They expose a file whose first two axes are swapped.
void ElementalSlices::check_vectors(std::span<Complex const> at_rest, int time) const {
  std::size_t const n = task_.vectors;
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

double ElementalSlices::load_links(formats::GaugeFile const& file, int time) {
  gauge::GaugeField field(file.lattice, 1);
  file.read(time, field.links);
  kernels_->load(gauge::smeared(std::move(field), task_.stout, threads_).links);
  auto const residuals = kernels::laplacian_residuals(*kernels_);
  auto const worst = std::ranges::max_element(residuals);
  if (!(*worst > task_.max_residual)) return *worst;
  // Vectors that are faulty by themselves have a more telling message.
  kernels::Mesons alone(std::vector{overlaps()}, file.lattice, task_.vectors, true);
  alone.compute(*kernels_);
  check_vectors(alone[overlaps()], time);
  auto const [steps, rho] = task_.stout;
  throw InputError(Problem{
      task_.input.place,
      fmt::format(
          "vector {} of time slice {} has the residual {:.1e} on the links of {} with {}, "
          "and the limit is {:g}",
          worst - residuals.begin(), time, *worst, file.path.string(),
          steps == 0 ? "no smearing" : fmt::format("{} stout steps of rho = {}", steps, rho),
          task_.max_residual),
      "give the configuration, --stout-steps and --stout-rho that the eigenvectors were made with; "
      "if they were only solved roughly, raise --max-residual"});
}

void ElementalSlices::write_baryons(std::span<physics::Elemental const> datasets, int time,
                                    files::FileWriter const& output,
                                    std::span<std::size_t const> offsets) {
  std::size_t const n = task_.vectors;
  auto const layout = kernels::layout_of(datasets.front().name, n);
  std::vector<physics::Momentum> momenta(datasets.size());
  std::ranges::transform(datasets, momenta.begin(), &physics::Elemental::momentum);
  baryons_.resize(std::max(baryons_.size(), momenta.size() * layout.size()));
  kernels::compute_baryons(*kernels_, datasets.front().name, n, momenta, baryons_);

  std::size_t const step = std::max<std::size_t>(1, entries_per_write / (n * n));
  std::size_t const pieces = (n + step - 1) / step;
  in_parallel(threads_, momenta.size() * pieces, [&](std::size_t task) {
    std::size_t const p = task / pieces;
    std::size_t const first = task % pieces * step;
    std::size_t const count = std::min(step, n - first);
    std::vector<Complex> values(count * n * n);
    for (std::size_t k = 0; k < count; ++k)
      layout.unpack(std::span(baryons_).subspan(p * layout.size()), first + k, &values[k * n * n]);
    output.write(offsets[p] + (time * n + first) * n * n * sizeof(Complex),
                 std::as_bytes(std::span(values)));
  });
}

SliceReport ElementalSlices::compute(int time, files::FileWriter const& output,
                                     std::span<std::size_t const> offsets) {
  SliceReport report{.checksums = task_.input.read(time, slice_, threads_)};
  task_.input.check_written(time, slice_, task_.vectors);
  kernels_->load(slice_);
  if (task_.links) report.residual = load_links(*task_.links, time);
  mesons_.compute(*kernels_);
  check_vectors(mesons_[overlaps()], time);
  for (std::span rest(task_.datasets); !rest.empty();) {
    std::size_t count = 1;
    if (rest.front().rank == 2) {
      auto const matrix = mesons_[rest.front()];
      output.write(offsets.front() + time * matrix.size_bytes(), std::as_bytes(matrix));
    } else {
      count = std::ranges::count(rest, rest.front().name, &physics::Elemental::name);
      write_baryons(rest.first(count), time, output, offsets);
    }
    rest = rest.subspan(count);
    offsets = offsets.subspan(count);
  }
  report.digest = formats::slice_digest(task_.input.shape, slice_, threads_);
  return report;
}
}  // namespace quarkloom::commands
