// inputs/input_array.hpp: the hash of one row of an input, whether a run or a later check reads it.
//
// A hash covers the values in use, in the file's precision, and all that the file says of their
// meaning: the gamma basis, the lattice, the boundary and a propagator's source.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "files/complex_array.hpp"
#include "inputs/propagators.hpp"

namespace quarkloom::inputs {
class NoiseFile;
class PerambulatorFile;

[[nodiscard]] std::uint64_t seed_of(physics::GammaBasis basis, int nt, physics::Boundary boundary);
[[nodiscard]] std::uint64_t seed_of(PerambulatorFile const& file);

/// Of what ComplexArray::read_raw() stored in `values`.
[[nodiscard]] std::uint64_t hash_row(files::ComplexArray const& array,
                                     std::span<Complex const> values, std::uint64_t seed = 0);

/// One array, opened apart from a run. All failures are InputErrors.
class InputArray {
 public:
  InputArray(QuarkNeeds const& quark, int source_time);
  InputArray(std::filesystem::path const& path, std::string const& origin,
             formats::Layout const& layout, physics::Elemental const& elemental);
  InputArray(std::filesystem::path const& path, std::string const& origin,
             std::string const& inserted_line);
  /// A noise, or with a time projector its solutions by their sink time.
  InputArray(formats::NoisePaths const& paths, std::optional<int> projector);
  /// The last of these. An inserted line needs its quark before it.
  explicit InputArray(std::vector<PropagatorNeeds> const& propagators);

  /// Reads a row with the first `vectors`, or all. Nothing if the array has too few of either.
  [[nodiscard]] std::optional<std::uint64_t> hash(int row, std::optional<int> vectors) const;

  /// For sampled fingerprints: a perambulator's or an elemental's values, the former's gamma basis,
  /// and a propagator.
  [[nodiscard]] files::ComplexArray const& values() const { return *values_; }
  [[nodiscard]] std::string const& basis() const { return basis_; }
  [[nodiscard]] Propagators const& propagator() const { return *propagator_; }

 private:
  std::shared_ptr<files::ComplexArray const> values_;
  std::shared_ptr<Propagators const> propagator_;
  std::shared_ptr<NoiseFile const> noise_;
  std::optional<int> projector_;
  std::string basis_;
  std::map<int, int> rows_;  // of an inserted line, which is recorded by the current's time slice
  std::size_t spin_axes_ = 0;
  std::uint64_t seed_ = 0;
};
}  // namespace quarkloom::inputs
