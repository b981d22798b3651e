// formats/stores.hpp: what a format must provide, in the conventions of docs/files.md. Failures are
// InputErrors.
#pragma once
#include <fmt/format.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "files/complex_array.hpp"
#include "formats/format.hpp"
#include "physics/spin.hpp"

namespace quarkloom::formats {
/// One quark's perambulators on one configuration.
class PerambulatorStore {
 public:
  struct Description {
    int nt = 0;
    physics::Boundary boundary = physics::Boundary::antiperiodic;
    physics::GammaBasis basis = physics::GammaBasis::degrand_rossi;
    std::vector<int> source_times;  // sorted
    std::string eigenvectors_id;    // empty if it is not recorded
    std::string place;              // where a missing source time should be
    /// What to look at first if tau(t0, t0) lacks that symmetry.
    std::string hermiticity_advice = "check the order of the axes and the gamma basis";
  };

  virtual ~PerambulatorStore() = default;
  [[nodiscard]] virtual Description describe() const = 0;

  /// [row, sink spin, source spin, sink vector, source vector], with the sink time t0 + row.
  [[nodiscard]] virtual std::unique_ptr<files::ComplexArray> open(int t0) const = 0;
};

/// One noise with its solutions. Its arrays must not outlive it.
class NoiseStore {
 public:
  struct Description {
    int nt = 0;
    physics::Boundary boundary = physics::Boundary::antiperiodic;
    physics::SpinMatrix to_dirac_pauli;  // real
    std::string basis;
    physics::Dilution dilution;
    std::string eigenvectors_id;  // empty if it is not recorded
  };

  virtual ~NoiseStore() = default;
  [[nodiscard]] virtual Description describe() const = 0;

  /// [t, spin, vector].
  [[nodiscard]] virtual std::unique_ptr<files::ComplexArray> open_noise() const = 0;

  /// [sink spin, spin projector, sink vector, vector projector], for a time projector and a sink
  /// time. Null if there is none.
  [[nodiscard]] virtual std::unique_ptr<files::ComplexArray> open_solution(int projector,
                                                                           int time) const = 0;
  [[nodiscard]] virtual bool has_projector(int projector) const = 0;

  /// Where a solution is, or would be.
  [[nodiscard]] virtual std::string place_of(int projector, int time) const = 0;
};

[[nodiscard]] std::unique_ptr<NoiseStore> open_own_noise(NoisePaths const& paths);

/// Elementals of one configuration.
class ElementalStore {
 public:
  using Contents = std::map<std::string, std::vector<physics::Momentum>>;

  virtual ~ElementalStore() = default;

  /// The momenta of each elemental of a rank, by name.
  [[nodiscard]] virtual Contents contents(int rank) const = 0;

  /// [t, i, j] or [t, i, j, k]. Null if there is no such elemental.
  [[nodiscard]] virtual std::unique_ptr<files::ComplexArray> open(
      physics::Elemental const& elemental) const = 0;

  /// Where the elemental is, or would be.
  [[nodiscard]] virtual std::string place_of(physics::Elemental const& elemental) const = 0;

  /// Empty if it is not recorded.
  [[nodiscard]] virtual std::string eigenvectors_id() const { return {}; }

  /// See physics::DeclaredDerivatives.
  [[nodiscard]] virtual bool declares_derivatives() const { return false; }

  /// The sites along x, y and z, if they are recorded.
  [[nodiscard]] virtual std::optional<std::array<int, 3>> lattice() const { return {}; }
};

/// For a Format: makes a store from the arguments of `open`.
template <class Store>
std::unique_ptr<PerambulatorStore> open_store(PerambulatorPaths const& quark) {
  return std::make_unique<Store>(quark);
}
template <class Store>
std::unique_ptr<ElementalStore> open_store(std::filesystem::path const& path, Layout const& layout,
                                           std::string const& origin) {
  return std::make_unique<Store>(path, layout, origin);
}

/// For a quark with a file for each source time, fills in all that the deck and the names say.
[[nodiscard]] PerambulatorStore::Description describe_files(PerambulatorPaths const& quark, int nt);

/// For `inspect`: one line of a description.
std::string field(std::string_view name, auto const& value) {
  return fmt::format("  {:<15} {}\n", name, value);
}

/// For `inspect`: "double precision", and a warning if rows lack storage.
[[nodiscard]] std::string describe_storage(files::ComplexArray const& array);

/// Other programs project with exp(+ipx), and we with exp(-ipx).
[[nodiscard]] inline physics::Momentum reversed(physics::Momentum p) {
  return {-p[0], -p[1], -p[2]};
}
}  // namespace quarkloom::formats
