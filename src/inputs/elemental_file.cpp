#include "inputs/elemental_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "formats/own_layout.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
constexpr double symmetry_tolerance = 1e-5;

// An elemental that should vanish, as some do in the free field, is all rounding noise and has no
// symmetry. Its scale is known all the same: with normalised vectors, the terms of a local entry
// add up to at most about 1 in magnitude, and real entries are above 1e-6 on the largest lattices.
// This floor and single_noise are root mean squares over the entries.
constexpr double double_noise = 1e-14;

/// Squared Frobenius norms of a time slice and of its departure from a symmetry.
struct Departure {
  double norm, miss;
  std::size_t entries;
  bool single_precision;

  [[nodiscard]] double relative() const { return std::sqrt(miss / norm); }

  [[nodiscard]] bool acceptable() const {
    auto const rms = [&](double sum) { return std::sqrt(sum / static_cast<double>(entries)); };
    // A miss of single_noise could be a real fault in a small baryon, so there the whole slice has
    // to be below the floor.
    return rms(miss) <= double_noise || (single_precision && rms(norm) <= single_noise) ||
           relative() <= symmetry_tolerance;
  }
};

std::string describe_symmetry(physics::Elemental const& elemental) {
  constexpr physics::DeclaredDerivatives declared{true, true};
  bool const is_local = elemental.name == physics::local_elemental;
  if (auto const adjoint = physics::adjoint_of(elemental, declared)) {
    return is_local ? "Phi(-p) = Phi(p)^dagger"
                    : fmt::format("{}(-p) = {}{}(p)^dagger", adjoint->elemental.name,
                                  adjoint->sign < 0 ? "-" : "", elemental.name);
  }
  if (is_local) return "total antisymmetry";
  return physics::antisymmetric_axes(elemental, declared) % 2 == 1 ? "antisymmetry in i and j"
                                                                   : "antisymmetry in j and k";
}

Problem asymmetric(std::string const& place, int time, std::string const& symmetry, double miss) {
  return {place,
          fmt::format("time slice {} misses {} by {:.1e} (relative Frobenius norm), and the limit "
                      "is {:.0e}",
                      time, symmetry, miss, symmetry_tolerance),
          "check how the elementals were computed; store those without this symmetry under "
          "another name than local or D..., and pick them with elemental=NAME"};
}

void check_slices(files::ComplexArray const& dataset, int nt, std::vector<int> const& slices) {
  if (nt == 0) return;
  if (std::cmp_not_equal(dataset.shape()[0], nt)) {
    throw InputError(
        Problem{dataset.place(),
                fmt::format("there are {} time slices, but the perambulators have nt = {}",
                            dataset.shape()[0], nt),
                "use elementals and perambulators of the same lattice"});
  }
  if (auto const unwritten = dataset.unwritten(slices); !unwritten.empty()) {
    throw InputError(Problem{dataset.place(),
                             "these time slices were never written: " + list_integers(unwritten),
                             files::unfinished_remedy});
  }
}
}  // namespace

ElementalFile::ElementalFile(std::filesystem::path path, std::string const& origin,
                             formats::Layout const& layout)
    : path_(std::move(path)),
      format_(layout.format),
      store_(format_->elementals.open(path_, layout, origin)),
      eigenvectors_id_(store_->eigenvectors_id()) {}

std::map<std::string, std::vector<physics::Momentum>> ElementalFile::contents(int rank) const {
  auto found = store_->contents(rank);
  for (auto& [name, momenta] : found) {
    std::ranges::sort(momenta, {}, [](physics::Momentum p) {
      return std::pair{std::pow(p[0], 2) + std::pow(p[1], 2) + std::pow(p[2], 2), p};
    });
  }
  return found;
}

std::unique_ptr<files::ComplexArray> ElementalFile::open_dataset(
    physics::Elemental const& elemental) const {
  auto dataset = store_->open(elemental);
  if (!dataset) return dataset;
  auto const& shape = dataset->shape();
  dataset->require_shape(
      std::ssize(shape) == elemental.rank + 1 && shape[1] == shape[2] && shape[1] == shape.back(),
      elemental.rank == 2 ? "[nt, vectors, vectors]" : "[nt, vectors, vectors, vectors]");
  return dataset;
}

