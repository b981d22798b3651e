// commands/elementals/slices.hpp: takes one time slice from eigenvectors to elementals on disk.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "commands/elementals/task.hpp"
#include "files/atomic_file.hpp"
#include "kernels/elementals/mesons.hpp"

namespace quarkloom::commands {
/// Of a time slice's eigenvectors.
struct SliceReport {
  std::string digest;  // see formats::slice_digest()
  formats::Checksums checksums;
  double residual = 0;  // the largest, if there are links
};

class ElementalSlices {
 public:
  /// On the CPU if `gpu` is null.
  ElementalSlices(ElementalTask const& task, int threads, kernels::Vendor* gpu);

  /// Stores the slice in each of the task's datasets, which start at `offsets`. Throws InputError
  /// unless the vectors are orthonormal, and belong to the links.
  SliceReport compute(int time, files::FileWriter const& output,
                      std::span<std::size_t const> offsets);

 private:
  void check_vectors(std::span<Complex const> at_rest, int time) const;

  /// Follows the vectors. Returns their largest residual.
  double load_links(formats::GaugeFile const& file, int time);

  /// The momenta of one name.
  void write_baryons(std::span<physics::Elemental const> datasets, int time,
                     files::FileWriter const& output, std::span<std::size_t const> offsets);

  ElementalTask const& task_;
  int threads_;
  std::unique_ptr<kernels::ElementalKernels> kernels_;
  kernels::Mesons mesons_;
  std::vector<Complex> slice_, baryons_;
};
}  // namespace quarkloom::commands
