// The files of sLapH-contractions, which are little-endian complex doubles without a header. See
// docs/stochastic.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <memory>
#include <numbers>
#include <numeric>
#include <utility>

#include "formats/binary.hpp"
#include "formats/eigenvector_file.hpp"
#include "formats/stores.hpp"

namespace quarkloom::formats {
namespace {
namespace fs = std::filesystem;
using Extents = std::span<std::size_t const>;
constexpr std::size_t slaph_spins = physics::spins;
constexpr std::size_t slaph_colours = 3;

/// An array whose rows are put together as they are read.
class AssembledArray : public files::ComplexArray {
 public:
  using Reader = std::function<void(int row, Extents extents, std::span<Complex> values)>;

  AssembledArray(std::string place, std::vector<std::size_t> shape, Reader read,
                 std::function<bool(int)> has_row = {})
      : ComplexArray(std::move(place), std::move(shape), false),
        read_(std::move(read)),
        has_row_(std::move(has_row)) {}

  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& rows) const override {
    std::vector<int> missing = rows;
    std::erase_if(missing, [&](int row) { return !has_row_ || has_row_(row); });
    return missing;
  }
  void read_raw(int row, Extents extents, std::span<Complex> values) const override {
    read_(row, extents, values);
  }

 private:
  Reader read_;
  std::function<bool(int)> has_row_;
};

bool is_there(fs::path const& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

files::RawFile open_with(fs::path const& path, std::string const& origin, double values,
                         std::string const& what) {
  files::RawFile file(path, origin);
  if (static_cast<double>(file.size()) == values * sizeof(Complex)) return file;
  throw InputError(
      Problem{path.string(),
              fmt::format("the file has {} bytes, but {} needs {:.0f}", file.size(), what,
                          values * sizeof(Complex)),
              "check the deck's shape, dilution and lattice, and that the file is whole"});
}

std::vector<Complex> read_values(files::RawFile const& file, std::size_t first, std::size_t count) {
  std::vector<Complex> values(count);
  Encoding{false, std::endian::little}.decode(
      read_bytes(file, first * sizeof(Complex), count * sizeof(Complex)), values);
  return values;
}

/// Files of one size may have different schemes, but names such as `.TsoB0002.` tell them apart.
void check_name(fs::path const& path, physics::Dilution const& stated, std::array<int, 3> extents) {
  using Kind = physics::Scheme::Kind;
  constexpr std::array kinds{Kind::full, Kind::interlace, Kind::block};
  constexpr std::array tags{".Tso", ".Dso", ".Vso"};
  auto const name = path.filename().string();
  for (std::size_t axis = 0; axis < tags.size(); ++axis) {
    auto const at = name.find(tags.at(axis));
    if (at == std::string::npos) continue;
    auto const letter = std::string_view("FIB").find(name[at + 4]);
    if (letter == std::string::npos) continue;
    physics::Scheme named{kinds.at(letter)};
    std::from_chars(&name[at + 5], std::to_address(name.end()), named.count);
    auto const& [what, member] = physics::diluted_axes.at(axis);
    int const n = extents.at(axis);
    if (!named.fits(n) || !(stated.*member).fits(n)) continue;
    for (int k = 0; k < n; ++k) {
      if (named.projector_of(k, n) == (stated.*member).projector_of(k, n)) continue;
      throw InputError(Problem{
          path.string(),
          fmt::format("the name says that the {} dilution is {}, but the deck states {}", what,
                      name_of(named), name_of(stated.*member)),
          "correct the key dilution; if the name is wrong, link the files under other names"});
    }
  }
}

class SlaphNoise : public NoiseStore {
 public:
  explicit SlaphNoise(NoisePaths paths)
      : paths_(std::move(paths)),
        dilution_(paths_.layout.dilution.value()),
        nt_(paths_.layout.shape.at(0)),
        vectors_(paths_.layout.shape.at(1)) {
    check_name(paths_.solutions, dilution_,
               {static_cast<int>(nt_), physics::spins, static_cast<int>(vectors_)});
  }

  // tmLQCD's basis is DeGrand and Rossi's with the other sign for all but g2.
  [[nodiscard]] Description describe() const override {
    constexpr auto chiral = physics::GammaBasis::degrand_rossi;
    return {static_cast<int>(nt_), paths_.layout.boundary,
            to_dirac_pauli(chiral) * physics::gamma(2, chiral), "tmLQCD", dilution_};
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_noise() const override {
    auto const file = std::make_shared<files::RawFile>(
        open_with(paths_.random_vectors, paths_.place, 1.0 * nt_ * vectors_ * slaph_spins,
                  "a random vector of this shape"));
    return std::make_unique<AssembledArray>(
        paths_.random_vectors.string(), std::vector{nt_, slaph_spins, vectors_},
        [this, file](int time, Extents extents, std::span<Complex> values) {
          auto const stored =
              read_values(*file, time * vectors_ * slaph_spins, vectors_ * slaph_spins);
          for (std::size_t k = 0; k < extents[0] * extents[1]; ++k)
            values[k] = phase(time) * stored[k % extents[1] * slaph_spins + k / extents[1]];
        });
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_solution(int projector,
                                                                   int time) const override {
    std::size_t const times = dilution_.time.projectors(static_cast<int>(nt_));
    std::size_t const spins = dilution_.spin.projectors(physics::spins);
    std::size_t const width = dilution_.vector.projectors(static_cast<int>(vectors_));
    if (!solutions_) {
      solutions_ = std::make_unique<files::RawFile>(
          open_with(paths_.solutions, paths_.place,
                    1.0 * nt_ * vectors_ * slaph_spins * times * spins * width,
                    "a perambulator with the dilution " + name_of(dilution_)));
    }
    return std::make_unique<AssembledArray>(
        place_of(projector, time), std::vector{slaph_spins, spins, vectors_, width},
        [=, this](int spin, Extents extents, std::span<Complex> values) {
          for (std::size_t i = 0; i < extents[1]; ++i) {
            auto const stored = read_values(
                *solutions_,
                (((time * vectors_ + i) * slaph_spins + spin) * times + projector) * width * spins,
                width * spins);
            Complex const factor = phase(time);
            for (std::size_t k = 0; k < extents[0] * extents[2]; ++k)
              values[(k / extents[2] * extents[1] + i) * extents[2] + k % extents[2]] =
                  factor * stored[k % extents[2] * spins + k / extents[2]];
          }
        });
  }

  [[nodiscard]] bool has_projector(int /*projector*/) const override { return true; }
  [[nodiscard]] std::string place_of(int projector, int time) const override {
    return fmt::format("{} at time projector {} and sink time {}", paths_.solutions.string(),
                       projector, time);
  }

 private:
  /// The solver spreads the boundary's sign over all links in time.
  [[nodiscard]] Complex phase(int time) const {
    return std::polar(1.0, paths_.layout.boundary == physics::Boundary::antiperiodic
                               ? std::numbers::pi * time / nt_
                               : 0);
  }

  NoisePaths paths_;
  physics::Dilution dilution_;
  std::size_t nt_, vectors_;
  mutable std::unique_ptr<files::RawFile> solutions_;
};

/// The first vectors of a time slice, as [vector, x, y, z, colour].
std::vector<Complex> read_modes(fs::path const& path, std::string const& origin,
                                std::array<int, 3> lattice, std::size_t stored,
                                std::size_t wanted) {
  std::size_t const size = slaph_colours * lattice[0] * lattice[1] * lattice[2];
  return read_values(open_with(path, origin, 1.0 * stored * size,
                               fmt::format("a time slice of {} vectors on {} sites", stored,
                                           fmt::join(lattice, " x "))),
                     0, wanted * size);
}

fs::path vdaggerv_path(fs::path const& pattern, physics::Momentum p, int time) {
  return with_field(with_field(pattern, "p", fmt::format("{}", fmt::join(p, ""))), "t", time);
}

/// Of each time slice. Only one of p and -p is written, and p = 0 not at all.
std::vector<fs::path> slaph_files(fs::path const& pattern, Layout const& layout,
                                  physics::Momentum p) {
  std::vector<fs::path> paths;
  if (!layout.lattice && p == physics::Momentum{}) return paths;
  for (int time = 0; std::cmp_less(time, layout.shape.at(0)); ++time) {
    bool const is_reversed = !is_there(vdaggerv_path(pattern, p, time)) &&
                             is_there(vdaggerv_path(pattern, reversed(p), time));
    paths.push_back(vdaggerv_path(pattern, is_reversed ? reversed(p) : p, time));
  }
  return paths;
}

class SlaphElementals : public ElementalStore {
 public:
  SlaphElementals(fs::path pattern, Layout layout, std::string origin)
      : pattern_(std::move(pattern)),
        layout_(std::move(layout)),
        origin_(std::move(origin)),
        vectors_(layout_.shape.at(1)) {}

  /// Among the momenta with components up to 2.
  [[nodiscard]] Contents contents(int rank) const override {
    Contents found;
    for (int k = 0; rank == 2 && k < 125; ++k) {
      physics::Elemental const meson{
          2, std::string(physics::local_elemental), {k / 25 - 2, k / 5 % 5 - 2, k % 5 - 2}};
      if (has(meson)) found[meson.name].push_back(meson.momentum);
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(
      physics::Elemental const& elemental) const override {
    if (!has(elemental)) return nullptr;
    auto const p = elemental.momentum;
    auto const paths = slaph_files(pattern_, layout_, p);
    return std::make_unique<AssembledArray>(
        place_of(elemental), std::vector{layout_.shape[0], vectors_, vectors_},
        [=, this](int time, Extents extents, std::span<Complex> values) {
          auto const matrix = values.first(extents[0] * extents[1]);
          if (layout_.lattice) return compute(paths[time], *layout_.lattice, p, extents[0], matrix);
          auto const stored =
              paths.empty() ? std::vector<Complex>{}
                            : read_values(open_with(paths[time], origin_, 1.0 * vectors_ * vectors_,
                                                    "a VdaggerV of this shape"),
                                          0, vectors_ * vectors_);
          bool const is_adjoint = !paths.empty() && paths[time] != vdaggerv_path(pattern_, p, time);
          for (std::size_t k = 0; k < matrix.size(); ++k) {
            std::size_t const i = k / extents[1];
            std::size_t const j = k % extents[1];
            matrix[k] = paths.empty() ? Complex(i == j ? 1 : 0)
                        : is_adjoint  ? std::conj(stored[i * vectors_ + j])
                                      : stored[j * vectors_ + i];
          }
        },
        [paths](int time) { return paths.empty() || is_there(paths[time]); });
  }

  [[nodiscard]] std::string place_of(physics::Elemental const& elemental) const override {
    return with_field(pattern_, "p", fmt::format("{}", fmt::join(elemental.momentum, ""))).string();
  }

  [[nodiscard]] std::optional<std::array<int, 3>> lattice() const override {
    return layout_.lattice;
  }

 private:
  [[nodiscard]] bool has(physics::Elemental const& elemental) const {
    if (elemental.rank != 2 || elemental.name != physics::local_elemental) return false;
    auto const paths = slaph_files(pattern_, layout_, elemental.momentum);
    return paths.empty() || std::ranges::any_of(paths, is_there);
  }

  void compute(fs::path const& path, std::array<int, 3> lattice, physics::Momentum p, std::size_t n,
               std::span<Complex> matrix) const {
    auto const modes = read_modes(path, origin_, lattice, vectors_, n);
    std::size_t const size = modes.size() / n;
    std::vector<Complex> phases(size);
    for (std::size_t k = 0; k < size; ++k) {
      double turns = 0;
      for (std::size_t axis = 3, site = k / slaph_colours; axis-- > 0; site /= lattice.at(axis))
        turns += 1.0 * p.at(axis) * (site % lattice.at(axis)) / lattice.at(axis);
      phases[k] = std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    std::vector<Complex> row(size);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t k = 0; k < size; ++k) row[k] = std::conj(modes[i * size + k]) * phases[k];
      for (std::size_t j = 0; j < n; ++j)
        matrix[i * n + j] =
            std::transform_reduce(row.begin(), row.end(), &modes[j * size], Complex{});
    }
  }

  fs::path pattern_;
  Layout layout_;
  std::string origin_;
  std::size_t vectors_;
};

/// The time slices are the files that there are, from 0 on.
EigenvectorFile open_slaph_eigenvectors(fs::path const& pattern, KnownLattice const& known) {
  if (!known || with_field(pattern, "t", 0) == pattern) {
    throw InputError(Problem{
        pattern.string(), "these files have one time slice each, and do not record their lattice",
        "write {t:03d} in the name for the time slice, and pass --lattice"});
  }
  auto const lattice = *known;
  std::size_t const size = slaph_colours * lattice[0] * lattice[1] * lattice[2];
  std::size_t const vectors = std::max<std::size_t>(
      1, files::RawFile(with_field(pattern, "t", 0), "").size() / sizeof(Complex) / size);
  int nt = 1;
  while (is_there(with_field(pattern, "t", nt))) ++nt;
  return {{nt, static_cast<int>(vectors), lattice},
          pattern.string(),
          [=](int time, std::span<Complex> slice, int /*threads*/) {
            auto const modes =
                read_modes(with_field(pattern, "t", time), "", lattice, vectors, vectors);
            auto const [lx, ly, lz] = lattice;
            for (std::size_t k = 0; k < modes.size(); ++k) {
              std::size_t const site = k % size / slaph_colours;
              slice[k - k % size +
                    ((site % lz * ly + site / lz % ly) * lx + site / lz / ly) * slaph_colours +
                    k % slaph_colours] = modes[k];
            }
            return Checksums{};
          }};
}
}  // namespace

Format const& slaph_format() {
  static Format const format{
      .name = "slaph",
      .elementals = {.open = open_store<SlaphElementals>,
                     .keys = {"lattice", "shape"},
                     .files_of_slices = slaph_files},
      .open_noise = [](NoisePaths const& paths) -> std::unique_ptr<NoiseStore> {
        return std::make_unique<SlaphNoise>(paths);
      },
      .open_eigenvectors = open_slaph_eigenvectors};
  return format;
}
}  // namespace quarkloom::formats
