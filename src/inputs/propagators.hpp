// inputs/propagators.hpp: one configuration's point-to-all propagators, checked against what a run
// needs of them.
#pragma once
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inputs/inputs.hpp"

namespace quarkloom::formats {
class PropagatorDataset;
}

namespace quarkloom::inputs {
class PropagatorGaps;

/// What is left out comes from the file.
struct PropagatorNeeds {
  std::filesystem::path path;  // empty if the deck's entry is faulty
  std::string dataset;
  std::optional<std::array<int, 4>> source;  // x, y, z, t
  std::optional<physics::Boundary> boundary;
  std::string place;
  physics::UsedSpins used_spins;
  physics::Vouched vouched;
  bool is_inserted = false;  // then its source and boundary are those of the first
};

class Propagators {
 public:
  /// Opens the files and checks their metadata. Adds every fault to `problems`.
  Propagators(std::vector<PropagatorNeeds> const& quarks, std::vector<int> const& separations,
              std::string const& separations_place, Problems& problems);
  Propagators(Propagators const&) = delete;
  Propagators& operator=(Propagators const&) = delete;
  ~Propagators();

  /// This and all below may be used only if the constructor found no fault. Its vectors are the
  /// colours.
  [[nodiscard]] physics::Geometry const& geometry() const { return geometry_; }
  [[nodiscard]] int size() const;
  [[nodiscard]] std::array<int, 3> box() const;  // x, y, z
  [[nodiscard]] std::array<int, 4> const& source() const { return source_; }
  [[nodiscard]] bool single_precision(int quark) const;

  /// Of a line of sites in every time slice; see provenance/sampled_fingerprint.hpp.
  [[nodiscard]] std::string sampled_fingerprint(int quark) const;

  /// Of planes that read() has stored. A time slice's hash is the sum over its planes, so that
  /// threads can take them in any order. hash_slice() reads them all.
  [[nodiscard]] std::uint64_t hash_planes(int quark, int first_plane, int planes,
                                          std::byte const* values) const;
  [[nodiscard]] std::uint64_t hash_slice(int quark, int time) const;

  /// Stores planes of constant z in the file's precision. Any thread may call this. Throws
  /// InputError.
  std::span<std::byte const> read(int quark, int time, int first_plane, int planes,
                                  std::byte* to) const;

  /// Of what read() stored. If they do not look whole, check_slice() decides.
  [[nodiscard]] bool look_whole(int quark, std::span<std::byte const> planes) const;

  /// Throws InputError if a time slice has a value that is not finite, or looks unwritten in whole
  /// or in part. A heavy quark's solution may fade to zero.
  void check_slice(int quark, int time) const;

 private:
  void add(PropagatorNeeds const& quark);
  [[nodiscard]] std::size_t plane_bytes(int quark) const;
  [[nodiscard]] std::vector<Complex> line(int quark, int time, int y, int z) const;

  std::vector<formats::PropagatorDataset> datasets_;
  std::vector<PropagatorGaps> gaps_;
  physics::Geometry geometry_;
  std::array<int, 4> source_{};
};
}  // namespace quarkloom::inputs
