#include "support/input_files.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "support/emulated_gpu.hpp"

namespace quarkloom::support {
using hdf5::check;
using hdf5::Handle;

Values random_values(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Values values(count);
  for (auto& value : values) value = {uniform(engine), uniform(engine)};
  return values;
}

Values sandwich(physics::SpinMatrix const& left, Values const& tau,
                physics::SpinMatrix const& right) {
  std::size_t const size = tau.size() / 16;
  Values result(tau.size());
  for (std::size_t k = 0; k < size; ++k) {
    physics::SpinMatrix entry;
    for (std::size_t b = 0; b < 16; ++b) entry.entries[b] = tau[b * size + k];
    entry = left * entry * right;
    for (std::size_t b = 0; b < 16; ++b) result[b * size + k] = entry.entries[b];
  }
  return result;
}

Values adjoint_of(Values const& matrix, std::size_t blocks, std::size_t n) {
  Values result(matrix.size());
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    std::size_t const block = k / (n * n);
    std::size_t const mirrored = block % blocks * blocks + block / blocks;
    result[k] = std::conj(matrix[(mirrored * n + k % n) * n + k / n % n]);
  }
  return result;
}

Values row_of(Values const& values, std::size_t rows, std::size_t index) {
  auto const row = std::span(values).subspan(index * values.size() / rows, values.size() / rows);
  return {row.begin(), row.end()};
}

namespace {
struct Fetched {
  Values values;
  std::string verdict;
};

/// On the host, unless there is a `gpu`.
Fetched fetch_on(kernels::Device* gpu, inputs::Inputs const& inputs, inputs::Request const& request,
                 std::size_t block_size) {
  std::vector<Complex*> blocks(std::holds_alternative<inputs::LineRequest>(request) ? 16 : 1);
  Fetched fetched{Values(blocks.size() * block_size, std::numeric_limits<double>::quiet_NaN())};
  auto const bytes = std::as_writable_bytes(std::span(fetched.values));
  auto const queue = gpu != nullptr ? gpu->make_queue() : nullptr;
  auto const pool = gpu != nullptr ? gpu->allocate(bytes.size()) : nullptr;
  auto* const start = reinterpret_cast<Complex*>(pool ? pool.get() : bytes.data());
  for (std::size_t b = 0; b < blocks.size(); ++b) blocks[b] = start + b * block_size;
  Values staging(inputs.staging_size(request), 7);
  inputs.read(request, staging);
  if (gpu == nullptr) {
    inputs.convert(request, staging, blocks);
    return fetched;
  }
  fetched.verdict = refusal([&] { inputs.convert(request, staging, blocks, queue.get()); });
  kernels::Copy const back{bytes.data(), pool.get(), bytes.size()};
  queue->copy({&back, 1});
  queue->wait();
  return fetched;
}
}  // namespace

Values fetch(inputs::Inputs const& inputs, inputs::Request const& request, std::size_t block_size) {
  auto vendor = make_emulated_vendor();
  if (!vendor) return fetch_on(nullptr, inputs, request, block_size).values;
  auto const gpu = kernels::make_gpu_device(std::move(vendor), 1);
  auto const [on_gpu, verdict] = fetch_on(gpu.get(), inputs, request, block_size);
  try {
    auto values = fetch_on(nullptr, inputs, request, block_size).values;
    EXPECT_EQ(verdict, "");
    EXPECT_LE(largest_difference(on_gpu, values), 1e-14 * largest_magnitude(values));
    return values;
  } catch (InputError const& error) {
    EXPECT_EQ(verdict, error.what());
    throw;
  }
}

inputs::ElementalNeeds need(int rank, char const* name, physics::Momentum momentum,
                            char const* place) {
  physics::Elemental const elemental{rank, name, momentum};
  return {elemental, place};
}

Editor::Editor(std::filesystem::path const& path)
    : file_(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)) {}

void Editor::remove(std::string const& name) const {
  check(H5Ldelete(file_.id(), name.c_str(), H5P_DEFAULT));
}

void Editor::remove_attribute(char const* name) const { check(H5Adelete(file_.id(), name)); }

void Editor::set_attribute(char const* name, hid_t type, std::vector<std::size_t> const& shape,
                           void const* value) const {
  if (H5Aexists(file_.id(), name) > 0) remove_attribute(name);
  Handle const attribute(
      H5Acreate2(file_.id(), name, type, hdf5::make_space(shape).id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, value));
}

void Editor::set_attribute(char const* name, int value) const {
  set_attribute(name, H5T_NATIVE_INT, {}, &value);
}

void Editor::set_attribute(char const* name, std::string const& value) const {
  Handle const type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), value.size()));
  set_attribute(name, type.id(), {1}, value.data());
}

