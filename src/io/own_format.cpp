#include "io/own_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/complex_dataset.hpp"
#include "io/faults.hpp"
#include "io/hadrons.hpp"
#include "io/layout.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"

namespace quarkloom::io::own_format {
namespace {
namespace fs = std::filesystem;

hdf5::Handle open_file(fs::path const& path, std::string const& origin, Format const& format) {
  auto const refuse = [&](char const* kind, char const* name) {
    throw InputError(
        Problem{path.string(), fmt::format("this is {}, but the deck names no such format", kind),
                fmt::format("see docs/formats.md, and add format: {} at {}", name, origin)});
  };
  if (is_npy(path)) refuse("a NumPy file", "easydistillation");
  hdf5::Handle file = hdf5::open_file(path, origin);
  auto const has = [&](char const* name) {
    return hdf5::reading(path.string(), [&] { return hdf5::exists(file, name); });
  };
  if (!origin.empty() && (has(hadrons::perambulator_dataset) || has(hadrons::meson_field_group)))
    refuse("a file of Hadrons", "hadrons");
  check_version(file, path, format);
  return file;
}

class Perambulators : public PerambulatorStore {
 public:
  explicit Perambulators(QuarkNeeds const& quark)
      : path_(quark.path), file_(open_file(path_, quark.place, perambulator_format)) {}

  [[nodiscard]] Description describe() const override {
    Description found{
        .place = place_in(path_, "/perambulator"),
        .hermiticity_advice = "check that the data are in the basis that gamma_basis names"};
    Problems problems;
    collect(problems, [&] { found.nt = read_nt(file_, path_); });
    collect(problems, [&] { found.basis = read_basis(file_, path_); });
    collect(problems, [&] { found.boundary = read_boundary(file_, path_); });
    collect(problems, [&] { found.eigenvectors_id = read_eigenvectors_id(file_, path_); });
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

  [[nodiscard]] std::unique_ptr<ComplexArray> open(int t0) const override {
    return std::make_unique<ComplexDataset>(ComplexDataset::open(file_, path_, source_path(t0)));
  }

 private:
  fs::path path_;
  hdf5::Handle file_;
};

class Elementals : public ElementalStore {
 public:
  Elementals(fs::path path, std::string const& origin)
      : path_(std::move(path)), file_(open_file(path_, origin, elemental_format)) {}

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

  [[nodiscard]] std::unique_ptr<ComplexArray> open(
      physics::Elemental const& elemental) const override {
    std::string const name = elemental_path(elemental);
    if (!hdf5::reading(place_of(elemental), [&] { return hdf5::exists(file_, name); }))
      return nullptr;
    return std::make_unique<ComplexDataset>(ComplexDataset::open(file_, path_, name));
  }

  [[nodiscard]] std::string place_of(physics::Elemental const& elemental) const override {
    return place_in(path_, elemental_path(elemental));
  }

  [[nodiscard]] std::string eigenvectors_id() const override {
    return read_eigenvectors_id(file_, path_);
  }

 private:
  fs::path path_;
  hdf5::Handle file_;
};
}  // namespace

std::unique_ptr<PerambulatorStore> open_perambulators(QuarkNeeds const& quark) {
  return std::make_unique<Perambulators>(quark);
}

std::unique_ptr<ElementalStore> open_elementals(fs::path const& path, std::string const& origin) {
  return std::make_unique<Elementals>(path, origin);
}
}  // namespace quarkloom::io::own_format
