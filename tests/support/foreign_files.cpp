#include "support/foreign_files.hpp"

#include <fmt/format.h>

#include "support/matrix.hpp"

namespace quarkloom::support {
namespace {
namespace fs = std::filesystem;
using hdf5::check;
using hdf5::Handle;
using Extents = std::vector<std::size_t>;

/// [sink spin, source spin, sink vector, source vector] in the DeGrand-Rossi basis.
Values line(Data const& data, std::size_t to, std::size_t from) {
  Values tau = data.quarks.at("light")[to][from];
  auto const change = support::from_dirac_pauli(physics::GammaBasis::degrand_rossi);
  support::transform_index(change, tau, tau.size() / 4);
  support::transform_index(support::conjugate(change), tau, tau.size() / 16);
  return tau;
}

/// The file's exp(+i n x) is our exp(-i p x).
physics::Momentum in_other_convention(physics::Momentum p, Slip slip) {
  return slip == Slip::momentum_sign ? p : physics::Momentum{-p[0], -p[1], -p[2]};
}

void set(Handle const& group, std::string const& name, hid_t type, Extents const& shape,
         void const* values) {
  if (H5Aexists(group.id(), name.c_str()) > 0) check(H5Adelete(group.id(), name.c_str()));
  Handle const attribute(H5Acreate2(group.id(), name.c_str(), type, hdf5::make_space(shape).id(),
                                    H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, values));
}

void set(Handle const& group, std::string const& name, int value) {
  set(group, name, H5T_NATIVE_INT, {1}, &value);
}

void set(Handle const& group, std::string const& name, std::string const& text) {
  Handle const type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), text.size()));
  set(group, name, type.id(), {1}, text.data());
}

Handle make_group(Handle const& parent, std::string const& name) {
  return Handle(H5Gcreate2(parent.id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void set_list(Handle const& parent, std::string const& name,
              std::vector<std::string> const& items) {
  Handle const group = make_group(parent, name);
  set(group, "_Grid_vector_size", static_cast<int>(items.size()));
  for (std::size_t k = 0; k < items.size(); ++k)
    set(group, fmt::format("{}_{}", name, k), items[k]);
}

Handle make_file(fs::path const& path) {
  fs::create_directories(path.parent_path());
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  set(file, "_Grid_dataset_threshold", 6);
  return file;
}

void store(Handle const& group, std::string const& name, Values const& values, Extents const& shape,
           std::vector<hsize_t> const& chunk, HadronsStyle const& style) {
  Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()));
  if (style.compressed) check(H5Pset_deflate(creation.id(), 1));
  check(H5Pset_fletcher32(creation.id()));
  Handle const dataset(
      H5Dcreate2(group.id(), name.c_str(), hdf5::make_complex_type(style.part, "re", "im").id(),
                 hdf5::make_space(shape).id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
  check(H5Dwrite(dataset.id(), hdf5::make_complex_type(H5T_NATIVE_DOUBLE, "re", "im").id(), H5S_ALL,
                 H5S_ALL, H5P_DEFAULT, values.data()));
}

void write_perambulator(fs::path const& folder, Data const& data, int source,
                        HadronsStyle const& style) {
  std::size_t const nt = data.shape.nt;
  std::size_t const n = data.shape.vectors;
  Values values;
  for (std::size_t t = 0; t < nt; ++t) {
    Values const tau = line(data, style.slip == Slip::sink_time ? (source + t) % nt : t, source);
    for (std::size_t k = 0; k < tau.size(); ++k) {
      auto [i, j, b, a] = std::array{k / 16 / n, k / 16 % n, k / 4 % 4, k % 4};
      if (style.slip == Slip::index_order) std::tie(a, b, i, j) = std::tuple{b, a, j, i};
      values.push_back(tau[((a * 4 + b) * n + i) * n + j]);
    }
  }
  Handle const file = make_file(folder / fmt::format("light.1/iDT_{}.1.h5", source));
  Handle const metadata = make_group(file, "MetaData");
  set(metadata, "Version", "0.1");
  set(metadata, "timeDilutionIndex", source);
  set_list(metadata, "noiseHashes", {"0"});
  set_list(file, "IndexNames", {"nT", "nVec", "nDL", "nNoise", "nDS"});
  std::vector<hsize_t> const extents{nt, n, n, 1, 4, 4};
  set(file, "TensorDimensions", H5T_NATIVE_HSIZE, {6}, extents.data());
  store(file, "Perambulator", values, {nt, n, n, 1, 4, 4}, extents, style);
}

void write_meson_field(fs::path const& folder, physics::Momentum p,
                       std::vector<Values> const& slices, std::size_t n, HadronsStyle style) {
  auto const [px, py, pz] = in_other_convention(p, style.slip);
  Handle const file =
      make_file(folder / fmt::format("rho-rho.1/{}_p{}_{}_{}.h5", style.spin_operator, px, py, pz));
  Handle const field = make_group(file, "DistilMesonField");
  Handle const metadata = make_group(field, "Metadata");
  set(metadata, "Nt", static_cast<int>(slices.size()));
  set(metadata, "Nvec", static_cast<int>(n));
  std::array const momentum{static_cast<float>(px), static_cast<float>(py), static_cast<float>(pz)};
  set(metadata, "Momentum", H5T_NATIVE_FLOAT, {3}, momentum.data());
  set(metadata, "Operator", style.spin_operator);
  set(metadata, "MesonFieldType", "rho-rho");
  set(metadata, "NoiseHashLeft", "0");
  set(metadata, "NoiseHashRight", "0");
  set(metadata, "RelativeSide", "none");
  style.part = H5T_NATIVE_FLOAT;
  for (std::size_t t = 0; t < slices.size(); ++t) {
    Values block(16 * n * n);
    for (std::size_t k = 0; k < 4 * n * n; ++k) {
      auto const [i, j, a] = std::array{k / 4 / n, k / 4 % n, k % 4};
      double const gamma = style.spin_operator == "Gamma5" && a >= 2 ? -1 : 1;
      block[(4 * i + a) * 4 * n + 4 * j + a] = gamma * slices[t][i * n + j];
    }
    store(make_group(field, std::to_string(t)), fmt::format("{0}-{0}", t), block, {4 * n, 4 * n},
          {n, n}, style);
  }
}

Handle open_group(fs::path const& path, char const* group) {
  return Handle(
      H5Gopen2(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)).id(), group, H5P_DEFAULT));
}
}  // namespace

