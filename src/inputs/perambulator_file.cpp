#include "inputs/perambulator_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
using physics::Side;
constexpr double hermiticity_tolerance = 1e-3;

bool has_line(QuarkNeeds const& quark, LineEnds ends) {
  return std::ranges::any_of(
      quark.lines, [&](LineEnds line) { return line.to == ends.to && line.from == ends.from; });
}

void check_rows(files::ComplexArray const& dataset, std::set<int> const& needed) {
  std::vector<int> const rows(needed.begin(), needed.end());
  if (std::cmp_greater_equal(rows.back(), dataset.shape()[0])) {
    throw InputError(Problem{
        dataset.place(),
        fmt::format("there are only {} rows, but row {} is needed (the row of a line is its sink "
                    "time minus its source time, modulo nt)",
                    dataset.shape()[0], rows.back()),
        "narrow time.separations, or compute the perambulators to more sink times"});
  }
  if (auto const unwritten = dataset.unwritten(rows); !unwritten.empty()) {
    throw InputError(Problem{dataset.place(),
                             "these rows were never written: " + list_integers(unwritten),
                             files::unfinished_remedy});
  }
}

/// Makes the 4 x 4 matrix of n x n blocks hermitian. Returns the squared norm that M - M^dagger
/// had.
double make_hermitian(std::span<Complex> blocks, std::size_t n) {
  double miss = 0;
  for (std::size_t a = 0; a < spins; ++a) {
    for (std::size_t b = a; b < spins; ++b) {
      miss += (a == b ? 1 : 2) * average_with_adjoint(&blocks[(spins * a + b) * n * n],
                                                      &blocks[(spins * b + a) * n * n], n);
    }
  }
  return miss;
}
}  // namespace

PerambulatorFile::PerambulatorFile(QuarkNeeds quark)
    : quark_(std::move(quark)),
      store_(quark_.layout.format->perambulators.open(paths_of(quark_))),
      found_(store_->describe()),
      rotation_(found_.basis),
      reflection_(found_.basis, true),
      gaps_(found_.basis, quark_.used_spins, "vector") {}

files::ComplexArray const& PerambulatorFile::open_source(int t0) {
  auto dataset = store_->open(t0);
  auto const& shape = dataset->shape();
  dataset->require_shape(
      shape.size() == 5 && std::cmp_less_equal(shape[0], nt()) && shape[1] == spins &&
          shape[2] == spins && shape[3] == shape[4],
      fmt::format("[rows, 4, 4, vectors, vectors], with at most nt = {} rows", nt()));
  return *opened_.insert_or_assign(t0, std::move(dataset)).first->second;
}

void PerambulatorFile::open_needed(Times const& times, Problems& problems) {
  std::vector<int> missing;
  files::DatasetFaults faults;
  for (auto const& entry : needed_rows(quark_, times, nt())) {
    if (std::ranges::binary_search(source_times(), entry.first)) {
      faults.collect([&] { check_rows(open_source(entry.first), entry.second); });
    } else {
      missing.push_back(entry.first);
    }
  }
  report_missing(missing, times, problems);
  faults.report(problems);
}

void PerambulatorFile::report_missing(std::vector<int> const& missing, Times const& times,
                                      Problems& problems) const {
  std::vector<int> sources;
  std::vector<int> sinks;
  for (int const t : missing) {
    (times.sources.contains(t) ? sources : sinks).push_back(t);
  }
  auto const describe = [&](std::vector<int> const& absent) {
    return fmt::format("quark {} lacks {} (the file has the source times {})", quark_.name,
                       absent.size() == 1 ? fmt::format("the source time t0_{}", absent[0])
                                          : "the source times " + list_integers(absent),
                       list_integers(source_times()));
  };
  std::string const& place = found_.place;
  if (!sources.empty()) {
    problems.add({place, describe(sources),
                  "choose time.sources among those in the file, or compute the missing ones"});
  }
  if (sinks.empty()) return;
  bool const loops = has_line(quark_, {Side::sink, Side::sink});
  bool const backward = has_line(quark_, {Side::source, Side::sink});
  problems.add(
      {place,
       fmt::format("{}; every sink time must be a source time too, because {}{}{}", describe(sinks),
                   loops ? "a diagram has a line from the sink to itself" : "",
                   loops && backward ? " and " : "",
                   backward ? "g5_hermitian is false, so backward lines are read" : ""),
       fmt::format("compute the missing source times, narrow time.separations, or {}",
                   loops ? "drop the operators that need such lines"
                         : "remove g5_hermitian: false if the action has that symmetry")});
}