void ElementalFile::open_needed(std::map<int, ElementalNeeds> const& needs,
                                physics::DeclaredDerivatives derivatives, int nt,
                                std::vector<int> const& slices, Problems& problems) {
  std::map<physics::Elemental, int> index_of;
  for (auto const& [k, need] : needs) index_of.emplace(need.elemental, k);

  auto const lattice = store_->lattice();
  std::vector<ElementalNeeds> missing;
  files::DatasetFaults faults;
  for (auto const& need : needs) {
    auto const& elemental = need.second.elemental;
    has_directions_ |=
        elemental.name != physics::local_elemental || physics::squared(elemental.momentum) > 0;
    faults.collect([&] {
      Dataset entry{open_dataset(elemental), {elemental}, need.second.vouched.zeros};
      if (!entry.dataset) {
        missing.push_back(need.second);
        return;
      }
      entry.kind.fill = entry.dataset->fill();
      entry.kind.may_vanish = lattice && physics::vanishes_on(elemental, *lattice);
      entry.antisymmetric_axes = physics::antisymmetric_axes(elemental, derivatives);
      if (auto const adjoint = physics::adjoint_of(elemental, derivatives);
          adjoint && index_of.contains(adjoint->elemental)) {
        entry.opposite = index_of.at(adjoint->elemental);
        entry.opposite_sign = adjoint->sign;
      }
      check_slices(*entries_.emplace(need.first, std::move(entry)).first->second.dataset, nt,
                   slices);
    });
  }
  problems.collect([&] { report_missing(missing, problems); });
  faults.report(problems);
}

void ElementalFile::report_missing(std::vector<ElementalNeeds> const& missing,
                                   Problems& problems) const {
  struct Family {
    std::string first_use;
    std::vector<physics::Momentum> momenta;
  };
  std::map<std::pair<int, std::string>, Family> families;
  for (auto const& [elemental, place, vouched] : missing) {
    families.try_emplace({elemental.rank, elemental.name}, Family{place, {}})
        .first->second.momenta.push_back(elemental.momentum);
  }
  for (auto const& [key, family] : families) {
    auto const& [rank, name] = key;
    auto const present = contents(rank);
    std::string const dataset = store_->place_of({rank, name, family.momenta[0]});
    bool const is_foreign = format_ != &formats::own_format();
    if (rank == 3 && !format_->elementals.has_baryons) {
      problems.add(
          {family.first_use,
           fmt::format("the format of {} has no baryon elementals", path_.string()),
           "make them with quarkloom elementals, and name that file as baryons under elementals"});
      continue;
    }
    if (auto const found = present.find(name); found != present.end()) {
      problems.add(
          {family.first_use,
           fmt::format("{} is missing: the elemental {} lacks the momenta {}, and has {}", dataset,
                       name, list_momenta(family.momenta), list_momenta(found->second, 33)),
           fmt::format("use momenta that the file has, or compute the missing elementals{}",
                       format_->elementals.reverses_momenta
                           ? "; this format stores the momentum p of a deck as -p"
                           : "")});
      continue;
    }
    std::vector<std::string> names;
    names.reserve(present.size());
    for (auto const& entry : present) names.push_back(entry.first);
    problems.add(
        {family.first_use,
         fmt::format("{} is missing: there is no elemental {}; those {} are: {}", dataset, name,
                     is_foreign ? "there" : "under " + formats::elemental_group(rank),
                     list_words(names, 33)),
         "name one that the file has with elemental=NAME, or compute the missing one"});
  }
}

std::map<int, files::ComplexArray const*> ElementalFile::opened() const {
  std::map<int, files::ComplexArray const*> datasets;
  for (auto const& [index, entry] : entries_) datasets.emplace(index, entry.dataset.get());
  return datasets;
}

void ElementalFile::expect_gauge_field() {
  for (auto& [index, entry] : entries_) entry.kind.on_gauge_field = true;
}

std::size_t ElementalFile::Dataset::slice_size(std::size_t vectors) const {
  return vectors * vectors * (dataset->shape().size() == 4 ? vectors : 1);
}

void ElementalFile::Dataset::read(int time, std::size_t vectors, std::span<Complex> slice) const {
  std::array const cube{vectors, vectors, vectors};
  auto const extents = std::span(cube).first(dataset->shape().size() - 1);
  dataset->read_raw(time, extents, slice);
  if (!zeros_are_meant) blank_rows.check(*dataset, time, extents, slice);
}

double ElementalFile::Dataset::widen_and_measure(int time, std::size_t vectors,
                                                 std::span<Complex> slice) const {
  dataset->widen(slice);
  double const norm = squared_norm(slice);
  if (!std::isfinite(norm))
    throw InputError(files::not_finite(dataset->place(), "time slice", time));
  if (zeros_are_meant) return norm;
  if (char const* reason = forbidden_vanishing(slice, vectors, kind)) {
    throw InputError(Problem{
        dataset->place(),
        fmt::format("time slice {} vanishes, as if it was never written, but {}", time, reason),
        files::gap_remedy()});
  }
  if (auto const gap = find_elemental_gap(slice, vectors, kind); !gap.empty())
    throw InputError(
        files::partly_written(dataset->place(), fmt::format("time slice {}", time), gap));
  return norm;
}

