// Elementals, as a kernel and as the whole command, beside the ZGEMM rate.
#include "commands/elementals/task.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <numbers>

#include "campaign/report.hpp"
#include "core/machine.hpp"
#include "formats/eigenvector_data.hpp"
#include "kernel_tables.hpp"
#include "kernels/contraction/gpu/vendor.hpp"
#include "kernels/elementals/baryons.hpp"
#include "kernels/elementals/mesons.hpp"
#include "scratch_folder.hpp"
#include "timing.hpp"

namespace quarkloom::benchmarks {
namespace {
/// Fourier modes over sites and colours together, which are orthonormal and have no zeros.
formats::EigenvectorData make_vectors(formats::EigenvectorShape const& shape) {
  std::size_t const size = shape.vector_size();
  std::vector<Complex> roots(size);
  for (std::size_t k = 0; k < size; ++k) {
    roots[k] = std::polar(1 / std::sqrt(size), 2 * std::numbers::pi * k / size);
  }
  formats::EigenvectorData data{shape, std::vector<Complex>(shape.nt * shape.slice_size())};
  for (std::size_t k = 0; k < data.values.size(); ++k) {
    data.values[k] = roots[(k / size * 101 + 1) * k % size];
  }
  return data;
}

/// The seconds and the operations of one time slice, for the elementals of one rank. The operations
/// are those of matrix products that give each distinct entry once.
std::pair<double, double> time_kernels(commands::ElementalTask const& task, int rank, int repeats,
                                       kernels::Vendor* gpu) {
  auto shape = task.input.shape;
  shape.nt = 1;
  std::size_t const n = task.vectors;
  std::vector<physics::Elemental> wanted;
  std::map<std::string, std::vector<physics::Momentum>> baryons;
  double entries = 0;
  for (auto const& elemental : task.datasets) {
    if (elemental.rank != rank) continue;
    entries += rank == 2 ? n * n / 2.0 : kernels::layout_of(elemental.name, n).size();
    if (rank == 2) wanted.push_back(elemental);
    if (rank == 3) baryons[elemental.name].push_back(elemental.momentum);
  }
  auto const slice = make_vectors(shape).values;
  gauge::GaugeField const field(shape.lattice, 1);
  auto const kernel = gpu != nullptr ? make_gpu_elementals(*gpu, task.sizes())
                                     : make_host_elementals(task.sizes(), available_cores());
  kernels::Mesons mesons(wanted, shape.lattice, n, gpu == nullptr);
  std::vector<Complex> values;
  double const seconds = fastest(repeats, [&] {
    kernel->load(slice);
    if (task.links) kernel->load(field.links);
    mesons.compute(*kernel);
    for (auto const& [name, momenta] : baryons) {
      values.resize(std::max(values.size(), momenta.size() * kernels::layout_of(name, n).size()));
      kernels::compute_baryons(*kernel, name, n, momenta, values);
    }
  });
  return {seconds, campaign::flops_per_multiply_add * entries * shape.vector_size()};
}

/// Of this process, while `action` runs.
std::size_t peak_mebibytes(auto const& action) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  action();
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  std::size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}
}  // namespace

std::vector<Row> measure_elementals(Effort const& effort) {
  struct Case {
    int rank, derivatives, extent, nt, vectors, max_p2;
  };
  auto const gpu = kernels::find_gpu(0);
  std::vector<Row> rows{{"kind", "derivatives", "lattice", "vectors", "p^2 up to", "ZGEMM GF/s",
                         "kernel s per slice", "of ZGEMM rate", "command s", "of ZGEMM rate",
                         "peak MiB"}};
  for (auto const& each :
       {Case{3, 0, 24, 2, 96, 0}, Case{3, 0, 24, 2, 96, 4}, Case{2, 1, 24, 2, 128, 0},
        Case{2, 2, 24, 2, 128, 0}, Case{2, 2, 24, 8, 128, 0}, Case{2, 3, 24, 2, 128, 0},
        Case{2, 2, 24, 2, 128, 1}, Case{2, 2, 24, 2, 128, 4}, Case{3, 2, 16, 2, 48, 0},
        Case{3, 2, 16, 2, 48, 1}}) {
    bool const is_baryon = each.rank == 3;
    formats::EigenvectorShape const shape{each.nt,
                                          static_cast<int>(each.vectors * effort.scale),
                                          {each.extent, each.extent, each.extent}};
    ScratchFolder const folder;
    commands::ElementalOptions options{.eigenvectors = folder.path() / "eigenvectors.h5",
                                       .output = folder.path() / "elementals.h5",
                                       .max_p2 = each.max_p2,
                                       .overwrite = true,
                                       .derivatives = is_baryon ? 0 : each.derivatives,
                                       .max_residual = 12,
                                       .gpu = gpu.get()};
    if (is_baryon) options.baryon_derivatives = each.derivatives;
    formats::write_eigenvectors(options.eigenvectors, make_vectors(shape));
    if (each.derivatives > 0) {
      options.gauge = folder.path() / "gauge.lime";
      options.stout = {10, 0.1};
      formats::write_gauge_file(options.gauge, {shape.lattice, shape.nt});
    }
    double const zgemm = zgemm_rate(effort.repeats);
    auto const [kernel, flops] =
        time_kernels(commands::make_task(options), each.rank, effort.repeats, gpu.get());
    double command = 0;
    std::size_t const peak = peak_mebibytes([&] {
      command = fastest(effort.repeats,
                        [&] { commands::make_elementals(options, *comm::make_single_job()); });
    });
    rows.push_back({is_baryon ? "baryons" : "mesons", std::to_string(each.derivatives),
                    fmt::format("{}^3 x {}", each.extent, each.nt), std::to_string(shape.vectors),
                    std::to_string(each.max_p2), fmt::format("{:.0f}", zgemm / 1e9),
                    fmt::format("{:.2f}", kernel), fmt::format("{:.2f}", flops / kernel / zgemm),
                    fmt::format("{:.2f}", command),
                    fmt::format("{:.2f}", each.nt * flops / command / zgemm),
                    std::to_string(peak)});
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
