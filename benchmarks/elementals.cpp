// Baryon elementals, as a kernel and as the whole command, beside the ZGEMM rate.
#include "commands/elementals/elementals.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numbers>

#include "campaign/report.hpp"
#include "core/machine.hpp"
#include "formats/eigenvector_data.hpp"
#include "kernel_tables.hpp"
#include "kernels/contraction/gpu/vendor.hpp"
#include "kernels/elementals/elementals.hpp"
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

double kernel_seconds(formats::EigenvectorShape shape, kernels::StandingWaves const& waves,
                      int repeats, kernels::Vendor* gpu) {
  shape.nt = 1;
  auto const slice = make_vectors(shape).values;
  kernels::ElementalSizes const sizes{shape.lattice, std::size_t(shape.vectors),
                                      waves.momenta.size(), true};
  auto const kernel = gpu != nullptr ? make_gpu_elementals(*gpu, sizes)
                                     : make_host_elementals(sizes, available_cores());
  std::vector<Complex> triples(waves.momenta.size() * kernels::count_triples(shape.vectors));
  return fastest(repeats, [&] {
    kernel->load(slice);
    kernel->baryons(waves, triples);
  });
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
  constexpr int extent = 24;
  int const vectors = static_cast<int>(96 * effort.scale);
  auto const gpu = kernels::find_gpu(0);
  double const zgemm = zgemm_rate(effort.repeats);
  std::vector<Row> rows{{"lattice", "vectors", "momenta", "ZGEMM GF/s", "kernel s per slice",
                         "of ZGEMM rate", "command s", "of ZGEMM rate", "peak MiB"}};
  for (auto const& [nt, max_p2] : {std::pair{2, 0}, {8, 0}, {2, 1}, {2, 4}}) {
    formats::EigenvectorShape const shape{nt, vectors, {extent, extent, extent}};
    kernels::StandingWaves const waves(shape.lattice, max_p2);
    double const flops = campaign::flops_per_multiply_add * kernels::count_triples(vectors) *
                         shape.vector_size() * waves.momenta.size();
    double const kernel = kernel_seconds(shape, waves, effort.repeats, gpu.get());

    ScratchFolder const folder;
    commands::ElementalOptions const options{.eigenvectors = folder.path() / "eigenvectors.h5",
                                             .output = folder.path() / "elementals.h5",
                                             .max_p2 = max_p2,
                                             .baryons = true,
                                             .overwrite = true,
                                             .gpu = gpu.get()};
    formats::write_eigenvectors(options.eigenvectors, make_vectors(shape));
    double command = 0;
    std::size_t const peak = peak_mebibytes([&] {
      command = fastest(effort.repeats,
                        [&] { commands::make_elementals(options, *comm::make_single_job()); });
    });
    rows.push_back({fmt::format("{}^3 x {}", extent, nt), std::to_string(vectors),
                    std::to_string(waves.momenta.size()), fmt::format("{:.0f}", zgemm / 1e9),
                    fmt::format("{:.2f}", kernel), fmt::format("{:.2f}", flops / kernel / zgemm),
                    fmt::format("{:.2f}", command),
                    fmt::format("{:.2f}", nt * flops / command / zgemm), std::to_string(peak)});
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
