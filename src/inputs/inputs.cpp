#include "inputs/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "files/input_file.hpp"
#include "formats/own_layout.hpp"
#include "inputs/conventions.hpp"
#include "inputs/elemental_file.hpp"
#include "inputs/input_array.hpp"
#include "inputs/inserted_file.hpp"
#include "inputs/perambulator_file.hpp"
#include "inputs/stochastic/noise_pool.hpp"
#include "inputs/times.hpp"

namespace quarkloom::inputs {
struct Inputs::State {
  Needs needs;
  physics::Geometry geometry;
  std::map<int, PerambulatorFile> quarks;    // by index into the needs; only those that opened
  std::map<bool, ElementalFile> elementals;  // by whether it is the file of baryons alone
  std::map<int, InsertedFile> inserted;
  std::map<int, NoisePool> pools;
  Times times;
  bool compared = false;

  /// What has been read of an array.
  struct Hashed {
    files::ComplexArray const* array;
    std::uint64_t seed;
    provenance::RowHashes rows;

    Hashed(files::ComplexArray const& of, std::uint64_t with)
        : array(&of), seed(with), rows(of.shape().front()) {}
    void add(int row, std::span<Complex const> raw) {
      if (!rows.has(row)) rows.set(row, hash_row(*array, raw, seed));
    }
  };
  std::map<std::pair<int, int>, Hashed> hashed_lines;  // by quark and source time
  std::map<int, Hashed> hashed_elementals;

  void open_quarks(Problems& problems);
  void open_elementals(bool baryons, Problems& problems);
  void open_inserted(Problems& problems);
  void open_pools(Problems& problems);
  void compare_lattices(Problems& problems);
  void compare_eigenvectors(Problems& problems) const;
  void count_vectors(Problems& problems);

