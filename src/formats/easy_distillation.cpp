// The NumPy files of EasyDistillation. See docs/formats.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "files/input_file.hpp"
#include "files/npy.hpp"
#include "formats/eigenvector_file.hpp"
#include "formats/stores.hpp"
#include "physics/derivatives.hpp"

namespace quarkloom::formats {
namespace {
namespace fs = std::filesystem;
using Shape = std::vector<std::size_t>;
using SharedFile = std::shared_ptr<files::NpyFile const>;

/// What is left of a file's array when its first indices are fixed.
class Part : public files::ComplexArray {
 public:
  Part(SharedFile file, Shape const& indices)
      : files::ComplexArray(indices.empty() ? file->path().string()
                                            : place_in(file->path(), describe_shape(indices)),
                            {file->shape().begin() + std::ssize(indices), file->shape().end()},
                            file->single_precision()),
        file_(std::move(file)) {
    for (std::size_t axis = 0; axis < indices.size(); ++axis) {
      first_ += indices[axis] * files::volume(std::span(file_->shape()).subspan(axis + 1));
    }
  }

  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& /*rows*/) const override {
    return {};
  }

  void read_raw(int row, std::span<std::size_t const> extents,
                std::span<Complex> values) const override {
    read_in_place([this](std::size_t first, auto bytes) { file_->read_raw(first_ + first, bytes); },
                  row, extents, values);
  }

 private:
  SharedFile file_;
  std::size_t first_ = 0;
};

SharedFile open_npy(fs::path const& path, Layout const& layout, std::string const& origin) {
  if (!layout.shape.empty())
    return std::make_shared<files::NpyFile>(
        files::NpyFile::open_headerless(path, layout.shape, origin));
  if (std::error_code ignored; fs::is_regular_file(path, ignored) && !files::is_npy(path)) {
    files::require_readable(path, origin);
    throw InputError(
        Problem{path.string(), "this is not a NumPy .npy file",
                "if it holds complex128 values without a header, add its shape at " + origin});
  }
  return std::make_shared<files::NpyFile>(files::NpyFile::open(path, origin));
}

bool is_one_source(std::span<std::size_t const> shape) {
  return shape.size() == 5 && shape[1] == physics::spins && shape[2] == physics::spins &&
         shape[3] == shape[4];
}

bool is_all_sources(std::span<std::size_t const> shape) {
  return shape.size() == 6 && shape[0] == shape[1] && is_one_source(shape.subspan(1));
}

bool is_elementals(std::span<std::size_t const> shape) {
  return shape.size() == 5 && shape[3] == shape[4];
}

class NpyPerambulators : public PerambulatorStore {
 public:
  explicit NpyPerambulators(PerambulatorPaths quark)
      : quark_(std::move(quark)), file_(open_npy(quark_.path, quark_.layout, quark_.place)) {
    auto const& shape = file_->shape();
    Part(file_, {}).require_shape(
        quark_.per_source ? is_one_source(shape) : is_all_sources(shape),
        "[nt, nt, 4, 4, vectors, vectors], or [nt, 4, 4, vectors, vectors] if the path holds {t0}");
  }

  [[nodiscard]] Description describe() const override {
    int const nt = static_cast<int>(file_->shape()[0]);
    Description found{.nt = nt, .boundary = quark_.layout.boundary, .place = quark_.path.string()};
    for (int t0 = 0; t0 < nt; ++t0) found.source_times.push_back(t0);
    if (quark_.per_source) found = describe_files(quark_, nt);
    found.hermiticity_advice = "check that the sink times were rolled to start at the source time";
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(int t0) const override {
    if (!quark_.per_source)
      return std::make_unique<Part>(file_, Shape{static_cast<std::size_t>(t0)});
    auto part = std::make_unique<Part>(
        open_npy(quark_.per_source->at(t0), quark_.layout, quark_.place), Shape{});
    part->require_shape(
        part->shape() == file_->shape(),
        fmt::format("{}, as in {}", describe_shape(file_->shape()), quark_.path.string()));
    return part;
  }

 private:
  PerambulatorPaths quark_;
  SharedFile file_;
};

class NpyElementals : public ElementalStore {
 public:
  NpyElementals(fs::path const& path, Layout const& layout, std::string const& origin)
      : file_(open_npy(path, layout, origin)),
        names_(physics::stored_names(2, layout.derivatives)),
        momenta_(layout.momenta) {
    auto const& shape = file_->shape();
    Part(file_, {}).require_shape(is_elementals(shape),
                                  "[derivatives, momenta, nt, vectors, vectors]");
    Problems problems;
    if (shape[0] != names_.size()) {
      problems.add({path.string(),
                    fmt::format("the first axis has {} entries, but derivatives: {} gives {}",
                                shape[0], layout.derivatives, names_.size()),
                    fmt::format("set derivatives at {} to the generator's num_nabla; displacement "
                                "elementals are not supported",
                                origin)});
    }
    if (shape[1] != momenta_.size()) {
      problems.add(
          {path.string(),
           fmt::format("there are {} momenta, but the deck lists {}", shape[1], momenta_.size()),
           fmt::format("set momenta at {} to the whole list that the generator was given",
                       origin)});
    }
    problems.throw_if_any();
  }

