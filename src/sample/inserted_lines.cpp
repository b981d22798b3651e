#include "sample/inserted_lines.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "core/in_parallel.hpp"
#include "formats/own_layout.hpp"

namespace quarkloom::sample {
namespace {
using Lanes = Pack<double, quark_lanes>;
using Overlaps = std::array<Lanes, quark_lanes>;  // [lane at the sink](lane at the source)
using Spinor = std::array<Lanes, components>;
constexpr auto chiral = physics::GammaBasis::degrand_rossi;

Lanes const* spinor_at(gauge::Lattice const& lattice, QuarkField<double> const& field, int site) {
  return &field[lattice.parity(site)][site / 2 * components];
}

/// Adds left^dagger (spin x colour) right.
QUARKLOOM_PACKED_LOOP void add_overlaps(Lanes const* left, physics::SpinMatrix const& spin,
                                        gauge::ColourMatrix const& colour, Lanes const* right,
                                        Overlaps& sums) {
  Spinor moved{};
  for (int k = 0; k < physics::spins * physics::spins; ++k) {
    if (spin.entries[k] == 0.0) continue;
    for (int c = 0; c < gauge::colours * gauge::colours; ++c) {
      if (colour.entries[c] == 0.0) continue;
      moved[k / physics::spins * gauge::colours + c / gauge::colours].add(
          spin.entries[k] * colour.entries[c],
          right[k % physics::spins * gauge::colours + c % gauge::colours]);
    }
  }
  for (int lane = 0; lane < quark_lanes; ++lane) {
    Lanes sum = sums[lane];
    for (int c = 0; c < components; ++c) sum.add(std::conj(left[c].get(lane)), moved[c]);
    sums[lane] = sum;
  }
}

class Inserter {
 public:
  Inserter(gauge::GaugeField const& field, int vectors, double kappa, Insertions const& insertions)
      : field_(&field), n_(vectors), kappa_(kappa), sources_(insertions.sources) {
    int const nt = field.lattice.nt();
    data_ = {{nt, vectors, physics::Boundary::antiperiodic}, chiral};
    for (int const source : insertions.sources) {
      held_[source].resize((vectors + group_size - 1) / group_size);
      for (int const separation : insertions.separations) {
        int const sink = (source + separation) % nt;
        for (auto const& bilinear : insertions.local)
          add_line({bilinear, sink, source}, separation + 1);
        add_line({{link_sum, 8}, sink, source}, separation + 1);
        add_line({{link_difference, 0}, sink, source}, separation + 1);
      }
    }
  }

  [[nodiscard]] std::set<int> sinks() const {
    std::set<int> times;
    for (auto const& line : lines_) times.insert(line.sink);
    return times;
  }

  void hold(int source, int group, QuarkField<double> const& solution) {
    held_.at(source)[group] = solution;
  }

  /// Once all sources are held. Threads write different values.
  void contract(int sink, int group, QuarkField<double> const& solution) {
    for (auto const& line : lines_) {
      if (line.sink != sink) continue;
      auto& [times, values] =
          data_.lines.at(formats::inserted_path(line.bilinear, sink, line.source));
      auto const& groups = held_.at(line.source);
      for (std::size_t row = 0; row < times.size(); ++row) {
        for (int other = 0; other < std::ssize(groups); ++other)
          store(overlaps(line.bilinear, times[row], solution, groups[other]), {group, other},
                &values[row * row_size()]);
      }
    }
  }

  void contract_held(int threads) {
    auto const groups = static_cast<int>(held_.begin()->second.size());
    in_parallel(threads, groups * static_cast<int>(sources_.size()), [&](int task) {
      contract(sources_[task / groups], task % groups,
               held_.at(sources_[task / groups])[task % groups]);
    });
  }

  /// Both parts of the conserved current change their sign under g5 J^dagger g5.
  formats::InsertedData finish() && {
    auto const g5 = physics::gamma(5, chiral);
    std::size_t const block = std::size_t{1} * n_ * n_;
    for (auto const& [bilinear, sink, source] : lines_) {
      if (bilinear.kernel == physics::local_kernel) continue;
      auto const forward = data_.lines.at(formats::inserted_path(bilinear, sink, source));
      auto& backward = data_.lines[formats::inserted_path(bilinear, source, sink)] = forward;
      for (std::size_t k = 0; k < forward.values.size(); ++k) {
        int const a = static_cast<int>(k / block / physics::spins % physics::spins);
        int const b = static_cast<int>(k / block % physics::spins);
        backward.values[k - k % row_size() + (b * physics::spins + a) * block + k % n_ * n_ +
                        k / n_ % n_] = -g5(a, a) * g5(b, b) * std::conj(forward.values[k]);
      }
    }
    return std::move(data_);
  }

