// inputs/elemental_file.hpp: one configuration's meson and baryon elementals, in any format.
#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/stores.hpp"
#include "inputs/blank_rows.hpp"
#include "inputs/elemental_gaps.hpp"
#include "inputs/inputs.hpp"

namespace quarkloom::inputs {
class ElementalFile {
 public:
  /// Throws InputError. `origin` is the line of the deck that names the file, if there is one.
  ElementalFile(std::filesystem::path path, std::string const& origin,
                formats::Layout const& layout = {});

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }
  [[nodiscard]] std::string const& eigenvectors_id() const { return eigenvectors_id_; }

  [[nodiscard]] std::optional<std::array<int, 3>> lattice() const { return store_->lattice(); }
  [[nodiscard]] bool declares_derivatives() const { return store_->declares_derivatives(); }

  /// The momenta of each elemental of a rank, by name. The shortest momenta come first.
  [[nodiscard]] std::map<std::string, std::vector<physics::Momentum>> contents(int rank) const;

  /// Opens a dataset, and checks its type and shape. Null if there is none. Throws InputError.
  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_dataset(
      physics::Elemental const& elemental) const;

  /// Keeps `needs` open under their indices, and adds a problem for all that is amiss. `nt` is 0 if
  /// it is not known.
  void open_needed(std::map<int, ElementalNeeds> const& needs,
                   physics::DeclaredDerivatives derivatives, int nt, std::vector<int> const& slices,
                   Problems& problems);

  [[nodiscard]] std::map<int, files::ComplexArray const*> opened() const;

  /// The elemental whose slice read() stores after this one's, if any.
  [[nodiscard]] std::optional<int> read_with(int elemental) const {
    return partner(elemental) != nullptr ? entries_.at(elemental).opposite : std::nullopt;
  }

  /// Whether a needed elemental moves, or is not local.
  [[nodiscard]] bool has_directions() const { return has_directions_; }

  /// From now on, no elemental may vanish as some do in the free field.
  void expect_gauge_field();

  /// As the members of Inputs. `staging` holds exactly staging_size() values.
  [[nodiscard]] std::size_t staging_size(int elemental, std::size_t vectors) const;
  void read(ElementalRequest const& request, std::size_t vectors, std::span<Complex> staging) const;
  void convert(ElementalRequest const& request, std::size_t vectors, std::span<Complex> staging,
               Complex* block, tensor::Converter* device) const;

 private:
  struct Dataset {
    std::unique_ptr<files::ComplexArray> dataset;
    ElementalKind kind;
    bool zeros_are_meant = false;
    std::optional<int> opposite;  // of a meson, the index of its adjoint if that is needed too
    int opposite_sign = 1;
    unsigned antisymmetric_axes = 0;
    mutable BlankRows blank_rows{"time slice"};  // only read() touches this

    [[nodiscard]] std::size_t slice_size(std::size_t vectors) const;
    void read(int time, std::size_t vectors, std::span<Complex> slice) const;
    [[nodiscard]] double widen_and_measure(int time, std::size_t vectors,
                                           std::span<Complex> slice) const;
  };

  /// The adjoint of a request's elemental if that is another dataset, and otherwise null.
  [[nodiscard]] Dataset const* partner(int elemental) const;
  /// Returns whether the values are plainly sound, so that the host's checks would pass them.
  bool convert_on(tensor::Converter& device, int elemental, std::size_t vectors,
                  std::span<Complex const> raw, Complex* block) const;
  /// Checks and symmetrises the values in double precision, at the start of `staging`.
  void convert_in_place(ElementalRequest const& request, std::size_t vectors,
                        std::span<Complex> staging) const;
  void report_missing(std::vector<ElementalNeeds> const& missing, Problems& problems) const;

  std::filesystem::path path_;
  formats::Format const* format_;
  std::unique_ptr<formats::ElementalStore> store_;
  std::string eigenvectors_id_;
  bool has_directions_ = false;
  std::map<int, Dataset> entries_;  // by index into the needs
};
}  // namespace quarkloom::inputs
