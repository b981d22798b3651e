#include "inputs/input_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "formats/own_layout.hpp"
#include "inputs/elemental_file.hpp"
#include "inputs/inserted_file.hpp"
#include "inputs/perambulator_file.hpp"
#include "inputs/stochastic/noise_file.hpp"

namespace quarkloom::inputs {
std::uint64_t seed_of(physics::GammaBasis basis, int nt, physics::Boundary boundary) {
  auto const meaning = fmt::format("{} {} {}", name_of(basis), nt, name_of(boundary));
  return hash_bytes(std::as_bytes(std::span(meaning)));
}

std::uint64_t seed_of(PerambulatorFile const& file) {
  return seed_of(file.basis(), file.nt(), file.boundary());
}

std::uint64_t hash_row(files::ComplexArray const& array, std::span<Complex const> values,
                       std::uint64_t seed) {
  return hash_bytes(std::as_bytes(values).first(values.size() * array.value_bytes()), seed);
}

InputArray::InputArray(QuarkNeeds const& quark, int source_time) : spin_axes_(2) {
  auto const file = std::make_shared<PerambulatorFile>(quark);
  if (!std::ranges::binary_search(file->source_times(), source_time)) {
    throw InputError(Problem{quark.path.string(),
                             fmt::format("the source time t0_{} is missing", source_time),
                             "restore the file, or remove all of it"});
  }
  values_ = {file, &file->open_source(source_time)};
  basis_ = name_of(file->basis());
  seed_ = seed_of(*file);
}

InputArray::InputArray(std::filesystem::path const& path, std::string const& origin,
                       formats::Layout const& layout, physics::Elemental const& elemental) {
  struct Opened {
    ElementalFile file;
    std::unique_ptr<files::ComplexArray> values;
  };
  auto const opened = std::make_shared<Opened>(ElementalFile(path, origin, layout), nullptr);
  opened->values = opened->file.open_dataset(elemental);
  if (!opened->values) {
    throw InputError(Problem{path.string(), formats::elemental_path(elemental) + " is missing",
                             "restore the file, or remove all of it"});
  }
  values_ = {opened, opened->values.get()};
}

InputArray::InputArray(std::filesystem::path const& path, std::string const& origin,
                       std::string const& inserted_line)
    : spin_axes_(2) {
  auto const file = std::make_shared<InsertedFile>(path, origin);
  auto const* const dataset = file->open(inserted_line);
  if (dataset == nullptr) {
    throw InputError(Problem{path.string(), printable(inserted_line) + " is missing",
                             "restore the file, or remove all of it"});
  }
  values_ = {file, &dataset->values};
  seed_ = file->seed();
  rows_ = dataset->rows;
}

InputArray::InputArray(formats::NoisePaths const& paths, std::optional<int> projector)
    : noise_(std::make_shared<NoiseFile>(paths)), projector_(projector) {}

InputArray::InputArray(std::vector<PropagatorNeeds> const& propagators) {
  Problems problems;
  propagator_ = std::make_shared<Propagators>(propagators, std::vector<int>{}, "", problems);
  problems.throw_if_any();
}

std::optional<std::uint64_t> InputArray::hash(int row, std::optional<int> vectors) const {
  if (noise_) {
    if (!projector_) return noise_->hash(noise_->read_noise());
    int const n = vectors.value_or(noise_->vectors());
    auto const& [nt, boundary, rotation, basis, dilution, eigenvectors_id] = noise_->description();
    if (row >= nt || n > noise_->vectors() || *projector_ >= dilution.time.projectors(nt))
      return {};
    auto const solution = noise_->open_solution(*projector_, row);
    if (!solution) return {};
    std::vector<Complex> values(files::volume(solution->shape()) / noise_->vectors() * n);
    read_solution(*solution, n, values);
    return noise_->hash(values);
  }
  if (propagator_) {
    if (row >= propagator_->geometry().nt) return {};
    return propagator_->hash_slice(propagator_->size() - 1, row);
  }
  if (!rows_.empty()) {
    if (!rows_.contains(row)) return {};
    row = rows_.at(row);
  }
  auto const& shape = values_->shape();
  std::vector<std::size_t> extents(shape.size() - 1, vectors ? *vectors : shape.back());
  if (std::cmp_greater_equal(row, shape.front()) || extents.back() > shape.back()) return {};
  std::fill_n(extents.begin(), spin_axes_, physics::spins);
  std::vector<Complex> raw(files::volume(extents));
  values_->read_raw(row, extents, raw);
  return hash_row(*values_, raw, seed_);
}
}  // namespace quarkloom::inputs
