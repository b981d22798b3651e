// Perambulators, elementals and eigenvectors laid out as docs/files.md describes.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "files/npy.hpp"
#include "formats/eigenvector_file.hpp"
#include "formats/own_layout.hpp"
#include "formats/stores.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
namespace fs = std::filesystem;

void refuse_other_formats(fs::path const& path, std::string const& origin) {
  for (auto const* other : all_formats()) {
    if (origin.empty() || other->recognises == nullptr || !other->recognises(path)) continue;
    throw InputError(
        Problem{path.string(),
                fmt::format("this is {}, but the deck names no such format", other->kind_of_file),
                fmt::format("see docs/formats.md, and add format: {} at {}", other->name, origin)});
  }
}

/// The other formats are asked only about a file that is not ours, since each opens it again.
hdf5::Handle open_own_file(fs::path const& path, std::string const& origin,
                           FileVersion const& format) {
  std::optional<hdf5::Handle> file;
  try {
    file = hdf5::open_file(path, origin);
  } catch (InputError const&) {
    refuse_other_formats(path, origin);
    throw;
  }
  auto const has = [&](char const* group) {
    return hdf5::reading(path.string(), [&] { return hdf5::exists(*file, group); });
  };
  if (!has("/perambulator") && !has("/meson") && !has("/baryon"))
    refuse_other_formats(path, origin);
  check_version(*file, path, format);
  return std::move(*file);
}

class OwnPerambulators : public PerambulatorStore {
 public:
  explicit OwnPerambulators(PerambulatorPaths const& quark)
      : path_(quark.path), file_(open_own_file(path_, quark.place, perambulator_format)) {}

  [[nodiscard]] Description describe() const override {
    Description found{
        .place = place_in(path_, "/perambulator"),
        .hermiticity_advice = "check that the data are in the basis that gamma_basis names"};
    Problems problems;
    problems.collect([&] { found.nt = read_nt(file_, path_); });
    problems.collect([&] { found.basis = read_basis(file_, path_); });
    problems.collect([&] { found.boundary = read_boundary(file_, path_); });
    problems.collect([&] { found.eigenvectors_id = read_eigenvectors_id(file_, path_); });
    hdf5::reading(path_.string(), [&] {
      for (auto const& name : hdf5::children(file_, "/perambulator")) {
        if (auto const t0 = parse_source(name)) found.source_times.push_back(*t0);
      }
    });
    if (found.source_times.empty()) {
      problems.add({path_.string(), "the file has no dataset /perambulator/t0_<source time>",
                    "name a file of perambulators, laid out as docs/files.md describes"});
    }
    problems.throw_if_any();
    std::ranges::sort(found.source_times);
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(int t0) const override {
    return std::make_unique<hdf5::ComplexDataset>(
        hdf5::ComplexDataset::open(file_, path_, source_path(t0)));
  }

 private:
  fs::path path_;
  hdf5::Handle file_;
};

class OwnElementals : public ElementalStore {
 public:
  OwnElementals(fs::path path, Layout const& /*layout*/, std::string const& origin)
      : path_(std::move(path)), file_(open_own_file(path_, origin, elemental_format)) {}

  [[nodiscard]] Contents contents(int rank) const override {
    Contents found;
    std::string const group = elemental_group(rank);
    hdf5::reading(place_in(path_, group), [&] {
      for (auto const& name : hdf5::children(file_, group)) {
        for (auto const& dataset : hdf5::children(file_, fmt::format("{}/{}", group, name))) {
          if (auto const p = parse_momentum(dataset)) found[name].push_back(*p);
        }
      }
    });
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(
      physics::Elemental const& elemental) const override {
    std::string const name = elemental_path(elemental);
    if (!hdf5::reading(place_of(elemental), [&] { return hdf5::exists(file_, name); }))
      return nullptr;
    return std::make_unique<hdf5::ComplexDataset>(hdf5::ComplexDataset::open(file_, path_, name));
  }

  [[nodiscard]] std::string place_of(physics::Elemental const& elemental) const override {
    return place_in(path_, elemental_path(elemental));
  }

  [[nodiscard]] std::string eigenvectors_id() const override {
    return read_eigenvectors_id(file_, path_);
  }

  [[nodiscard]] bool declares_derivatives() const override {
    return hdf5::reading(path_.string(), [&] {
      return hdf5::string_attribute(file_, "derivatives") == derivative_convention;
    });
  }

  [[nodiscard]] std::optional<std::array<int, 3>> lattice() const override {
    std::array<int, 3> extents{};
    hdf5::reading(path_.string(), [&] {
      std::ranges::transform(extent_attributes, extents.begin(), [&](char const* name) {
        return hdf5::integer_attribute(file_, name).value_or(0);
      });
    });
    return std::ranges::min(extents) > 0 ? std::optional(extents) : std::nullopt;
  }

 private:
  fs::path path_;
  hdf5::Handle file_;
};

EigenvectorFile open_own_eigenvectors(fs::path const& path, KnownLattice const& /*lattice*/) {
  for (auto const* other : all_formats()) {
    if (other->recognises_eigenvectors == nullptr || !other->recognises_eigenvectors(path))
      continue;
    throw InputError(
        Problem{path.string(), "this is another program's file",
                fmt::format("if it holds eigenvectors, pass --format {}", other->name)});
  }
  if (files::is_npy(path)) {
    throw InputError(Problem{path.string(), "this is a NumPy file, which does not name its axes",
                             "pass --format easydistillation if they are [t, vector, z, y, x, "
                             "colour]"});
  }
  auto const file = hdf5::open_file(path);
  check_version(file, path, eigenvector_format);
  if (!hdf5::reading(path.string(), [&] { return hdf5::exists(file, "/eigenvectors"); })) {
    throw InputError(Problem{path.string(), "the dataset /eigenvectors is missing",
                             "name a file of eigenvectors, laid out as docs/files.md describes"});
  }
  // The dataset keeps the file open.
  auto const dataset = std::make_shared<hdf5::ComplexDataset>(
      hdf5::ComplexDataset::open(file, path, "/eigenvectors"));
  auto const shape = eigenvector_shape(dataset->shape(), dataset->place());
  std::vector<int> times(shape.nt);
  std::iota(times.begin(), times.end(), 0);
  if (auto const unwritten = dataset->unwritten(times); !unwritten.empty()) {
    throw InputError(Problem{dataset->place(),
                             "these time slices were never written: " + list_integers(unwritten),
                             files::unfinished_remedy});
  }
  return {shape, dataset->place(),
          [dataset](int time, std::span<Complex> slice, int /*threads*/) {
            dataset->read_raw(time, std::span(dataset->shape()).subspan(1), slice);
            dataset->widen(slice);
            return Checksums{};
          },
          dataset->fill()};
}
}  // namespace

Format const& own_format() {
  static Format const format{.name = "quarkloom",
                             .perambulators = {.open = open_store<OwnPerambulators>},
                             .elementals = {.open = open_store<OwnElementals>, .has_baryons = true},
                             .open_noise = open_own_noise,
                             .open_eigenvectors = open_own_eigenvectors};
  return format;
}
}  // namespace quarkloom::formats