ElementalFile::Dataset const* ElementalFile::partner(int elemental) const {
  int const opposite = entries_.at(elemental).opposite.value_or(elemental);
  return opposite == elemental ? nullptr : &entries_.at(opposite);
}

std::size_t ElementalFile::staging_size(int elemental, std::size_t vectors) const {
  return entries_.at(elemental).slice_size(vectors) * (partner(elemental) != nullptr ? 2 : 1);
}

void ElementalFile::read(ElementalRequest const& request, std::size_t vectors,
                         std::span<Complex> staging) const {
  auto const& entry = entries_.at(request.elemental);
  std::size_t const size = entry.slice_size(vectors);
  entry.read(request.time, vectors, staging.first(size));
  if (auto const* other = partner(request.elemental)) {
    other->read(request.time, vectors, staging.last(size));
  }
}

bool ElementalFile::convert_on(tensor::Converter& device, int elemental, std::size_t vectors,
                               std::span<Complex const> raw, Complex* block) const {
  using Symmetry = tensor::Conversion::Symmetry;
  auto const& entry = entries_.at(elemental);
  auto const& other = partner(elemental) != nullptr ? *partner(elemental) : entry;
  std::size_t const size = entry.slice_size(vectors);
  bool const is_antisymmetric = entry.antisymmetric_axes == physics::all_three_axes;
  auto const survey = device.convert(
      {.symmetry = is_antisymmetric ? Symmetry::antisymmetric
                   : entry.opposite ? Symmetry::adjoint
                                    : Symmetry::none,
       .own = {raw.data(), entry.dataset->single_precision(), entry.kind.fill},
       .mirror = {raw.last(size).data(), other.dataset->single_precision(), other.kind.fill},
       .rows = size / vectors,
       .columns = vectors,
       .results = {block},
       .noise = elemental_noise,
       .mirror_sign = 1.0 * entry.opposite_sign});
  Departure const with_margin{std::max(survey.norm, survey.mirror_norm), 2 * survey.miss, size,
                              false};
  if (!std::isfinite(survey.norm + survey.mirror_norm) || !with_margin.acceptable()) return false;
  return (entry.zeros_are_meant && other.zeros_are_meant) ||
         (is_plainly_whole(survey.norm, survey.oddities, entry.kind) &&
          (&other == &entry || is_plainly_whole(survey.mirror_norm, survey.oddities, other.kind)));
}

void ElementalFile::convert_in_place(ElementalRequest const& request, std::size_t vectors,
                                     std::span<Complex> staging) const {
  auto const& entry = entries_.at(request.elemental);
  auto const slice = staging.first(entry.slice_size(vectors));
  Departure departure{entry.widen_and_measure(request.time, vectors, slice), 0, slice.size(),
                      entry.dataset->single_precision()};
  if (entry.antisymmetric_axes == physics::all_three_axes) {
    departure.miss = antisymmetrise(slice.data(), slice.data(), vectors);
  } else if (entry.antisymmetric_axes != 0) {
    departure.miss =
        antisymmetrise_pair(slice.data(), vectors, std::countr_zero(entry.antisymmetric_axes));
  } else if (entry.opposite) {
    auto const mirror = staging.last(slice.size());
    if (auto const* other = partner(request.elemental)) {
      // The verdict must be the same from either side.
      departure.norm =
          std::max(departure.norm, other->widen_and_measure(request.time, vectors, mirror));
      departure.single_precision |= other->dataset->single_precision();
    }
    departure.miss =
        average_with_adjoint(slice.data(), mirror.data(), vectors, entry.opposite_sign);
  }
  if (departure.acceptable()) return;
  throw InputError(asymmetric(entry.dataset->place(), request.time,
                              describe_symmetry(entry.kind.elemental), departure.relative()));
}

void ElementalFile::convert(ElementalRequest const& request, std::size_t vectors,
                            std::span<Complex> staging, Complex* block,
                            tensor::Converter* device) const {
  auto const& entry = entries_.at(request.elemental);
  // A device has no conversion for an antisymmetric pair, and takes the host's result.
  bool const on_device = device != nullptr && std::popcount(entry.antisymmetric_axes) != 2;
  if (on_device && convert_on(*device, request.elemental, vectors, staging, block)) return;
  convert_in_place(request, vectors, staging);
  if (on_device || block == nullptr) return;
  if (device == nullptr) {
    std::ranges::copy(staging.first(entry.slice_size(vectors)), block);
  } else {
    device->convert({.own = {staging.data()},
                     .rows = vectors * vectors,
                     .columns = vectors,
                     .results = {block}});
  }
}
}  // namespace quarkloom::inputs
