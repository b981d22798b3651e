// inputs/inserted_file.hpp: the generalised perambulators of two quarks on one configuration.
#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "hdf5/complex_dataset.hpp"
#include "inputs/inputs.hpp"
#include "inputs/line_gaps.hpp"
#include "inputs/spin_rotation.hpp"
#include "physics/boundary.hpp"
#include "physics/vouched.hpp"
#include "provenance/fingerprint.hpp"

namespace quarkloom::inputs {
/// All failures are InputErrors. Any thread may read and convert.
class InsertedFile {
 public:
  /// `origin` is the line of the deck that names the file.
  InsertedFile(std::filesystem::path path, std::string const& origin,
               physics::UsedSpins const& used = {}, physics::Vouched vouched = {});

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }
  [[nodiscard]] std::string const& eigenvectors_id() const { return eigenvectors_id_; }

  struct Dataset {
    hdf5::ComplexDataset values;
    std::map<int, int> rows;               // by the current's time slice
    mutable provenance::RowHashes hashes;  // of each row that convert() has seen
  };

  /// Checks its shape and its times, and keeps it open. Null if there is none.
  Dataset const* open(std::string const& name);

  /// Opens these datasets with these time slices, and adds a problem for all that is amiss. With
  /// `takes_first_vectors`, a dataset may have more than the geometry.
  void open_needed(std::map<std::string, std::set<int>> const& needs,
                   physics::Geometry const& geometry, bool takes_first_vectors, Problems& problems);

  [[nodiscard]] std::map<std::string, Dataset> const& opened() const { return opened_; }

  /// What the file says of its values' meaning, as the seed of their hashes.
  [[nodiscard]] std::uint64_t seed() const;

  /// As the members of Inputs.
  void read(InsertedRequest const& request, std::size_t vectors, std::span<Complex> staging) const;
  void convert(InsertedRequest const& request, std::size_t vectors, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* device) const;

 private:
  std::filesystem::path path_;
  hdf5::Handle file_;
  int nt_;
  physics::Boundary boundary_;
  physics::GammaBasis basis_;
  std::string eigenvectors_id_;
  SpinRotation rotation_, reflection_;
  LineGaps gaps_;
  physics::Vouched vouched_;
  std::map<std::string, Dataset> opened_;
};
}  // namespace quarkloom::inputs
