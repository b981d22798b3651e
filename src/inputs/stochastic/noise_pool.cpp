#include "inputs/stochastic/noise_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "files/faults.hpp"
#include "inputs/spin_rotation.hpp"
#include "inputs/stochastic/solution_checks.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
constexpr double modulus_tolerance = 1e-5;
// Smaller time slices of two noises may be equal by chance.
constexpr std::size_t fewest_vectors_to_compare = 16;

/// In single precision, so that a copy is found in either.
std::uint64_t rounded_hash(std::span<Complex const> values, std::uint64_t seed = 0) {
  std::vector<std::complex<float>> rounded(values.size());
  std::ranges::transform(values, rounded.begin(),
                         [](Complex z) { return std::complex<float>(z + Complex(4, 4)); });
  return hash_bytes(std::as_bytes(std::span(rounded)), seed);
}

/// Of the part of a time slice that a run uses, up to a phase.
std::uint64_t slice_hash(std::span<Complex const> slice, std::size_t vectors, int time) {
  std::vector<Complex> used(physics::spins * vectors);
  for (std::size_t k = 0; k < used.size(); ++k)
    used[k] = slice[k / vectors * (slice.size() / physics::spins) + k % vectors] / slice.front();
  return rounded_hash(used, time + 1);
}

std::string meaning_of(NoiseFile const& file) {
  auto const& [nt, boundary, rotation, basis, dilution, eigenvectors_id] = file.description();
  return fmt::format(
      "nt = {}, {} vectors, the basis {}, a boundary that is {}, the eigenvectors_id '{:.80}' and "
      "the dilution {}",
      nt, file.vectors(), basis, name_of(boundary), printable(eigenvectors_id), name_of(dilution));
}
}  // namespace

NoisePool::NoisePool(PoolNeeds needs) : needs_(std::move(needs)) {
  Problems problems;
  noises_.reserve(needs_.noises.size());
  for (auto const& paths : needs_.noises) {
    problems.collect([&] {
      auto const& own = noises_.emplace_back(Noise{paths.number, NoiseFile(paths)}).file;
      if (meaning_of(own) == meaning_of(first())) return;
      problems.add(
          {own.noise().place(),
           fmt::format("this noise has {}, but {} has {}", meaning_of(own), first().noise().place(),
                       meaning_of(first())),
           "make the noises of a pool alike, or give other kinds of line their own under lines"});
    });
  }
  problems.throw_if_any();
}

physics::SolutionShape NoisePool::shape() const {
  auto const& description = first().description();
  return description.dilution.shape(first().vectors(),
                                    description.to_dirac_pauli == physics::unit_matrix()
                                        ? physics::GammaBasis::dirac_pauli
                                        : physics::GammaBasis::degrand_rossi);
}

void NoisePool::open_needed(Times const& times, Problems& problems) {
  for (auto const& [source, sink] : times.pairs) {
    for (auto const& [ends, kinds] : needs_.lines) {
      int const from = ends.from == physics::Side::sink ? sink : source;
      noise_times_.insert(from);
      kinds_[{first().projector_of(from), ends.to == physics::Side::sink ? sink : source}].insert(
          kinds.begin(), kinds.end());
    }
  }
  std::vector<std::string> missing;
  files::DatasetFaults faults;
  for (auto& noise : noises_) {
    for (auto const& entry : kinds_) {
      auto const& key = entry.first;
      faults.collect([&] {
        if (auto values = noise.file.open_solution(key.first, key.second)) {
          noise.solutions[key].values = std::move(values);
        } else {
          missing.push_back(noise.file.store().place_of(key.first, key.second));
        }
      });
    }
  }
  if (!missing.empty()) {
    problems.add({needs_.noises.front().place,
                  fmt::format("the quark {} lacks these solutions: {}", needs_.quark,
                              list_words(missing, 4)),
                  "compute them, or narrow the times; lines from the sink to itself usually have "
                  "noises of their own, under lines"});
  }
  faults.report(problems);
}

void NoisePool::read_noises(std::size_t vectors, KnownNoises& known, Problems& problems) {
  for (auto& noise : noises_) {
    auto& [number, file, values, solutions] = noise;
    values = file.read_noise();
    auto const& place = file.noise().place();
    auto const bad = std::ranges::find_if_not(
        values, [](Complex z) { return std::abs(std::abs(z) - 1) <= modulus_tolerance; });
    if (bad != values.end()) {
      problems.add(
          {place,
           fmt::format("an entry on time slice {} has the modulus {:.6g}, not 1",
                       (bad - values.begin()) / (physics::spins * file.vectors()), std::abs(*bad)),
           "store the whole noise before its dilution, with entries such as those of Z4"});
      continue;
    }
    problems.collect([&] {
      compare_with(known, noise, vectors);
      if (!needs_.vouched.conventions && !noise_times_.empty()) check_pairing(noise);
    });
  }
}