void Editor::store(std::string const& name, Values const& values,
                   std::vector<std::size_t> const& shape, Storage const& storage) const {
  if (hdf5::exists(file_, name)) remove(name);
  Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
  if (!storage.chunk.empty()) {
    check(H5Pset_chunk(creation.id(), static_cast<int>(shape.size()), storage.chunk.data()));
    check(H5Pset_deflate(creation.id(), 1));
    check(H5Pset_fletcher32(creation.id()));
  }
  Handle const type = hdf5::make_complex_type(storage.part, storage.real, storage.imaginary);
  Handle const given = hdf5::make_complex_type(H5T_NATIVE_DOUBLE, storage.real, storage.imaginary);
  if (storage.fill) check(H5Pset_fill_value(creation.id(), given.id(), &*storage.fill));
  Handle const space = hdf5::make_space(shape);
  Handle const dataset(H5Dcreate2(file_.id(), name.c_str(), type.id(), space.id(), H5P_DEFAULT,
                                  creation.id(), H5P_DEFAULT));
  std::vector<hsize_t> count(shape.begin(), shape.end());
  count[0] = storage.rows_written.value_or(count[0]);
  if (count[0] == 0) return;
  std::vector<hsize_t> const start(shape.size());
  check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(),
                            nullptr));
  check(H5Dwrite(dataset.id(), given.id(), space.id(), space.id(), H5P_DEFAULT, values.data()));
}

namespace {
Values antisymmetric_slices(std::size_t slices, std::size_t n) {
  Values const seed = random_values(slices * n * n * n, 5);
  Values values(seed.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    auto const entry = [&](std::size_t i, std::size_t j, std::size_t k) {
      return seed[((at / (n * n * n) * n + i) * n + j) * n + k];
    };
    auto const [i, j, k] = std::array{at / (n * n) % n, at / n % n, at % n};
    values[at] = entry(i, j, k) + entry(j, k, i) + entry(k, i, j) - entry(j, i, k) -
                 entry(i, k, j) - entry(k, j, i);
  }
  return values;
}
}  // namespace

InputFiles::InputFiles()
    : perambulators{{nt, n, physics::Boundary::antiperiodic}, physics::GammaBasis::dirac_pauli, {}},
      elementals{nt, n, {}},
      needs{.quarks = {{"light", light, true, {{Side::sink, Side::source}}, "deck:3"}},
            .elementals_path = phi,
            .elementals_place = "deck:4",
            .elementals = {need(2, "local", {0, 0, 0}, "deck:10"),
                           need(2, "local", {0, 0, 1}, "deck:11"),
                           need(2, "local", {0, 0, -1}, "deck:12"),
                           need(2, "D3", {0, 0, 0}, "deck:13"),
                           need(3, "local", {0, 0, 0}, "deck:14"),
                           need(3, "D3", {0, 0, 0}, "deck:15")},
            .vectors_place = "deck:5",
            .sources = {0, 3},
            .separations = {0, 1, 2},
            .sources_place = "deck:20",
            .separations_place = "deck:21"} {
  auto const g5 = physics::gamma(5);
  for (int t0 = 0; t0 < nt; ++t0) {
    Values values = random_values(n * n * 16 * nt, 10 + t0);
    Values const mirror = sandwich(g5, adjoint_of(row_of(values, nt, 0), 4, n), g5);
    for (std::size_t k = 0; k < mirror.size(); ++k) values[k] += mirror[k];
    perambulators.sources[t0] = values;
  }
  elemental(moving) = random_values(nt * n * n, 1);
  for (int t = 0; t < nt; ++t) {
    Values const slice = row_of(elemental(moving), nt, t);
    Values const mirror = adjoint_of(slice, 1, n);
    for (std::size_t k = 0; k < slice.size(); ++k) {
      elemental(opposite).push_back(mirror[k]);
      elemental(at_rest).push_back(slice[k] + mirror[k]);
    }
  }
  elemental(derivative) = random_values(nt * n * n, 2);
  elemental(baryon) = antisymmetric_slices(nt, n);
  elemental(other_baryon) = random_values(nt * n * n * n, 3);
  write();
}

void InputFiles::write() const {
  formats::write_perambulators(light, perambulators, true);
  formats::write_elementals(phi, elementals, true);
}

Values& InputFiles::elemental(Index index) {
  return elementals.elementals[needs.elementals.at(index).elemental];
}

Values InputFiles::line(int t0, int row) const {
  return sandwich(physics::gamma(5), row_of(perambulators.sources.at(t0), nt, row),
                  physics::unit_matrix());
}

std::string InputFiles::report() const {
  testing::internal::CaptureStderr();
  Problems problems;
  inputs::Inputs const inputs(needs, problems);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  return refusal([&] { problems.throw_if_any(); });
}

Values InputFiles::fetch_line(int to, int from) const {
  Problems problems;
  inputs::Inputs const inputs(needs, problems);
  problems.throw_if_any();
  std::size_t const vectors = inputs.geometry().vectors;
  return fetch(inputs, inputs::LineRequest{0, to, from}, vectors * vectors);
}

Values InputFiles::fetch_elemental(Index index, int time) const {
  Problems problems;
  inputs::Inputs const inputs(needs, problems);
  problems.throw_if_any();
  std::size_t const vectors = inputs.geometry().vectors;
  return fetch(inputs, inputs::ElementalRequest{index, time},
               vectors * vectors * (needs.elementals.at(index).elemental.rank == 3 ? vectors : 1));
}

void InputFiles::check_hermiticity() const {
  Problems problems;
  inputs::Inputs const inputs(needs, problems);
  problems.throw_if_any();
  inputs.check_hermiticity(needs.sources);
}
}  // namespace quarkloom::support
