#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "files/input_file.hpp"
#include "formats/grid_group.hpp"
#include "formats/hadrons.hpp"
#include "hdf5/complex_dataset.hpp"

namespace quarkloom::formats::hadrons {
namespace {
namespace fs = std::filesystem;
constexpr int largest_number = 1'000'000;  // of time slices or vectors, or in a momentum

[[noreturn]] void refuse_field(std::string const& place, std::string const& cause) {
  throw InputError(Problem{place, cause,
                           "use the rho-rho fields with the operator Identity that "
                           "MDistil::DistilMesonFieldFixed writes in exact distillation"});
}

std::string block_name(int t) { return fmt::format("{0}/{1}/{1}-{1}", meson_field_group, t); }

bool has_block(hdf5::Handle const& file, fs::path const& path, int t) {
  return hdf5::reading(path.string(), [&] { return hdf5::exists(file, block_name(t)); });
}

hdf5::ComplexDataset open_block(hdf5::Handle const& file, fs::path const& path, int t,
                                std::size_t vectors) {
  auto block = hdf5::ComplexDataset::open(file, path, block_name(t));
  if (block.shape() != std::vector{spins * vectors, spins * vectors}) {
    refuse_field(
        block.place(),
        fmt::format(
            "the shape is {}, but full dilution of spin and {} vectors gives {} on each side",
            describe_shape(block.shape()), vectors, spins * vectors));
  }
  return block;
}

/// Each time slice is a dataset M[4 i + a, 4 j + b] = Gamma[a, b] Phi[i, j]. They are opened as
/// they are read, since each open one would keep its own cache.
class Slices : public files::ComplexArray {
 public:
  Slices(hdf5::Handle file, fs::path path, std::size_t nt, std::size_t vectors,
         hdf5::ComplexDataset const& first)
      : files::ComplexArray(path.string(), {nt, vectors, vectors}, first.single_precision(),
                            first.fill()),
        file_(std::move(file)),
        path_(std::move(path)) {}

  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& rows) const override {
    std::vector<int> lines(spins * shape().back());
    std::iota(lines.begin(), lines.end(), 0);
    std::vector<int> missing = rows;
    std::erase_if(missing, [&](int t) {
      return has_block(file_, path_, t) && block(t).unwritten(lines).empty();
    });
    return missing;
  }

  void read_raw(int row, std::span<std::size_t const> extents,
                std::span<Complex> values) const override {
    auto const turn = hdf5::take_turn();
    if (!has_block(file_, path_, row)) {
      // As HDF5 reads what was never written.
      std::ranges::fill(values, Complex{});
      return;
    }
    std::array const corner{spins * extents[0], spins * extents[1]};
    std::vector<Complex> stored(corner[0] * corner[1]);
    block(row).read_corner(corner, stored);
    auto const* const in = std::as_bytes(std::span(stored)).data();
    auto* out = std::as_writable_bytes(values).data();
    for (std::size_t i = 0; i < corner[0]; i += spins) {
      for (std::size_t j = 0; j < corner[1]; j += spins, out += value_bytes()) {
        std::memcpy(out, in + (i * corner[1] + j) * value_bytes(), value_bytes());
      }
    }
  }

 private:
  [[nodiscard]] hdf5::ComplexDataset block(int t) const {
    auto found = open_block(file_, path_, t, shape().back());
    if (found.single_precision() != single_precision()) {
      refuse_field(found.place(), "the precision differs from that of the first time slice");
    }
    return found;
  }

