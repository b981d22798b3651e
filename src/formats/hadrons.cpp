#include "formats/hadrons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "formats/lime.hpp"

namespace quarkloom::formats {
namespace hadrons {
namespace {
namespace fs = std::filesystem;

bool file_has(fs::path const& path, char const* object) try {
  auto const file = hdf5::open_file(path);
  return hdf5::reading(path.string(), [&] { return hdf5::exists(file, object); });
} catch (InputError const&) {
  return false;
}

std::string describe_hadrons_perambulator(fs::path const& path) {
  auto const [source_time, rows] = open_perambulator(path, {});
  return fmt::format("{}: perambulators of Hadrons, in exact distillation\n",
                     printable(path.string())) +
         field("nt", rows->shape()[0]) + field("source time", source_time) +
         field("vectors", fmt::format("{}, {}", rows->shape().back(), describe_storage(*rows)));
}

std::string describe_meson_field(fs::path const& path) {
  auto const [spin_operator, p, slices] = open_meson_field(path, {});
  return fmt::format("{}: rho-rho meson field of Hadrons, in exact distillation\n",
                     printable(path.string())) +
         field("nt", slices->shape()[0]) + field("operator", printable(spin_operator)) +
         field("momentum", fmt::format("{} in Hadrons, which is {} in a deck",
                                       list_momenta({reversed(p)}), list_momenta({p}))) +
         field("vectors", fmt::format("{}, {}", slices->shape().back(), describe_storage(*slices)));
}

bool recognises(fs::path const& path) {
  return file_has(path, perambulator_dataset) || file_has(path, meson_field_group);
}

std::string describe(fs::path const& path) {
  return file_has(path, perambulator_dataset) ? describe_hadrons_perambulator(path)
                                              : describe_meson_field(path);
}

bool names_a_meson_field(std::string const& name) {
  return std::ranges::any_of(
      spin_operators, [&](auto spin) { return name.starts_with(fmt::format("{}_p", spin)); });
}
}  // namespace
}  // namespace hadrons

Format const& hadrons_format() {
  static Format const format{.name = "hadrons",
                             .perambulators = {.open = formats::hadrons::open_perambulators,
                                               .path = PathKind::file_per_source,
                                               .keys = {"time_boundary"}},
                             .elementals = {.open = formats::hadrons::open_elementals,
                                            .reverses_momenta = true,
                                            .file_in = formats::hadrons::meson_field_path,
                                            .names_a_file = hadrons::names_a_meson_field},
                             .open_eigenvectors = hadrons::open_eigenvectors,
                             .recognises_eigenvectors = is_lime,
                             .kind_of_file = "a file of Hadrons",
                             .recognises = hadrons::recognises,
                             .describe = hadrons::describe};
  return format;
}
}  // namespace quarkloom::formats
