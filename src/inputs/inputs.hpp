// inputs/inputs.hpp: one configuration's input files, checked against what a run needs of them.
#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/complex.hpp"
#include "core/error.hpp"
#include "core/numbered_path.hpp"
#include "formats/format.hpp"
#include "physics/boundary.hpp"
#include "physics/derivatives.hpp"
#include "physics/spin.hpp"
#include "physics/vouched.hpp"
#include "provenance/fingerprint.hpp"
#include "tensor/conversion.hpp"

namespace quarkloom::inputs {
/// A kind of quark line, tau(to, from).
struct LineEnds {
  physics::Side to, from;
};

/// Every `place` in this file is the line of the deck that a message should name.
struct QuarkNeeds {
  std::string name;
  std::filesystem::path path;  // empty if the deck's entry is faulty
  bool g5_hermitian = true;
  std::vector<LineEnds> lines;  // source <- sink appears only without g5-hermiticity
  std::string place;
  formats::Layout layout;
  std::optional<NumberedPath> per_source;  // then `path` is the file of the first source time
  std::vector<std::string> flavors;        // those in use, sorted
  physics::UsedSpins used_spins;
  physics::Vouched vouched;
};

[[nodiscard]] inline formats::PerambulatorPaths paths_of(QuarkNeeds const& quark) {
  return {quark.path, quark.place, quark.layout, quark.per_source};
}

struct ElementalNeeds {
  physics::Elemental elemental;
  std::string place;  // of the first operator that uses it
  physics::Vouched vouched;
};

struct InsertedNeeds {
  std::filesystem::path path;
  std::string place;
  std::vector<std::string> flavors;  // as in a provenance::ArrayName
  /// The current's time slices in each dataset, for a lattice of this nt.
  std::function<std::map<std::string, std::set<int>>(int)> rows;
  physics::UsedSpins used_spins;
  physics::Vouched vouched;
};

struct PoolNeeds {
  std::string quark;
  std::vector<formats::NoisePaths> noises;
  std::vector<std::pair<LineEnds, std::set<int>>> lines;  // as they are stored, with their kinds
  std::vector<std::string> flavors;                       // as in a provenance::ArrayName
  physics::Vouched vouched;
};

struct Needs {
  std::vector<QuarkNeeds> quarks;         // the file of a quark without lines is not opened
  std::filesystem::path elementals_path;  // empty if the deck's entry is faulty
  std::string elementals_place;
  std::vector<ElementalNeeds> elementals;
  std::optional<int> vectors;
  std::string vectors_place;
  std::vector<int> sources, separations;
  std::string sources_place, separations_place;
  formats::Layout elementals_layout;
  std::optional<std::filesystem::path> baryons_path;  // in our format, if not with the mesons
  std::string baryons_place;
  std::vector<int> backward;  // source times whose separations count downward
  std::string backward_place;
  physics::DeclaredDerivatives derivatives;  // whose symmetries the plan relies on
  std::vector<InsertedNeeds> inserted;
  std::map<int, PoolNeeds> pools;
};

/// The 16 spin blocks, [sink vector, source vector] each, of g5 tau(to, from) in the Dirac-Pauli
/// basis. Block 4 a + b has sink spin a and source spin b. The factor g5 turns g5-hermiticity into
/// plain hermiticity, which is checked and then made exact where the quark has it and to == from.
struct LineRequest {
  int quark = 0;              // index into Needs::quarks
  int to = 0, from = 0;       // times in 0 ... nt - 1
  bool is_reflected = false;  // for a backward source; see SpinRotation
};

/// One block, [i, j] or [i, j, k]. A baryon's antisymmetry is checked and made exact. A meson is
/// checked against its physics::adjoint_of(), and averaged with it, if that is among the needs too.
struct ElementalRequest {
  int elemental = 0;  // index into Needs::elementals
  int time = 0;
};

/// As a LineRequest, for g5 I with the current on this time slice.
struct InsertedRequest {
  int file = 0;  // index into Needs::inserted
  std::string dataset;
  int time = 0;
  bool is_reflected = false;
  bool is_turned = false;  // then I is g5 (the stored line)^dagger g5
};

/// A stochastic line is the sum over d of solution[a](i, d) noise[b](j, d), with the g5 and in the
/// basis of a LineRequest. Each has 4 blocks. The unit matrix of d has one.
enum class DilutedPart : std::uint8_t { solution, noise, unit };

struct DilutedRequest {
  DilutedPart part{};
  int pool = 0, noise = 0;  // the latter by its position in the pool
  int to = 0, from = 0;
  bool is_reflected = false;
  /// The line is then the sum over the vector projector l of solution[a][b](i, l) noise[b](j, l),
  /// in the basis of the solutions' shape.
  bool by_spin = false;

  /// With room for one block on its way to a device.
  [[nodiscard]] std::size_t staging_size(std::size_t vectors, std::size_t columns) const {
    return columns * (part == DilutedPart::unit    ? columns
                      : part == DilutedPart::noise ? vectors
                                                   : (physics::spins + 1) * vectors);
  }
};

using Request = std::variant<LineRequest, ElementalRequest, InsertedRequest, DilutedRequest>;

/// Only read(), convert() and staging_size() may be called from other threads than the one that
/// made it.
class Inputs {
 public:
  /// Opens the files and checks their metadata; reads no tensor. Adds every fault to `problems`.
  Inputs(Needs needs, Problems& problems);
  Inputs(Inputs const&) = delete;
  Inputs& operator=(Inputs const&) = delete;
  ~Inputs();

  /// This and all below may be used only if the constructor found no fault.
  [[nodiscard]] physics::Geometry const& geometry() const;
  /// The sites along x, y and z, or zeros if no file records them.
  [[nodiscard]] std::array<int, 3> box() const;

  /// Of a pool's solutions: their schemes and their shape.
  [[nodiscard]] std::pair<physics::Dilution, physics::SolutionShape> dilution(int pool) const;

  /// Reads tau(t0, t0) of each g5-hermitian quark at these of the sources. Throws InputError if one
  /// fails. The first call also reads the noises, and compares the files with each other; see
  /// inputs/conventions.hpp.
  void check_hermiticity(std::vector<int> const& sources) const;

  /// The hashes of all that convert() has been given so far, without origins and stamps.
  [[nodiscard]] provenance::Fingerprints fingerprints() const;

  /// The number of values that read() stores. It does not depend on the request's times.
  [[nodiscard]] std::size_t staging_size(Request const& request) const;

  /// Fetches raw values, and leaves all arithmetic to convert(). Throws InputError.
  void read(Request const& request, std::span<Complex> staging) const;

  /// Checks what read() stored, which it may overwrite, and writes each block that is not null.
  /// Does not call HDF5 or allocate. Throws InputError on a NaN, an infinity or a missed symmetry.
  ///
  /// With a `device`, the blocks are in its memory, and it does the work. The host then looks only
  /// at values that the device's survey leaves in doubt, so the verdicts are always the host's.
  void convert(Request const& request, std::span<Complex> staging, std::span<Complex* const> blocks,
               tensor::Converter* device = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};
}  // namespace quarkloom::inputs