  [[nodiscard]] bool is_in_baryon_file(int elemental) const {
    return needs.baryons_path && needs.elementals.at(elemental).elemental.rank == 3;
  }
  [[nodiscard]] ElementalFile const& file_of(int elemental) const {
    return elementals.at(is_in_baryon_file(elemental));
  }
};

void Inputs::State::open_quarks(Problems& problems) {
  // If every correlator vanishes the output still needs a geometry.
  bool const no_lines =
      needs.pools.empty() &&
      std::ranges::all_of(needs.quarks, [](auto const& quark) { return quark.lines.empty(); });
  for (int k = 0; k < std::ssize(needs.quarks); ++k) {
    auto const& quark = needs.quarks[k];
    bool const wanted = no_lines ? k == 0 : !quark.lines.empty();
    if (!wanted || quark.path.empty()) continue;
    problems.collect([&] {
      auto& file = quarks.emplace(k, PerambulatorFile(quark)).first->second;
      if (no_lines && !file.source_times().empty()) file.open_source(file.source_times().front());
    });
  }
}

void Inputs::State::open_elementals(bool baryons, Problems& problems) {
  std::map<int, ElementalNeeds> wanted;
  for (int k = 0; k < std::ssize(needs.elementals); ++k) {
    if (is_in_baryon_file(k) == baryons) wanted.emplace(k, needs.elementals[k]);
  }
  auto const path = baryons ? needs.baryons_path.value_or("") : needs.elementals_path;
  // The plan may have cancelled all terms by the symmetries, so that none is wanted.
  bool const needs_symmetries =
      (!baryons && needs.derivatives.of_mesons) ||
      (needs.derivatives.of_baryons && baryons == needs.baryons_path.has_value());
  if ((wanted.empty() && !needs_symmetries) || path.empty()) return;
  problems.collect([&] {
    auto file = baryons ? ElementalFile(path, needs.baryons_place)
                        : ElementalFile(path, needs.elementals_place, needs.elementals_layout);
    if (needs_symmetries && !file.declares_derivatives()) {
      throw InputError(Problem{
          path.string(),
          "the file lacks the attribute derivatives, which that of the first configuration has",
          "make the elementals of all configurations alike, or run these in a deck of their own"});
    }
    if (wanted.empty()) return;
    file.open_needed(wanted, needs.derivatives, geometry.nt, times.slices, problems);
    elementals.emplace(baryons, std::move(file));
  });
}

void Inputs::State::open_inserted(Problems& problems) {
  for (int k = 0; k < std::ssize(needs.inserted); ++k) {
    auto const& each = needs.inserted[k];
    problems.collect([&] {
      inserted.try_emplace(k, each.path, each.place, each.used_spins, each.vouched)
          .first->second.open_needed(each.rows(geometry.nt), geometry, needs.vectors.has_value(),
                                     problems);
    });
  }
}

/// The exact quarks give the lattice, or else the first pool.
void Inputs::State::open_pools(Problems& problems) {
  for (auto const& pool : needs.pools) {
    problems.collect([&] {
      NoisePool opened(pool.second);
      auto const& found = opened.first().description();
      if (geometry.nt == 0) geometry = {found.nt, 0, found.boundary};
      if (found.nt != geometry.nt || found.boundary != geometry.boundary) {
        throw InputError(Problem{
            opened.first().noise().place(),
            fmt::format("nt and time_boundary are {} and {}, but other lines have {} and {}",
                        found.nt, name_of(found.boundary), geometry.nt, name_of(geometry.boundary)),
            "use the same nt and time boundary for all quarks"});
      }
      pools.emplace(pool.first, std::move(opened));
    });
  }
}

void Inputs::State::compare_eigenvectors(Problems& problems) const {
  std::string first_id;
  std::string first_path;
  auto const compare = [&](std::string const& id, std::filesystem::path const& path) {
    if (id.empty() || id == first_id) return;
    if (first_id.empty()) {
      first_id = id;
      first_path = path;
      return;
    }
    problems.add({path.string(),
                  fmt::format("the file was made from other eigenvectors than {}: eigenvectors_id "
                              "is '{:.80}', not '{:.80}'",
                              first_path, printable(id), printable(first_id)),
                  "make the perambulators and elementals of a configuration from the same "
                  "eigenvectors; even their phases matter"});
  };
  for (auto const& [index, file] : quarks) compare(file.eigenvectors_id(), file.quark().path);
  for (auto const& [baryons, file] : elementals) compare(file.eigenvectors_id(), file.path());
  for (auto const& [index, file] : inserted) compare(file.eigenvectors_id(), file.path());
  for (auto const& [index, pool] : pools)
    compare(pool.first().description().eigenvectors_id, pool.needs().noises.front().solutions);
}

void Inputs::State::compare_lattices(Problems& problems) {
  auto const& first = quarks.begin()->second;
  geometry.nt = first.nt();
  geometry.boundary = first.boundary();
  for (auto const& [index, file] : quarks) {
    auto const compare = [&, &path = file.quark().path](char const* name, auto own, auto wanted) {
      if (own == wanted) return;
      problems.add({path.string(),
                    fmt::format("{} is {}, but it is {} in {}", name, own, wanted,
                                first.quark().path.string()),
                    "use perambulators with the same nt and time boundary for all quarks"});
    };
    compare("nt", file.nt(), first.nt());
    compare("time_boundary", name_of(file.boundary()), name_of(first.boundary()));
  }
  // Which rows such a quark would need is not defined.
  std::erase_if(quarks, [&](auto const& entry) { return entry.second.nt() != geometry.nt; });
}

void Inputs::State::count_vectors(Problems& problems) {
  std::vector<std::vector<files::ComplexArray const*>> files;
  for (auto const& [index, file] : quarks) {
    files.emplace_back();
    for (auto const& [t0, dataset] : file.opened()) files.back().push_back(dataset.get());
  }
  for (auto const& [index, pool] : pools) files.push_back({&pool.first().noise()});
  for (auto const& [baryons, file] : elementals) {
    files.emplace_back();
    for (auto const& [index, dataset] : file.opened()) files.back().push_back(dataset);
  }
  std::erase_if(files, [](auto const& datasets) { return datasets.empty(); });
  if (files.empty()) return;

  auto const count = [](auto const* dataset) { return static_cast<int>(dataset->shape().back()); };
  auto const* const first = files.front().front();
  geometry.vectors = needs.vectors.value_or(count(first));
  int fewest = count(first);
  for (auto const& datasets : files) {
    for (auto const* dataset : datasets) fewest = std::min(fewest, count(dataset));
  }
  for (auto const& datasets : files) {
    files::DatasetFaults faults;
    for (auto const* dataset : datasets) {
      if (needs.vectors && count(dataset) < geometry.vectors) {
        faults.add({dataset->place(),
                    fmt::format("there are only {} vectors, but vectors is {} at {}",
                                count(dataset), geometry.vectors, needs.vectors_place),
                    fmt::format("set vectors to {} or fewer, or use a larger basis", fewest)});
      } else if (!needs.vectors && count(dataset) != geometry.vectors) {
        faults.add({dataset->place(),
                    fmt::format("there are {} vectors, but {} has {}", count(dataset),
                                first->place(), geometry.vectors),
                    fmt::format("if the files come from the same eigenvectors, add vectors: {} to "
                                "the deck to use the first ones",
                                fewest)});
      }
    }
    faults.report(problems);
  }
}

Inputs::Inputs(Needs needs, Problems& problems) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.needs = std::move(needs);
  files::allow_many_open_files();
  state.open_quarks(problems);
  if (!state.quarks.empty()) state.compare_lattices(problems);
  state.open_pools(problems);
  if (state.geometry.nt > 0) state.times = check_times(state.needs, state.geometry, problems);
  for (auto& [index, file] : state.quarks) file.open_needed(state.times, problems);
  for (auto& [index, pool] : state.pools) pool.open_needed(state.times, problems);
  for (bool const baryons : {false, true}) state.open_elementals(baryons, problems);
  state.count_vectors(problems);
  if (state.geometry.nt > 0 && state.geometry.vectors > 0) state.open_inserted(problems);
  state.compare_eigenvectors(problems);
  for (auto const& [index, file] : state.quarks) {
    for (auto const& [t0, array] : file.opened())
      state.hashed_lines.try_emplace({index, t0}, *array, seed_of(file));
  }
  for (auto const& [baryons, file] : state.elementals) {
    for (auto const& [index, array] : file.opened())
      state.hashed_elementals.try_emplace(index, *array, 0);
  }
}

