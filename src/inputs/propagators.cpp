#include "inputs/propagators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "files/faults.hpp"
#include "formats/chroma_propagator.hpp"
#include "formats/own_layout.hpp"
#include "inputs/propagator_gaps.hpp"
#include "inputs/times.hpp"

namespace quarkloom::inputs {
namespace {
std::string describe(std::array<int, 4> const& list) {
  return fmt::format("[{}]", fmt::join(list, ", "));
}
std::string describe(physics::Boundary boundary) { return name_of(boundary); }

/// One of the two would give wrong correlators, and nothing tells which.
template <class Value>
Value settle(char const* key, std::optional<Value> in_deck, std::optional<Value> in_file,
             PropagatorNeeds const& quark, std::string const& place) {
  if (in_deck && in_file && *in_deck != *in_file) {
    throw InputError(Problem{place,
                             fmt::format("record_xml gives the {} {}, but {} gives {}", key,
                                         describe(*in_file), quark.place, describe(*in_deck)),
                             quark.is_inserted
                                 ? "use a line that was made from the quark's propagator"
                                 : "remove the key from the deck, or correct the attribute"});
  }
  if (in_deck) return *in_deck;
  if (in_file) return *in_file;
  throw InputError(Problem{place, fmt::format("record_xml does not give one {}", key),
                           fmt::format("add the key {} to the quark at {}", key, quark.place)});
}
}  // namespace

Propagators::Propagators(std::vector<PropagatorNeeds> const& quarks,
                         std::vector<int> const& separations, std::string const& separations_place,
                         Problems& problems) {
  for (auto quark : quarks) {
    if (quark.is_inserted && datasets_.empty()) break;
    if (quark.is_inserted) {
      quark.source = source_;
      quark.boundary = geometry_.boundary;
    }
    if (!quark.path.empty()) problems.collect([&] { add(quark); });
  }
  if (datasets_.empty()) return;
  Needs needs;
  needs.sources = {source_[3]};
  needs.separations = separations;
  needs.separations_place = separations_place;
  Times const times = check_times(needs, geometry_, problems);
  for (auto const& dataset : datasets_) {
    problems.collect([&] {
      auto const missing = dataset.unwritten(times.slices);
      if (missing.empty()) return;
      problems.add({dataset.place(),
                    "these time slices were never written: " + list_integers(missing),
                    files::unfinished_remedy});
    });
  }
}

Propagators::~Propagators() = default;

void Propagators::add(PropagatorNeeds const& quark) {
  auto dataset = formats::PropagatorDataset::open(hdf5::open_file(quark.path, quark.place),
                                                  quark.path, quark.dataset);
  auto const& place = dataset.place();
  auto const& extents = dataset.extents();
  formats::ChromaRecord const record = dataset.record();
  Problems problems;
  std::array<int, 4> source{};
  physics::Boundary boundary{};
  problems.collect([&] {
    source = settle("source", quark.source, record.source, quark, place);
    if (record.source || record.source_time.value_or(source[3]) == source[3]) return;
    problems.add({place,
                  fmt::format("record_xml gives the source time {}, but {} gives {}",
                              *record.source_time, quark.place, source[3]),
                  "correct the last entry of the key source, or the attribute"});
  });
  problems.collect(
      [&] { boundary = settle("time_boundary", quark.boundary, record.boundary, quark, place); });
  if (!std::ranges::equal(source, extents, [](int x, int size) { return x >= 0 && x < size; })) {
    problems.add({place,
                  fmt::format("the source {} is outside the lattice {}", describe(source),
                              describe(extents)),
                  "give it as [x, y, z, t], counted from 0"});
  }
  problems.throw_if_any();

  if (datasets_.empty()) {
    geometry_ = {extents[3], colours, boundary};
    source_ = source;
  } else {
    auto const compare = [&](char const* what, auto const& own, auto const& wanted) {
      if (own == wanted) return;
      problems.add({place,
                    fmt::format("the {} is {}, but it is {} in {}", what, describe(own),
                                describe(wanted), datasets_.front().place()),
                    "use propagators with the same lattice, source and boundary for all quarks"});
    };
    compare("lattice", extents, datasets_.front().extents());
    compare("source", source, source_);
    compare("time_boundary", boundary, geometry_.boundary);
    problems.throw_if_any();
  }
  datasets_.push_back(std::move(dataset));
  gaps_.emplace_back(quark.used_spins, quark.vouched);
}

int Propagators::size() const { return static_cast<int>(datasets_.size()); }

std::array<int, 3> Propagators::box() const {
  auto const [x, y, z, t] = datasets_.front().extents();
  return {x, y, z};
}

bool Propagators::single_precision(int quark) const { return datasets_[quark].single_precision(); }

std::vector<Complex> Propagators::line(int quark, int time, int y, int z) const {
  auto const read_as = [&]<class Number>(Number /*of the file*/) {
    std::vector<Number> values(box()[0] * formats::site_numbers);
    datasets_[quark].read(time, {0, y, z}, {box()[0], 1, 1},
                          reinterpret_cast<std::byte*>(values.data()));
    return std::vector<Complex>(values.begin(), values.end());
  };
  return single_precision(quark) ? read_as(std::complex<float>()) : read_as(Complex());
}

std::size_t Propagators::plane_bytes(int quark) const {
  return formats::site_numbers * sizeof(Complex) / (single_precision(quark) ? 2 : 1) * box()[0] *
         box()[1];
}

std::uint64_t Propagators::hash_planes(int quark, int first_plane, int planes,
                                       std::byte const* values) const {
  auto const [x, y, z, t] = source_;
  std::array const meaning{
      box()[0], box()[1], box()[2], geometry_.nt, static_cast<int>(geometry_.boundary), x, y, z, t};
  std::uint64_t const seed = hash_bytes(std::as_bytes(std::span(meaning)));
  std::size_t const bytes = plane_bytes(quark);
  std::uint64_t sum = 0;
  for (int k = 0; k < planes; ++k)
    sum += hash_bytes({values + k * bytes, bytes}, seed + first_plane + k);
  return sum;
}

std::uint64_t Propagators::hash_slice(int quark, int time) const {
  std::vector<std::byte> plane(plane_bytes(quark));
  std::uint64_t sum = 0;
  for (int z = 0; z < box()[2]; ++z) {
    datasets_[quark].read(time, {0, 0, z}, {box()[0], box()[1], 1}, plane.data());
    sum += hash_planes(quark, z, 1, plane.data());
  }
  return sum;
}

std::string Propagators::sampled_fingerprint(int quark) const {
  Digest digest;
  for (int time = 0; time < geometry_.nt; ++time)
    digest << line(quark, time, source_[1], source_[2]);
  return digest.hex();
}

std::span<std::byte const> Propagators::read(int quark, int time, int first_plane, int planes,
                                             std::byte* to) const {
  std::size_t const bytes =
      datasets_[quark].read(time, {0, 0, first_plane}, {box()[0], box()[1], planes}, to);
  return {to, bytes};
}

bool Propagators::look_whole(int quark, std::span<std::byte const> planes) const {
  return gaps_[quark].looks_whole(datasets_[quark], planes);
}

void Propagators::check_slice(int quark, int time) const {
  gaps_[quark].check_slice(datasets_[quark], time);
}
}  // namespace quarkloom::inputs
