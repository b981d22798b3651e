#include "inputs/inserted_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "files/gaps.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/metadata.hpp"
#include "inputs/input_array.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
constexpr std::size_t line_spins = physics::spins;

hdf5::Handle open_inserted(std::filesystem::path const& path, std::string const& origin) {
  auto file = hdf5::open_file(path, origin);
  formats::check_version(file, path, formats::inserted_format);
  return file;
}

/// The quick tests of LineGaps::find(). Rows come by the thousand, and need not be widened to pass.
bool looks_whole(std::span<std::complex<float> const> line, std::size_t n, files::Fill fill) {
  for (std::size_t block = 1; n > 1 && block <= spin_blocks; ++block) {
    auto const rows = line.first(block * n * n).last(2 * n);
    if (!std::ranges::equal(rows.first(n), rows.last(n), std::not_equal_to{})) return false;
  }
  return !files::may_have_gap(line, fill);
}

/// I becomes g5 I^dagger g5. In either basis g5 is real, with one entry in each row.
void turn(std::span<Complex> line, std::size_t n, physics::GammaBasis basis) {
  auto const g5 = physics::gamma(5, basis);
  auto const partner = [&](int spin) {
    return g5(spin, spin) != 0.0 ? spin : (spin + 2) % physics::spins;
  };
  for (int block = 0; block < int{spin_blocks}; ++block) {
    int const a = block / physics::spins;
    int const b = block % physics::spins;
    int const other = physics::spins * partner(b) + partner(a);
    double const sign = (g5(a, partner(a)) * g5(partner(b), b)).real();
    for (std::size_t k = 0; other >= block && k < n * n; ++k) {
      Complex& x = line[block * n * n + k];
      Complex& y = line[other * n * n + k % n * n + k / n];
      if (&x <= &y) std::tie(x, y) = std::pair(sign * std::conj(y), sign * std::conj(x));
    }
  }
}
}  // namespace

InsertedFile::InsertedFile(std::filesystem::path path, std::string const& origin,
                           physics::UsedSpins const& used, physics::Vouched vouched)
    : path_(std::move(path)),
      file_(open_inserted(path_, origin)),
      nt_(formats::read_nt(file_, path_)),
      boundary_(formats::read_boundary(file_, path_)),
      basis_(formats::read_basis(file_, path_)),
      eigenvectors_id_(formats::read_eigenvectors_id(file_, path_)),
      rotation_(basis_),
      reflection_(basis_, true),
      gaps_(basis_, used, "vector"),
      vouched_(vouched) {}

std::uint64_t InsertedFile::seed() const { return seed_of(basis_, nt_, boundary_); }

InsertedFile::Dataset const* InsertedFile::open(std::string const& name) {
  std::string const place = place_in(path_, name);
  if (!hdf5::reading(place, [&] { return hdf5::exists(file_, name); })) return nullptr;
  auto values = hdf5::ComplexDataset::open(file_, path_, name);
  auto const shape = values.shape();
  values.require_shape(
      shape.size() == 5 && std::cmp_less_equal(shape[0], nt_) && shape[1] == line_spins &&
          shape[2] == line_spins && shape[3] == shape[4],
      fmt::format("[rows, 4, 4, vectors, vectors], with at most nt = {} rows", nt_));
  auto const times = hdf5::reading(place, [&] {
    return hdf5::integers_attribute(hdf5::Handle(H5Oopen(file_.id(), name.c_str(), H5P_DEFAULT)),
                                    "times", shape[0]);
  });
  std::map<int, int> rows;
  for (int row = 0; int const time : times.value_or(std::vector<int>{})) {
    if (time >= 0 && time < nt_) rows.emplace(time, row++);
  }
  if (rows.size() != shape[0]) {
    throw InputError(Problem{
        place,
        "the attribute times " + (times ? "is " + list_integers(*times)
                                        : "is missing, or is not an integer for each row"),
        fmt::format("give it the current's time slice of each row: different ones from 0 to {}",
                    nt_ - 1)});
  }
  return &opened_
              .emplace(name,
                       Dataset{std::move(values), std::move(rows), provenance::RowHashes(shape[0])})
              .first->second;
}