void write_hadrons(fs::path const& folder, Data const& data, HadronsStyle const& style) {
  for (int source = 0; source < data.shape.nt; ++source)
    write_perambulator(folder, data, source, style);
  fs::remove_all(folder / "rho-rho.1");
  for (auto const& [elemental, slices] : data.elementals) {
    if (elemental.rank != 2 || elemental.name != "local") continue;
    write_meson_field(folder, elemental.momentum, slices, data.shape.vectors, style);
  }
}

void set_grid_text(fs::path const& path, char const* group, char const* name,
                   std::string const& text) {
  set(open_group(path, group), name, text);
}

void set_grid_integer(fs::path const& path, char const* group, char const* name, int value) {
  set(open_group(path, group), name, value);
}

void write_easy_distillation(fs::path const& folder, Data const& data,
                             std::vector<physics::Momentum> const& momenta, NpyStyle const& style,
                             Slip slip) {
  std::size_t const nt = data.shape.nt;
  std::size_t const n = data.shape.vectors;
  Values all;
  for (std::size_t source = 0; source < nt; ++source) {
    Values one;
    for (std::size_t dt = 0; dt < nt; ++dt) {
      Values const tau = line(data, slip == Slip::sink_time ? dt : (source + dt) % nt, source);
      one.insert(one.end(), tau.begin(), tau.end());
    }
    support::write_npy(folder / fmt::format("1.t{:03d}.peram", source), {nt, 4, 4, n, n}, one,
                       style);
    all.insert(all.end(), one.begin(), one.end());
  }
  support::write_npy(folder / "1.peram", {nt, nt, 4, 4, n, n}, all, style);

  // Index 4 + 3 a + b is direction a and then b.
  std::map<std::string, std::size_t> const index_of{
      {"local", 0}, {"Dy", 2}, {"Dzx", 4 + 3 * 2 + 0}};
  Values phi(13 * momenta.size() * nt * n * n, 7);
  for (auto const& [elemental, slices] : data.elementals) {
    if (elemental.rank != 2) continue;
    std::size_t const p =
        std::ranges::find(momenta, in_other_convention(elemental.momentum, slip)) - momenta.begin();
    for (std::size_t k = 0; k < nt * n * n; ++k) {
      auto [t, i, j] = std::array{k / n / n, k / n % n, k % n};
      if (slip == Slip::index_order) std::swap(i, j);
      phi.at((index_of.at(elemental.name) * momenta.size() + p) * nt * n * n + k) =
          slices[t][i * n + j];
    }
  }
  support::write_npy(folder / "1.meson", {13, momenta.size(), nt, n, n}, phi, style);
}
}  // namespace quarkloom::support