std::span<Complex const> NoisePool::Noise::slice(int time) const {
  std::size_t const size = std::size_t{physics::spins} * file.vectors();
  return std::span(values).subspan(time * size, size);
}

void NoisePool::compare_with(KnownNoises& known, Noise const& noise, std::size_t vectors) const {
  auto const& place = noise.file.noise().place();
  auto const add = [&](std::uint64_t hash, std::string const& where) {
    auto const [other, is_new] = known.try_emplace(hash, place);
    if (is_new) return;
    throw InputError(
        Problem{place,
                fmt::format("this noise equals {}{}, so a diagram with both would be biased",
                            other->second, where),
                "give each noise of each quark a seed of its own, or leave one out"});
  };
  add(rounded_hash(noise.values), "");
  if (vectors < fewest_vectors_to_compare) return;
  for (int const time : noise_times_)
    add(slice_hash(noise.slice(time), vectors, time),
        fmt::format(" on time slice {}, up to a phase", time));
}

void NoisePool::check_pairing(Noise const& noise) const {
  auto const& file = noise.file;
  int const time = *noise_times_.begin();
  std::size_t const vectors = file.vectors();
  std::vector<Complex> values(physics::spins * vectors * shape().columns());
  std::string place;
  // The run may not need this solution, and then its faults do not count.
  Problems().collect([&] {
    if (auto const solution = file.open_solution(file.projector_of(time), time)) {
      read_solution(*solution, vectors, values);
      place = solution->place();
    }
  });
  if (place.empty() || !has_another_source({values, vectors, shape().width}, noise.slice(time),
                                           file.description().dilution))
    return;
  throw InputError(
      Problem{place, fmt::format("this was solved for another noise than {}", file.noise().place()),
              "pair each noise with its own solutions; if they do belong together, add vouch_for: "
              "[conventions]"});
}

NoisePool::Solution const& NoisePool::solution_for(DilutedRequest const& request) const {
  return noises_[request.noise].solutions.at({first().projector_of(request.from), request.to});
}

void NoisePool::read(DilutedRequest const& request, std::size_t vectors,
                     std::span<Complex> staging) const {
  if (request.part == DilutedPart::solution)
    read_solution(*solution_for(request).values, vectors, staging);
}

void NoisePool::check(DilutedRequest const& request, std::span<Complex const> values,
                      std::size_t vectors) const {
  auto const& solution = solution_for(request);
  auto const& array = *solution.values;
  if (!std::isfinite(squared_norm(values)))
    throw InputError(
        Problem{array.place(), "this solution holds a NaN or an infinity", "compute it again"});
  if (needs_.vouched.zeros) return;
  if (auto const gap = find_gap({values, vectors, shape().width}, array.fill()); !gap.empty())
    throw InputError(files::partly_written(array.place(), "the solution", gap));
  // A writer that loses a solve may store its last buffer again.
  auto const& own = noises_[request.noise];
  std::scoped_lock const lock(seen_->mutex);
  auto const& [noise, time, place] =
      seen_->solutions.try_emplace(solution.hash, &own, request.to, array.place()).first->second;
  bool const has_same_source =
      noise != &own && time == request.to &&
      std::ranges::equal(noise->slice(request.from), own.slice(request.from));
  if (place != array.place() && !has_same_source)
    throw InputError(Problem{array.place(), "this solution equals " + place, files::gap_remedy()});
}

void NoisePool::rotate_solution(physics::SpinMatrix const& rotation, int spin,
                                std::size_t projector, std::span<Complex const> values,
                                std::span<Complex> block) const {
  std::size_t const width = shape().width;
  std::size_t const vectors = values.size() / spins / shape().columns();
  std::size_t const columns = block.size() / vectors;
  for (int stored = 0; stored < physics::spins; ++stored) {
    // All three bases are a real rotation from ours.
    double const weight = rotation(spin, stored).real();
    for (std::size_t row = 0; weight != 0 && row < block.size() / width; ++row) {
      Complex const* const from =
          &values[stored * values.size() / spins + (projector * vectors + row) * width];
      Complex* const to = &block[row % vectors * columns + row / vectors * width];
      for (std::size_t l = 0; l < width; ++l) to[l] += weight * from[l];
    }
  }
}