  [[nodiscard]] Contents contents(int rank) const override {
    Contents found;
    if (rank != 2) return found;
    for (auto const& name : names_)
      std::ranges::transform(momenta_, std::back_inserter(found[name]), reversed);
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(
      physics::Elemental const& elemental) const override {
    std::size_t const name = std::ranges::find(names_, elemental.name) - names_.begin();
    std::size_t const momentum =
        std::ranges::find(momenta_, reversed(elemental.momentum)) - momenta_.begin();
    if (elemental.rank != 2 || name == names_.size() || momentum == momenta_.size()) return nullptr;
    return std::make_unique<Part>(file_, Shape{name, momentum});
  }

  [[nodiscard]] std::string place_of(physics::Elemental const& elemental) const override {
    return fmt::format("the entry for {} and [{}] in {}", elemental.name,
                       fmt::join(reversed(elemental.momentum), ", "), file_->path().string());
  }

  [[nodiscard]] bool declares_derivatives() const override { return true; }

 private:
  SharedFile file_;
  std::vector<std::string> names_;
  std::vector<physics::Momentum> momenta_;
};

/// What an array of this shape could hold. The files have no other metadata.
std::vector<std::string> interpretations(Shape const& shape) {
  std::vector<std::string> kinds;
  if (is_all_sources(shape) || is_one_source(shape)) {
    kinds.push_back(fmt::format("perambulators of {}: nt {}, {} vectors",
                                is_one_source(shape) ? "one source time" : "all source times",
                                shape[0], shape.back()));
  }
  if (is_elementals(shape)) {
    kinds.push_back(fmt::format("elementals: {} derivative entries, {} momenta, nt {}, {} vectors",
                                shape[0], shape[1], shape[2], shape[3]));
  }
  if (shape.size() == 6 && shape[5] == 3) {
    kinds.push_back(fmt::format("eigenvectors: nt {}, {} vectors, lattice x, y, z {}, {}, {}",
                                shape[0], shape[1], shape[4], shape[3], shape[2]));
  }
  return kinds;
}

std::string describe_npy(fs::path const& path) {
  auto const file = files::NpyFile::open(path);
  std::string text = fmt::format("{}: NumPy array\n", printable(path.string()));
  text += field("shape", fmt::format("{}, {} precision", describe_shape(file.shape()),
                                     file.single_precision() ? "single" : "double"));
  for (auto const& kind : interpretations(file.shape()))
    text += field("could be", "EasyDistillation's " + kind);
  return text;
}

/// Older files are [t, vector, site, colour].
Shape with_three_axes(Shape const& shape, KnownLattice const& lattice, std::string const& place) {
  if (shape.size() != 4 || shape[3] != 3) return shape;
  if (!lattice) {
    throw InputError(Problem{
        place,
        fmt::format("the shape {} does not tell the lattice's extents", describe_shape(shape)),
        "give them with --lattice X,Y,Z, or name the configuration with --gauge"});
  }
  Shape full{shape[0], shape[1]};
  full.insert(full.end(), lattice->rbegin(), lattice->rend());
  if (files::volume(std::span(full).last(3)) != shape[2]) {
    throw InputError(Problem{
        place, fmt::format("a vector has {} sites, not {}", shape[2], fmt::join(*lattice, " x ")),
        "check --lattice or --gauge"});
  }
  full.push_back(3);
  return full;
}

EigenvectorFile open_npy_eigenvectors(fs::path const& path, KnownLattice const& lattice) {
  auto const file = std::make_shared<files::NpyFile>(files::NpyFile::open(path));
  return {eigenvector_shape(with_three_axes(file->shape(), lattice, path.string()), path.string()),
          path.string(), [file](int time, std::span<Complex> slice, int /*threads*/) {
            file->read(time * slice.size(), slice);
            return Checksums{};
          }};
}
}  // namespace

Format const& easy_distillation_format() {
  static Format const format{.name = "easydistillation",
                             .perambulators = {.open = open_store<NpyPerambulators>,
                                               .path = PathKind::file_or_one_per_source,
                                               .keys = {"time_boundary", "shape"}},
                             .elementals = {.open = open_store<NpyElementals>,
                                            .keys = {"momenta", "derivatives", "blending", "shape"},
                                            .reverses_momenta = true},
                             .open_eigenvectors = open_npy_eigenvectors,
                             .kind_of_file = "a NumPy file",
                             .recognises = files::is_npy,
                             .describe = describe_npy};
  return format;
}
}  // namespace quarkloom::formats