Inputs::~Inputs() = default;

physics::Geometry const& Inputs::geometry() const { return state_->geometry; }

std::array<int, 3> Inputs::box() const {
  for (auto const& [baryons, file] : state_->elementals) {
    if (auto const lattice = file.lattice()) return *lattice;
  }
  return {};
}

std::pair<physics::Dilution, physics::SolutionShape> Inputs::dilution(int pool) const {
  auto const& own = state_->pools.at(pool);
  return {own.first().description().dilution, own.shape()};
}

void Inputs::check_hermiticity(std::vector<int> const& sources) const {
  std::vector<Complex> staging;
  Problems problems;
  for (auto const& entry : state_->quarks) {
    auto const& quark = entry.second.quark();
    if (!quark.g5_hermitian || quark.lines.empty()) continue;
    problems.collect([&] {
      for (int const t0 : sources) {
        LineRequest const request{entry.first, t0, t0};
        staging.resize(staging_size(request));
        read(request, staging);
        convert(request, staging, no_blocks);
      }
    });
  }
  problems.throw_if_any();
  if (state_->compared) return;
  NoisePool::KnownNoises noises;
  for (auto& [index, pool] : state_->pools)
    pool.read_noises(state_->geometry.vectors, noises, problems);
  problems.throw_if_any();
  compare_files(state_->geometry, state_->quarks, state_->elementals);
  state_->compared = true;
}

provenance::Fingerprints Inputs::fingerprints() const {
  provenance::Fingerprints all;
  auto const add = [&](provenance::ArrayName const& name, State::Hashed const& hashed) {
    if (auto rows = hashed.rows.so_far(); !rows.empty()) all[name].rows = std::move(rows);
  };
  auto const& needs = state_->needs;
  for (auto const& [line, hashed] : state_->hashed_lines)
    add({provenance::ArrayName::Kind::perambulator, needs.quarks[line.first].flavors, line.second},
        hashed);
  for (auto const& [index, hashed] : state_->hashed_elementals)
    add({.kind = provenance::ArrayName::Kind::elemental,
         .elemental = needs.elementals[index].elemental},
        hashed);
  for (auto const& [index, pool] : state_->pools) pool.add_fingerprints(all);
  for (auto const& [index, file] : state_->inserted) {
    for (auto const& [name, dataset] : file.opened()) {
      auto const hashes = dataset.hashes.so_far();
      provenance::ArrayName array{provenance::ArrayName::Kind::inserted,
                                  needs.inserted[index].flavors};
      array.line = name;
      for (auto const& [time, row] : dataset.rows) {
        if (hashes.contains(row)) all[array].rows[time] = hashes.at(row);
      }
    }
  }
  return all;
}