void InsertedFile::open_needed(std::map<std::string, std::set<int>> const& needs,
                               physics::Geometry const& geometry, bool takes_first_vectors,
                               Problems& problems) {
  if (nt_ != geometry.nt || boundary_ != geometry.boundary) {
    problems.add(
        {path_.string(),
         fmt::format("nt and time_boundary are {} and {}, but the perambulators have {} and {}",
                     nt_, name_of(boundary_), geometry.nt, name_of(geometry.boundary)),
         "use inserted lines of the same lattice"});
    return;
  }
  std::vector<std::string> missing;
  files::DatasetFaults faults;
  for (auto const& need : needs) {
    faults.collect([&] {
      auto const* const dataset = open(need.first);
      if (dataset == nullptr) return missing.push_back(need.first);
      auto const refuse = [&](std::string const& cause, char const* remedy) {
        throw InputError(Problem{dataset->values.place(), cause, remedy});
      };
      if (auto const vectors = static_cast<int>(dataset->values.shape().back());
          takes_first_vectors ? vectors < geometry.vectors : vectors != geometry.vectors) {
        refuse(
            fmt::format("there are {} vectors, but the deck uses {}", vectors, geometry.vectors),
            "if the files come from the same eigenvectors, set vectors to what all of them have");
      }
      std::vector<int> rows;
      std::vector<int> absent;
      for (int const time : need.second) {
        auto const row = dataset->rows.find(time);
        row == dataset->rows.end() ? absent.push_back(time) : rows.push_back(row->second);
      }
      if (!absent.empty()) {
        refuse("the current's time slices " + list_integers(absent) + " are missing",
               "narrow time.insertions, or compute the missing rows");
      }
      std::ranges::sort(rows);
      if (auto const unwritten = dataset->values.unwritten(rows); !unwritten.empty())
        refuse("these rows were never written: " + list_integers(unwritten),
               files::unfinished_remedy);
    });
  }
  if (!missing.empty()) {
    problems.add({path_.string(), "these inserted lines are missing: " + list_words(missing),
                  "compute them, or narrow the currents or the times; quarkloom plan lists all "
                  "that are needed"});
  }
  faults.report(problems);
}

void InsertedFile::read(InsertedRequest const& request, std::size_t vectors,
                        std::span<Complex> staging) const {
  auto const& dataset = opened_.at(request.dataset);
  dataset.values.read_raw(dataset.rows.at(request.time),
                          std::array{line_spins, line_spins, vectors, vectors}, staging);
}

void InsertedFile::convert(InsertedRequest const& request, std::size_t vectors,
                           std::span<Complex> staging, std::span<Complex* const> blocks,
                           tensor::Converter* device) const {
  auto const& [values, rows, hashes] = opened_.at(request.dataset);
  int const row = rows.at(request.time);
  std::size_t const n = vectors;
  if (!hashes.has(row)) hashes.set(row, hash_row(values, staging, seed()));
  auto const& rotation = request.is_reflected ? reflection_ : rotation_;
  auto const on_device = [&](bool single_precision) {
    tensor::RawValues const raw{staging.data(), single_precision, values.fill()};
    tensor::Conversion conversion{{}, raw, raw, line_spins, n, n, rotation.sums()};
    std::ranges::copy(blocks.first(spin_blocks), conversion.results.begin());
    return device->convert(conversion);
  };
  std::array<Complex, spin_blocks> first_entries;
  for (std::size_t b = 0; b < spin_blocks; ++b)
    first_entries.at(b) = values.value_at(staging, b * n * n);
  if (!request.is_turned && gaps_.starts_whole(first_entries)) {
    if (device != nullptr) {
      auto const survey = on_device(values.single_precision());
      if (std::isnormal(survey.norm) && survey.oddities == 0) return;
    } else if (values.single_precision()) {
      std::span const raw(reinterpret_cast<std::complex<float> const*>(staging.data()),
                          staging.size());
      if (looks_whole(raw, n, values.fill()) && rotation.apply(raw, blocks)) return;
    }
  }
  values.widen(staging);
  if (request.is_turned) turn(staging, n, basis_);
  if (auto const gap = vouched_.zeros      ? ""
                       : all_zero(staging) ? "is all zeros"
                                           : gaps_.find(staging, n, values.fill());
      !gap.empty())
    throw InputError(files::partly_written(values.place(), fmt::format("row {}", row), gap));
  if (!std::isfinite(rotation.apply(staging, device != nullptr ? no_blocks : blocks)))
    throw InputError(files::not_finite(values.place(), "row", row));
  if (device != nullptr) on_device(false);
}
}  // namespace quarkloom::inputs
