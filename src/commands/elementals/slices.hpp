// commands/elementals/slices.hpp: takes one time slice from eigenvectors to elementals on disk.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "files/atomic_file.hpp"
#include "formats/eigenvector_file.hpp"
#include "kernels/elementals/elementals.hpp"
#include "physics/operator.hpp"

namespace quarkloom::commands {
struct ElementalTask {
  formats::EigenvectorFile input;
  std::size_t vectors;  // the first of the input's
  kernels::StandingWaves mesons;
  std::optional<kernels::StandingWaves> baryons;

  /// The mesons, then the baryons.
  [[nodiscard]] std::vector<physics::Elemental> datasets() const;

  [[nodiscard]] kernels::ElementalSizes sizes() const;

  /// About what ElementalSlices takes.
  [[nodiscard]] double bytes(int threads) const;
};

class ElementalSlices {
 public:
  /// On the CPU if `gpu` is null.
  ElementalSlices(ElementalTask const& task, int threads, kernels::Vendor* gpu);

  /// Stores the slice in each of the task's datasets, which start at `offsets`, and returns its
  /// formats::slice_digest(). Throws InputError unless the vectors are orthonormal.
  std::string compute(int time, files::FileWriter const& output,
                      std::span<std::size_t const> offsets);

 private:
  void check_vectors(int time) const;
  void write_baryons(int time, files::FileWriter const& output,
                     std::span<std::size_t const> offsets) const;

  ElementalTask const& task_;
  int threads_;
  std::unique_ptr<kernels::LocalElementals> kernel_;
  std::vector<Complex> slice_, mesons_, baryons_;
};
}  // namespace quarkloom::commands