std::size_t Inputs::staging_size(Request const& request) const {
  std::size_t const vectors = state_->geometry.vectors;
  if (auto const* elemental = std::get_if<ElementalRequest>(&request)) {
    return state_->file_of(elemental->elemental).staging_size(elemental->elemental, vectors);
  }
  if (auto const* half = std::get_if<DilutedRequest>(&request))
    return half->staging_size(vectors, dilution(half->pool).second.columns());
  return spin_blocks * vectors * vectors;
}

namespace {
std::span<Complex> leading(std::span<Complex> staging, std::size_t size) {
  if (staging.size() < size) throw std::invalid_argument("the staging buffer is too small");
  return staging.first(size);
}
}  // namespace

void Inputs::read(Request const& request, std::span<Complex> staging) const {
  staging = leading(staging, staging_size(request));
  std::size_t const vectors = state_->geometry.vectors;
  if (auto const* line = std::get_if<LineRequest>(&request)) {
    state_->quarks.at(line->quark).read(*line, vectors, staging);
  } else if (auto const* row = std::get_if<InsertedRequest>(&request)) {
    state_->inserted.at(row->file).read(*row, vectors, staging);
  } else if (auto const* half = std::get_if<DilutedRequest>(&request)) {
    state_->pools.at(half->pool).read(*half, vectors, staging);
  } else {
    auto const& slice = std::get<ElementalRequest>(request);
    state_->file_of(slice.elemental).read(slice, vectors, staging);
  }
}

void Inputs::convert(Request const& request, std::span<Complex> staging,
                     std::span<Complex* const> blocks, tensor::Converter* device) const {
  staging = leading(staging, staging_size(request));
  std::size_t const vectors = state_->geometry.vectors;
  auto const* line = std::get_if<LineRequest>(&request);
  if (blocks.size() < (std::holds_alternative<ElementalRequest>(request) ? 1 : spin_blocks)) {
    throw std::invalid_argument("there are too few blocks for the request");
  }
  if (line != nullptr) {
    auto& hashed = state_->hashed_lines.at({line->quark, line->from});
    auto const& file = state_->quarks.at(line->quark);
    int const row = physics::wrap(line->to - line->from, state_->geometry.nt);
    hashed.add(row, staging);
    file.convert(*line, vectors, staging, blocks, device);
    // A writer that loses a solve may store its last buffer again.
    if (auto const twin = hashed.rows.twin_of(row); twin && !file.quark().vouched.zeros) {
      throw InputError(Problem{
          hashed.array->place(),
          fmt::format("rows {} and {} are equal", std::min(row, *twin), std::max(row, *twin)),
          files::gap_remedy()});
    }
  } else if (auto const* row = std::get_if<InsertedRequest>(&request)) {
    state_->inserted.at(row->file).convert(*row, vectors, staging, blocks, device);
  } else if (auto const* half = std::get_if<DilutedRequest>(&request)) {
    state_->pools.at(half->pool).convert(*half, vectors, staging, blocks, device);
  } else {
    auto const& slice = std::get<ElementalRequest>(request);
    auto const& file = state_->file_of(slice.elemental);
    auto const opposite = file.read_with(slice.elemental);
    std::size_t const size = staging.size() / (opposite ? 2 : 1);
    state_->hashed_elementals.at(slice.elemental).add(slice.time, staging.first(size));
    if (opposite) state_->hashed_elementals.at(*opposite).add(slice.time, staging.last(size));
    file.convert(slice, vectors, staging, blocks[0], device);
  }
}
}  // namespace quarkloom::inputs
