// Noises and their solutions in the layout of docs/stochastic.md.
#include <fmt/format.h>

#include "core/text.hpp"
#include "formats/own_layout.hpp"
#include "formats/stores.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
class OwnNoise : public NoiseStore {
 public:
  explicit OwnNoise(NoisePaths const& paths)
      : path_(paths.solutions), number_(paths.number), file_(hdf5::open_file(path_, paths.place)) {
    check_version(file_, path_, solution_format);
  }

  [[nodiscard]] Description describe() const override {
    auto const basis = read_basis(file_, path_);
    Description found{read_nt(file_, path_),
                      read_boundary(file_, path_),
                      to_dirac_pauli(basis),
                      name_of(basis),
                      {},
                      read_eigenvectors_id(file_, path_)};
    for (auto const& [axis, member] : physics::diluted_axes) {
      auto const name = fmt::format("{}_dilution", axis);
      auto const text = hdf5::reading(path_.string(),
                                      [&] { return hdf5::string_attribute(file_, name.c_str()); });
      auto const scheme = physics::parse_scheme(text.value_or(""));
      if (!scheme) {
        throw InputError(Problem{
            path_.string(),
            fmt::format("the attribute {} is {}", name,
                        text ? fmt::format("'{:.40}'", printable(*text)) : "missing, or no string"),
            fmt::format("set it to {}", physics::scheme_forms)});
      }
      found.dilution.*member = *scheme;
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_noise() const override {
    if (auto noise = open(noise_path(number_))) return noise;
    throw InputError(Problem{place_in(path_, noise_path(number_)), "this noise is missing",
                             "list only the noises that the file has"});
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_solution(int projector,
                                                                   int time) const override {
    return open(solution_path(number_, projector, time));
  }

  [[nodiscard]] bool has_projector(int projector) const override {
    auto const name = solution_path(number_, projector, 0);
    return has(name.substr(0, name.rfind('/')));
  }

  [[nodiscard]] std::string place_of(int projector, int time) const override {
    return place_in(path_, solution_path(number_, projector, time));
  }

 private:
  [[nodiscard]] bool has(std::string const& name) const {
    return hdf5::reading(place_in(path_, name), [&] { return hdf5::exists(file_, name); });
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(std::string const& name) const {
    return has(name) ? std::make_unique<hdf5::ComplexDataset>(
                           hdf5::ComplexDataset::open(file_, path_, name))
                     : nullptr;
  }

  std::filesystem::path path_;
  int number_;
  hdf5::Handle file_;
};
}  // namespace

std::unique_ptr<NoiseStore> open_own_noise(NoisePaths const& paths) {
  return std::make_unique<OwnNoise>(paths);
}
}  // namespace quarkloom::formats