void NoisePool::dilute_noise(physics::SpinMatrix const& rotation, int spin,
                             DilutedRequest const& request, std::size_t columns,
                             std::span<Complex> block) const {
  auto const& dilution = first().description().dilution;
  int const stored_vectors = first().vectors();
  for (int stored = 0; stored < physics::spins; ++stored) {
    Complex const* const noise =
        &noises_[request.noise]
             .values[std::size_t{1} * (request.from * physics::spins + stored) * stored_vectors];
    std::size_t const first_column =
        request.by_spin ? 0 : dilution.spin.projector_of(stored, physics::spins) * shape().width;
    for (int vector = 0; vector < std::ssize(block) / columns; ++vector)
      block[vector * columns + first_column +
            dilution.vector.projector_of(vector, stored_vectors)] +=
          std::conj(rotation(spin, stored) * noise[vector]);
  }
}

void NoisePool::write_block(DilutedRequest const& request, int number, std::size_t columns,
                            std::span<Complex const> values, std::span<Complex> block) const {
  std::ranges::fill(block, 0);
  if (request.part == DilutedPart::unit) {
    for (std::size_t k = 0; k < block.size(); k += columns + 1) block[k] = 1;
    return;
  }
  auto rotation = first().description().to_dirac_pauli;
  if (request.is_reflected)
    rotation = SpinRotation::matrix(physics::GammaBasis::dirac_pauli, true) * rotation;
  auto const change =
      request.by_spin ? adjoint(to_dirac_pauli(shape().basis)) : physics::unit_matrix();
  auto const of_noise = change * rotation;
  auto const of_solution = change * physics::gamma(5) * rotation;
  if (request.part == DilutedPart::noise) {
    dilute_noise(of_noise, number, request, columns, block);
  } else if (request.by_spin) {
    // Each spin of the shape's basis is one stored spin.
    int stored = 0;
    while (std::abs(of_noise(number % physics::spins, stored)) < 0.5) ++stored;
    rotate_solution(of_solution, number / physics::spins,
                    first().description().dilution.spin.projector_of(stored, physics::spins),
                    values, block);
  } else {
    rotate_solution(of_solution, number, 0, values, block);
  }
}

void NoisePool::convert(DilutedRequest const& request, std::size_t vectors,
                        std::span<Complex> staging, std::span<Complex* const> blocks,
                        tensor::Converter* device) const {
  bool const is_solution = request.part == DilutedPart::solution;
  std::size_t const columns = request.by_spin ? shape().width : shape().columns();
  std::size_t const rows = request.part == DilutedPart::unit ? columns : vectors;
  auto const values = staging.first(is_solution ? spins * vectors * shape().columns() : 0);
  if (is_solution) {
    auto const& solution = solution_for(request);
    if (solution.hash == 0) solution.hash = noises_[request.noise].file.hash(values);
    check(request, values, vectors);
  }
  for (int number = 0; number < std::ssize(blocks); ++number) {
    if (blocks[number] == nullptr) continue;
    auto const block = device != nullptr ? staging.last(rows * columns)
                                         : std::span(blocks[number], rows * columns);
    write_block(request, number, columns, values, block);
    if (device != nullptr)
      device->convert(
          {.own = {block.data()}, .rows = rows, .columns = columns, .results = {blocks[number]}});
  }
}

void NoisePool::add_fingerprints(provenance::Fingerprints& all) const {
  provenance::ArrayName name{provenance::ArrayName::Kind::noise, needs_.flavors};
  // By kind of line, since a deck may later give each kind a file of its own.
  for (auto const& noise : noises_) {
    name.noise = noise.number;
    std::uint64_t const of_noise = noise.file.hash(noise.values);
    for (auto const& [key, solution] : noise.solutions) {
      for (int const kind : kinds_.at(key)) {
        name.line = physics::line_kinds.at(kind);
        name.kind = provenance::ArrayName::Kind::noise;
        name.source_time = 0;
        if (!noise.values.empty()) all[name].rows[0] = of_noise;
        name.kind = provenance::ArrayName::Kind::solution;
        name.source_time = key.first;
        if (solution.hash != 0) all[name].rows[key.second] = solution.hash;
      }
    }
  }
}
}  // namespace quarkloom::inputs