  hdf5::Handle file_;
  fs::path path_;
};

void require_exact_rho_rho(GridGroup const& metadata) {
  if (auto const type = metadata.text("MesonFieldType"); lower_case(type) != "rho-rho") {
    refuse_field(
        metadata.place(),
        fmt::format(
            "MesonFieldType is '{:.40}', not rho-rho; a phi side already holds a perambulator",
            printable(type)));
  }
  if (auto const side = metadata.text("RelativeSide"); lower_case(side) != "none") {
    refuse_field(metadata.place(),
                 fmt::format("RelativeSide is '{:.40}', not none", printable(side)));
  }
  if (metadata.text("NoiseHashLeft") != "0" || metadata.text("NoiseHashRight") != "0") {
    refuse_field(metadata.place(), "the vectors hold stochastic noise");
  }
}

physics::Momentum read_momentum(GridGroup const& metadata) {
  auto const n = metadata.numbers("Momentum", 3);
  if (!std::ranges::all_of(
          n, [](double x) { return x == std::trunc(x) && std::abs(x) <= largest_number; })) {
    refuse_field(metadata.place(),
                 fmt::format("Momentum is ({}), which is not in whole units", fmt::join(n, ",")));
  }
  return reversed({static_cast<int>(n[0]), static_cast<int>(n[1]), static_cast<int>(n[2])});
}

std::string file_stem(std::string_view spin_operator, physics::Momentum p) {
  return fmt::format("{}_p{}", spin_operator, fmt::join(reversed(p), "_"));
}

/// The momentum that the name of a file would stand for, if it were one of ours.
physics::Momentum momentum_in(std::string const& name) {
  physics::Momentum n{};
  std::size_t position = name.find("_p") + 1;
  for (int& component : n) {
    if (position >= name.size()) break;
    short value = 0;  // NOLINT(google-runtime-int): small enough to change sign
    position =
        std::from_chars(&name[position + 1], name.data() + name.size(), value).ptr - name.data();
    component = value;
  }
  return reversed(n);
}

class Elementals : public ElementalStore {
 public:
  Elementals(fs::path folder, std::string origin)
      : folder_(std::move(folder)), origin_(std::move(origin)) {
    std::error_code error;
    fs::directory_iterator const entries(folder_, error);
    if (error) {
      throw InputError(
          Problem{folder_.string(), "cannot open the folder of meson fields: " + error.message(),
                  "name a folder such as rho-rho.{cfg}: " + files::path_remedy(origin_)});
    }
    std::set<std::string> others;
    for (auto const& entry : entries) {
      std::string const name = entry.path().filename();
      auto const p = momentum_in(name);
      auto const names_it = [&](auto spin) { return name == file_stem(spin, p) + ".h5"; };
      if (std::ranges::any_of(spin_operators, names_it)) {
        momenta_.insert(p);
      } else {
        others.insert(name);
      }
    }
    if (!momenta_.empty()) return;
    bool const noise = std::ranges::any_of(others, [](std::string const& name) {
      return name.find("_n", name.find("_p")) != std::string::npos;
    });
    refuse_field(
        folder_.string(),
        fmt::format(
            "there is no Identity_p<px>_<py>_<pz>.h5 or the like for Gamma5{}; the folder holds {}",
            noise ? ", only fields with stochastic noise" : "",
            list_words({others.begin(), others.end()}, 4)));
  }

  [[nodiscard]] Contents contents(int rank) const override {
    if (rank != 2) return {};
    return {{std::string(physics::local_elemental), {momenta_.begin(), momenta_.end()}}};
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(
      physics::Elemental const& elemental) const override {
    if (elemental.rank != 2 || elemental.name != physics::local_elemental ||
        !momenta_.contains(elemental.momentum))
      return nullptr;
    auto const path = meson_field_path(folder_, elemental.momentum);
    auto field = open_meson_field(path, origin_);
    if (auto const stem = file_stem(field.spin_operator, field.momentum);
        lower_case(stem) != lower_case(path.stem().string())) {
      throw InputError(
          Problem{path.string(),
                  fmt::format("Operator and Momentum are those of {:.80}.h5", printable(stem)),
                  "give the file its own name again"});
    }
    return std::move(field.slices);
  }

  [[nodiscard]] std::string place_of(physics::Elemental const& elemental) const override {
    if (elemental.name != physics::local_elemental)
      return fmt::format("{} in {}", elemental.name, folder_.string());
    return meson_field_path(folder_, elemental.momentum).string();
  }

 private:
  fs::path folder_;
  std::string origin_;
  std::set<physics::Momentum> momenta_;
};
}  // namespace

fs::path meson_field_path(fs::path const& folder, physics::Momentum p) {
  auto const path_for = [&](std::string_view spin) {
    return folder / (file_stem(spin, p) + ".h5");
  };
  for (auto const spin : spin_operators) {
    if (std::error_code ignored; fs::exists(path_for(spin), ignored)) return path_for(spin);
  }
  return path_for(spin_operators.front());
}

MesonField open_meson_field(fs::path const& path, std::string const& origin) {
  hdf5::Handle file = hdf5::open_file(path, origin);
  GridGroup const metadata(file, path, fmt::format("{}/Metadata", meson_field_group));
  require_exact_rho_rho(metadata);
  int const nt = metadata.integer("Nt");
  int const vectors = metadata.integer("Nvec");
  if (std::min(nt, vectors) < 1 || std::max(nt, vectors) > largest_number) {
    refuse_field(metadata.place(), fmt::format("Nt is {} and Nvec is {}", nt, vectors));
  }
  int first = 0;
  while (first < nt && !has_block(file, path, first)) ++first;
  if (first == nt) refuse_field(place_in(path, meson_field_group), "there is no block <t>/<t>-<t>");
  auto const block = open_block(file, path, first, vectors);
  MesonField field{metadata.text("Operator"), read_momentum(metadata), nullptr};
  field.slices = std::make_unique<Slices>(std::move(file), path, nt, vectors, block);
  return field;
}

std::unique_ptr<ElementalStore> open_elementals(fs::path const& folder, Layout const& /*layout*/,
                                                std::string const& origin) {
  return std::make_unique<Elementals>(folder, origin);
}
}  // namespace quarkloom::formats::hadrons
