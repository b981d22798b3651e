#include "formats/own_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "core/text.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
// Far above any lattice, and low enough that sums of times cannot overflow.
constexpr int largest_nt = 1'000'000;

[[noreturn]] void refuse_attribute(hdf5::Handle const& file, std::filesystem::path const& path,
                                   char const* name, std::string const& found,
                                   std::string const& wanted) {
  throw InputError(
      Problem{path.string(),
              fmt::format("the attribute {} is {}", name,
                          hdf5::has_attribute(file, name) ? found : std::string("missing")),
              fmt::format("set {} on the file's root group to {}", name, wanted)});
}

std::size_t read_choice(hdf5::Handle const& file, std::filesystem::path const& path,
                        char const* name, std::span<std::string_view const> choices) {
  return hdf5::reading(path.string(), [&] {
    auto const value = hdf5::string_attribute(file, name);
    auto const choice = std::ranges::find(choices, lower_case(value.value_or("")));
    if (choice == choices.end()) {
      refuse_attribute(file, path, name,
                       value ? fmt::format("'{:.80}'", printable(*value)) : "not a single string",
                       fmt::format("one of {}", fmt::join(choices, ", ")));
    }
    return static_cast<std::size_t>(choice - choices.begin());
  });
}

/// The integers after the first underscores of a name. Callers compare the name that these give.
template <std::size_t count>
std::array<int, count> integers_in(std::string const& name) {
  std::array<int, count> values{};
  std::size_t position = 0;
  for (int& value : values) {
    position = name.find('_', position) + 1;
    std::from_chars(name.data() + position, name.data() + name.size(), value);
  }
  return values;
}

std::string source_name(int t0) { return fmt::format("t0_{}", t0); }
std::string momentum_name(physics::Momentum p) { return fmt::format("p_{}", fmt::join(p, "_")); }
}  // namespace

void write_format(hdf5::Handle const& file, FileVersion const& format) {
  hdf5::write_fixed_attribute(file, "format", format.name);
  hdf5::write_attribute(file, "format_version", format.version);
}

void check_version(hdf5::Handle const& file, std::filesystem::path const& path,
                   FileVersion const& format) {
  hdf5::reading(path.string(), [&] {
    if (!hdf5::has_attribute(file, "format_version")) return;
    int const version = hdf5::integer_attribute(file, "format_version").value_or(0);
    if (version < 1) {
      refuse_attribute(file, path, "format_version", "not a positive integer",
                       std::to_string(format.version));
    }
    if (version > format.version) {
      throw InputError(Problem{
          path.string(),
          fmt::format("the file has format version {}, but this program reads up to version {}",
                      version, format.version),
          "use a newer quarkloom"});
    }
  });
}

int read_nt(hdf5::Handle const& file, std::filesystem::path const& path) {
  return hdf5::reading(path.string(), [&] {
    auto const nt = hdf5::integer_attribute(file, "nt");
    if (!nt || *nt < 1 || *nt > largest_nt) {
      refuse_attribute(file, path, "nt", nt ? std::to_string(*nt) : "not a single integer",
                       fmt::format("the lattice's time extent, from 1 to {}", largest_nt));
    }
    return *nt;
  });
}

physics::Boundary read_boundary(hdf5::Handle const& file, std::filesystem::path const& path) {
  return static_cast<physics::Boundary>(read_choice(file, path, "time_boundary", boundary_names));
}

physics::GammaBasis read_basis(hdf5::Handle const& file, std::filesystem::path const& path) {
  return static_cast<physics::GammaBasis>(
      read_choice(file, path, "gamma_basis", physics::basis_names));
}

std::string read_eigenvectors_id(hdf5::Handle const& file, std::filesystem::path const& path) {
  constexpr char const* name = "eigenvectors_id";
  return hdf5::reading(path.string(), [&] {
    auto const id = hdf5::string_attribute(file, name);
    if (!id && hdf5::has_attribute(file, name)) {
      refuse_attribute(file, path, name, "not a single string",
                       "a text that names the eigenvectors, or remove it");
    }
    return lower_case(id.value_or(""));
  });
}

std::string source_path(int t0) { return "/perambulator/" + source_name(t0); }

std::optional<int> parse_source(std::string const& name) {
  int const t0 = integers_in<1>(name)[0];
  return name == source_name(t0) ? std::optional(t0) : std::nullopt;
}

std::string elemental_group(int rank) { return rank == 2 ? "/meson" : "/baryon"; }

std::string inserted_path(physics::Bilinear const& bilinear, int to, int from) {
  return fmt::format("/inserted/{}/t_{}_{}", name_of(bilinear), to, from);
}

std::string noise_path(int noise) { return fmt::format("/noise/r_{}", noise); }

std::string solution_path(int noise, int projector, int time) {
  return fmt::format("/solution/r_{}/b_{}/t_{}", noise, projector, time);
}

std::string elemental_path(physics::Elemental const& elemental) {
  return fmt::format("{}/{}/{}", elemental_group(elemental.rank), elemental.name,
                     momentum_name(elemental.momentum));
}

std::optional<physics::Momentum> parse_momentum(std::string const& name) {
  auto const p = integers_in<3>(name);
  return name == momentum_name(p) ? std::optional(p) : std::nullopt;
}
}  // namespace quarkloom::formats