void PerambulatorFile::read(LineRequest const& line, std::size_t vectors,
                            std::span<Complex> staging) const {
  auto const& dataset = *opened_.at(line.from);
  int const row = physics::wrap(line.to - line.from, nt());
  std::array const extents{spins, spins, vectors, vectors};
  dataset.read_raw(row, extents, staging);
  if (!quark_.vouched.zeros) blank_rows_.check(dataset, row, extents, staging);
}

bool PerambulatorFile::convert_on(tensor::Converter& device, LineRequest const& line,
                                  std::size_t vectors, std::span<Complex const> raw,
                                  std::span<Complex* const> blocks) const {
  using Symmetry = tensor::Conversion::Symmetry;
  auto const& dataset = *opened_.at(line.from);
  bool const hermitian = quark_.g5_hermitian && line.to == line.from;
  tensor::RawValues const values{raw.data(), dataset.single_precision(), dataset.fill()};
  tensor::Conversion conversion{
      hermitian ? Symmetry::adjoint : Symmetry::none,      values, values, spins, vectors, vectors,
      (line.is_reflected ? reflection_ : rotation_).sums()};
  std::ranges::copy(blocks.first(spin_blocks), conversion.results.begin());
  auto const survey = device.convert(conversion);
  if (!std::isnormal(survey.norm) ||
      !(std::sqrt(survey.miss / survey.norm) < hermiticity_tolerance / 2))
    return false;
  std::array<Complex, spin_blocks> first_entries;
  for (std::size_t b = 0; b < spin_blocks; ++b)
    first_entries.at(b) = dataset.value_at(raw, b * vectors * vectors);
  return quark_.vouched.zeros || (survey.oddities == 0 && gaps_.starts_whole(first_entries));
}

void PerambulatorFile::convert(LineRequest const& line, std::size_t vectors,
                               std::span<Complex> staging, std::span<Complex* const> blocks,
                               tensor::Converter* device) const {
  auto const& dataset = *opened_.at(line.from);
  int const row = physics::wrap(line.to - line.from, nt());
  bool const hermitian = quark_.g5_hermitian && row == 0;
  if (device != nullptr) {
    if (convert_on(*device, line, vectors, staging, blocks)) return;
    blocks = no_blocks;
  }
  dataset.widen(staging);
  if (all_zero(staging)) {
    throw InputError(Problem{dataset.place(),
                             fmt::format("row {} is all zeros, as if it was never written", row),
                             files::unfinished_remedy});
  }
  if (!quark_.vouched.zeros) {
    if (auto const gap = gaps_.find(staging, vectors, dataset.fill()); !gap.empty())
      throw InputError(files::partly_written(dataset.place(), fmt::format("row {}", row), gap));
  }
  auto const& rotation = line.is_reflected ? reflection_ : rotation_;
  double const norm =
      hermitian ? rotation.apply_in_place(staging) : rotation.apply(staging, blocks);
  if (!std::isfinite(norm)) throw InputError(files::not_finite(dataset.place(), "row", row));
  if (!hermitian) return;

  double const miss = std::sqrt(make_hermitian(staging, vectors) / norm);
  if (miss > hermiticity_tolerance) {
    throw InputError(Problem{
        dataset.place(),
        fmt::format("tau(t0, t0) misses g5-hermiticity by {:.1e} (relative Frobenius norm), and "
                    "the limit is {:.0e}",
                    miss, hermiticity_tolerance),
        fmt::format("{}; for an action without that symmetry, such as twisted mass, set "
                    "g5_hermitian: false on quark {}",
                    found_.hermiticity_advice, quark_.name)});
  }
  std::size_t const size = vectors * vectors;
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (blocks[b] != nullptr) std::copy_n(&staging[b * size], size, blocks[b]);
  }
}
}  // namespace quarkloom::inputs