 private:
  struct Line {
    physics::Bilinear bilinear;
    int sink, source;
  };

  [[nodiscard]] std::size_t row_size() const {
    return std::size_t{1} * physics::spins * physics::spins * n_ * n_;
  }

  void add_line(Line const& line, int rows) {
    auto& [times, values] =
        data_.lines[formats::inserted_path(line.bilinear, line.sink, line.source)];
    for (int k = 0; k < rows; ++k) times.push_back((line.source + k) % field_->lattice.nt());
    values.resize(rows * row_size());
    lines_.push_back(line);
  }

  /// The line to the sink is g5 (its solution)^dagger g5. This has the inner g5.
  [[nodiscard]] Overlaps overlaps(physics::Bilinear const& bilinear, int time,
                                  QuarkField<double> const& left,
                                  QuarkField<double> const& right) const {
    auto const& lattice = field_->lattice;
    auto spin = physics::gamma(5, chiral);
    for (int mu = 1; mu <= gauge::dimensions; ++mu) {
      if ((bilinear.gamma >> (mu - 1)) % 2 == 1) spin = spin * physics::gamma(mu, chiral);
    }
    auto const [lx, ly, lz] = lattice.extents();
    auto const [qx, qy, qz] = bilinear.momentum;
    gauge::ColourMatrix unit{};
    for (int c = 0; c < gauge::colours; ++c) unit.entries.at(c * (gauge::colours + 1)) = 1;
    Overlaps sums{};
    for (int x = 0; x < lattice.slice_sites(); ++x) {
      int const site = time * lattice.slice_sites() + x;
      auto const add = [&](int to, Complex factor, gauge::ColourMatrix const& colour, int from) {
        add_overlaps(spinor_at(lattice, left, to), factor * spin, colour,
                     spinor_at(lattice, right, from), sums);
      };
      if (bilinear.kernel == physics::local_kernel) {
        int const y = x / lx % ly;
        int const z = x / lx / ly;
        double const turns = 1.0 * qx * (x % lx) / lx + 1.0 * qy * y / ly + 1.0 * qz * z / lz;
        add(site, std::polar(1.0, -2 * std::numbers::pi * turns), unit, site);
        continue;
      }
      int const next = lattice.up(site, gauge::time_axis);
      double const half = next < site ? -0.5 : 0.5;
      auto const& link = field_->links[site][gauge::time_axis];
      add(next, half, gauge::adjoint(link), site);
      add(site, bilinear.kernel == link_sum ? half : -half, link, next);
    }
    return sums;
  }

  void store(Overlaps const& sums, std::array<int, 2> groups, Complex* row) const {
    auto const g5 = physics::gamma(5, chiral);
    for (int k = 0; k < quark_lanes * quark_lanes; ++k) {
      int const left = k / quark_lanes;
      int const right = k % quark_lanes;
      int const i = groups[0] * group_size + left / physics::spins;
      int const j = groups[1] * group_size + right / physics::spins;
      int const a = left % physics::spins;
      if (i < n_ && j < n_)
        row[((a * physics::spins + right % physics::spins) * n_ + i) * n_ + j] =
            4 * kappa_ * kappa_ * g5(a, a) * sums.at(left).get(right);
    }
  }

  gauge::GaugeField const* field_;
  int n_;
  double kappa_;
  std::vector<int> sources_;
  std::vector<Line> lines_;
  std::map<int, std::vector<QuarkField<double>>> held_;  // by source time and group
  formats::InsertedData data_;
};
}  // namespace

Solved with_inserted_lines(gauge::GaugeField const& field, std::span<Complex const> modes,
                           Solves const& solves, Insertions const& insertions, int threads) {
  Inserter inserter(field, static_cast<int>(modes.size() / gauge::colours / field.lattice.sites()),
                    solves.kappa, insertions);
  auto data = perambulators(
      field, modes, {solves.kappa, solves.tolerance, insertions.sources}, threads,
      [&](int time, int group, auto const& solution) { inserter.hold(time, group, solution); });
  inserter.contract_held(threads);
  auto others = inserter.sinks();
  others.insert(solves.sources.begin(), solves.sources.end());
  for (int const source : insertions.sources) others.erase(source);
  data.sources.merge(perambulators(field, modes,
                                   {solves.kappa, solves.tolerance, {others.begin(), others.end()}},
                                   threads,
                                   [&](int time, int group, auto const& solution) {
                                     inserter.contract(time, group, solution);
                                   })
                         .sources);
  std::erase_if(data.sources, [&](auto const& source) {
    return std::ranges::count(solves.sources, source.first) == 0;
  });
  return {std::move(data), std::move(inserter).finish()};
}
}  // namespace quarkloom::sample
