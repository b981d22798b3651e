#include "inputs/stochastic/noise_file.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <utility>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "files/faults.hpp"

namespace quarkloom::inputs {
namespace {
void require_written(files::ComplexArray const& array) {
  std::vector<int> rows(array.shape().front());
  std::iota(rows.begin(), rows.end(), 0);
  if (!array.unwritten(rows).empty())
    throw InputError(
        Problem{array.place(), "this was not written, or only in part", files::unfinished_remedy});
}

void read_rows(files::ComplexArray const& array, std::span<std::size_t const> extents,
               std::span<Complex> values) {
  std::size_t const size = files::volume(extents);
  for (std::size_t row = 0; row < array.shape().front(); ++row) {
    array.read_raw(static_cast<int>(row), extents, values.subspan(row * size, size));
    array.widen(values.subspan(row * size, size));
  }
}
}  // namespace

void require_fit(physics::Dilution const& dilution, int nt, int vectors, std::string const& place) {
  std::array const extents{nt, physics::spins, vectors};
  for (std::size_t axis = 0; auto const& [name, member] : physics::diluted_axes) {
    if (int const extent = extents.at(axis++); !(dilution.*member).fits(extent)) {
      throw InputError(Problem{place,
                               fmt::format("the {} dilution {} does not fit the extent {}", name,
                                           name_of(dilution.*member), extent),
                               "state the scheme of the solver: interlace K needs K up to the "
                               "extent, and block K a K that divides it"});
    }
  }
}

NoiseFile::NoiseFile(formats::NoisePaths const& paths)
    : store_(paths.layout.format->open_noise(paths)),
      description_(store_->describe()),
      noise_(store_->open_noise()) {
  auto const& [nt, boundary, rotation, basis, dilution, eigenvectors_id] = description_;
  auto const& shape = noise_->shape();
  noise_->require_shape(
      shape.size() == 3 && std::cmp_equal(shape[0], nt) && shape[1] == physics::spins,
      fmt::format("[nt, 4, vectors], with nt = {}", nt));
  require_written(*noise_);
  require_fit(dilution, nt, vectors(), noise_->place());
  if (auto const& stated = paths.layout.dilution; stated && *stated != dilution) {
    throw InputError(Problem{paths.solutions.string(),
                             fmt::format("the dilution is {}, but the deck states {}",
                                         name_of(dilution), name_of(*stated)),
                             "correct the key dilution, or remove it"});
  }
  auto const meaning =
      fmt::format("{} {} {} {} {}", nt, name_of(boundary), basis, name_of(dilution), vectors());
  seed_ = hash_bytes(std::as_bytes(std::span(meaning)));
}

std::vector<int> NoiseFile::source_times() const {
  std::vector<int> times;
  for (int time = 0; time < description_.nt; ++time) {
    if (store_->has_projector(projector_of(time))) times.push_back(time);
  }
  return times;
}

std::vector<Complex> NoiseFile::read_noise() const {
  std::vector<Complex> values(files::volume(noise_->shape()));
  read_rows(*noise_, std::span(noise_->shape()).subspan(1), values);
  return values;
}

std::unique_ptr<files::ComplexArray> NoiseFile::open_solution(int projector, int time) const {
  auto solution = store_->open_solution(projector, time);
  if (!solution) return solution;
  auto const& dilution = description_.dilution;
  std::vector<std::size_t> const shape{
      physics::spins, static_cast<std::size_t>(dilution.spin.projectors(physics::spins)),
      noise_->shape().back(), static_cast<std::size_t>(dilution.vector.projectors(vectors()))};
  solution->require_shape(
      solution->shape() == shape,
      fmt::format("{} for the dilution {}", describe_shape(shape), name_of(dilution)));
  require_written(*solution);
  return solution;
}

std::uint64_t NoiseFile::hash(std::span<Complex const> values) const {
  return hash_bytes(std::as_bytes(values), seed_);
}

void read_solution(files::ComplexArray const& solution, std::size_t vectors,
                   std::span<Complex> values) {
  read_rows(solution, std::array{solution.shape()[1], vectors, solution.shape()[3]}, values);
}
}  // namespace quarkloom::inputs
