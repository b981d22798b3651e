#include "inputs/conventions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "files/faults.hpp"
#include "inputs/step_evidence.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
/// The lowest vectors are a basis of their own, so the cost does not grow with the files.
struct Vectors {
  std::size_t pion, baryon;
};
constexpr Vectors first_look{24, 16};
constexpr Vectors second_look{96, 48};  // in doubt, and before data are refused
constexpr std::size_t sources_pooled = 4;
constexpr std::size_t momenta_tried = 3;

/// The first n vectors of a row, or nothing if it is absent or damaged. If a run needs that row,
/// it says so itself.
Values corner(files::ComplexArray const& array, int row, std::size_t n) try {
  if (std::cmp_greater_equal(row, array.shape()[0]) || !array.unwritten({row}).empty()) return {};
  std::vector<std::size_t> extents(array.shape().size() - 1, n);
  if (extents.size() == 4) extents[0] = extents[1] = physics::spins;
  Values values(files::volume(extents));
  array.peek(row, extents, values);
  array.widen(values);
  return std::isfinite(squared_norm(values)) ? values : Values{};
} catch (InputError const&) {
  return {};
}

bool is_on_gauge_field(PerambulatorFile const& quark, physics::Geometry const& geometry) {
  if (quark.opened().empty()) return false;
  auto const& rows = *quark.opened().begin()->second;
  for (int row = 0; row < geometry.nt; ++row) {
    Values const line = corner(rows, row, std::min(geometry.vectors, 4));
    if (!all_zero(line)) return feels_gauge_field(line);
  }
  return false;
}

/// The elementals of one file that the steps are tried on.
struct Probes {
  std::filesystem::path path;
  std::map<physics::Momentum, std::unique_ptr<files::ComplexArray>> pions;
  std::unique_ptr<files::ComplexArray> baryon;
  bool mesons_are_used = false;
  bool has_directions;

  Probes(ElementalFile const& file, int nt)
      : path(file.path()), has_directions(file.has_directions()) {
    bool baryons_are_used = false;
    for (auto const& [index, dataset] : file.opened())
      (dataset->shape().size() == 3 ? mesons_are_used : baryons_are_used) = true;
    Problems ignored;
    std::string const local(physics::local_elemental);
    auto const open = [&](int rank, physics::Momentum p) {
      std::unique_ptr<files::ComplexArray> dataset;
      ignored.collect([&] { dataset = file.open_dataset({rank, local, p}); });
      return dataset && std::cmp_equal(dataset->shape()[0], nt) ? std::move(dataset) : nullptr;
    };
    std::array<std::vector<physics::Momentum>, 2> momenta;
    ignored.collect([&] { momenta = {file.contents(2)[local], file.contents(3)[local]}; });
    for (auto const& p : momenta[0]) {
      // Longer momenta leave too little of a few vectors.
      if (physics::squared(p) > 3 || pions.size() == momenta_tried) break;
      if (physics::squared(p) == 0 || pions.contains(formats::reversed(p))) continue;
      if (auto dataset = open(2, p)) pions.emplace(p, std::move(dataset));
    }
    if (baryons_are_used && !momenta[1].empty() && physics::squared(momenta[1].front()) <= 1)
      baryon = open(3, momenta[1].front());
  }

  [[nodiscard]] std::size_t vectors() const {
    std::size_t fewest = baryon ? baryon->shape().back() : second_look.pion;
    for (auto const& [p, dataset] : pions) fewest = std::min(fewest, dataset->shape().back());
    return fewest;
  }
};

/// What the steps from some source times show.
struct Evidence {
  SpinEvidence spin;
  PionEvidence pion;
  BaryonEvidence baryon;
  int steps = 0;
};

/// One quark against one file of elementals.
class Comparison {
 public:
  Comparison(PerambulatorFile const& quark, Probes const& probes, physics::Geometry const& geometry)
      : quark_(&quark),
        probes_(&probes),
        geometry_(geometry),
        used_gaps_(quark.basis(), quark.quark().used_spins, "vector"),
        any_gaps_(quark.basis(), {}, "vector") {}

  void check() const {
    std::vector<int> sources;
    for (auto const& [t0, rows] : quark_->opened()) sources.push_back(t0);
    // Together, a few sources tell the readings apart. Alone, each shows if it is a stray one.
    bool const is_physical =
        check(std::span(sources).first(std::min(sources.size(), sources_pooled)), true);
    for (std::size_t k = 0; is_physical && sources.size() > 1 && k < sources.size(); ++k)
      check(std::span(sources).subspan(k, 1), false);
  }

 private:
  /// Returns whether any step is physical.
  bool check(std::span<int const> sources, bool is_pooled) const {
    std::size_t stored = probes_->vectors();
    for (int const t0 : sources) stored = std::min(stored, rows_of(t0).shape().back());
    std::size_t const in_use = std::min<std::size_t>(geometry_.vectors, stored);
    auto evidence = gather(sources, first_look, in_use, is_pooled);
    auto misfit = judge(evidence);
    // A deck may use few vectors of many, which are too few to tell.
    bool const in_doubt = in_use < first_look.baryon / 2 ||
                          evidence.pion.agreement().is_in_doubt() ||
                          evidence.baryon.agreement().is_in_doubt();
    if (misfit || (in_doubt && stored > std::min(in_use, first_look.baryon))) {
      auto more = gather(sources, second_look, stored, is_pooled || misfit);
      if (more.steps > 0) {
        evidence = std::move(more);
        misfit = judge(evidence);
      }
    }
    if (!misfit) return evidence.steps > 0;
    throw InputError(Problem{
        is_pooled ? quark_->quark().path.string() : rows_of(sources.front()).place(),
        fmt::format("beside the elementals of {}, the perambulators of quark {} {}",
                    probes_->path.string(), quark_->quark().name, misfit->cause),
        misfit->remedy + "; if the data are right, add vouch_for: [conventions] to the deck"});
  }

  [[nodiscard]] std::optional<Misfit> judge(Evidence const& evidence) const {
    auto const of_hadrons = judge_hadrons(evidence);
    auto const of_spins = evidence.spin.misfit(of_hadrons.has_value());
    return of_spins ? of_spins : of_hadrons;
  }

  [[nodiscard]] std::optional<Misfit> judge_hadrons(Evidence const& evidence) const {
    Agreement const pion = evidence.pion.agreement();
    Agreement const baryon = evidence.baryon.agreement();
    // Mesons that the deck does not use cannot outweigh a baryon that it does.
    if (probes_->mesons_are_used || !baryon.is_clear()) {
      if (auto misfit = pion.misfit("the moving pion")) return misfit;
    }
    if (auto misfit = baryon.misfit("a baryon")) return misfit;
    if (pion.is_clear()) {
      if (auto misfit = evidence.pion.wrong_direction(probes_->has_directions)) return misfit;
    }
    return evidence.baryon.wrong_boundary(geometry_.boundary);
  }

  [[nodiscard]] Evidence gather(std::span<int const> sources, Vectors most, std::size_t vectors,
                                bool all_readings) const {
    Evidence evidence{{}, PionEvidence(all_readings), BaryonEvidence(all_readings)};
    Vectors const n{std::min(most.pion, vectors), std::min(most.baryon, vectors)};
    for (int const t0 : sources) {
      for (int const direction : {1, -1}) {
        bool const crosses = physics::wrap(t0 + direction, geometry_.nt) != t0 + direction;
        if (crosses && geometry_.boundary == physics::Boundary::open) continue;
        if (!add_pions(evidence, t0, direction, n.pion)) continue;
        // A baryon's slice is large, so a lone source leaves it to the pions if it can.
        if (probes_->baryon && (all_readings || probes_->pions.empty() || touches_boundary(t0)))
          add_baryon(evidence, t0, direction, n.baryon);
      }
    }
    return evidence;
  }

  /// Returns whether the step is physical.
  bool add_pions(Evidence& evidence, int t0, int direction, std::size_t n) const {
    Values const line = corner(rows_of(t0), physics::wrap(direction, geometry_.nt), n);
    if (all_zero(line) || !used_gaps_.find(line, n, rows_of(t0).fill()).empty()) return false;
    TimeStep const step(line, n, quark_->basis(), direction);
    if (!step.is_physical()) return false;
    // Padding may have taken the very spins that dominate.
    if (any_gaps_.find(line, n, rows_of(t0).fill()).empty()) {
      evidence.spin.add(step);
    } else if (step.weight(Projector::right) < 2 * step.weight(Projector::reversed)) {
      return false;
    }
    ++evidence.steps;
    for (auto const& [p, dataset] : probes_->pions) {
      Values const sink = corner(*dataset, physics::wrap(t0 + direction, geometry_.nt), n);
      evidence.pion.add(step, p, {sink, corner(*dataset, t0, n)}, n);
    }
    return true;
  }

  void add_baryon(Evidence& evidence, int t0, int direction, std::size_t n) const {
    int const t = physics::wrap(t0 + direction, geometry_.nt);
    Values const line = corner(rows_of(t0), physics::wrap(direction, geometry_.nt), n);
    if (line.empty()) return;
    evidence.baryon.add(TimeStep(line, n, quark_->basis(), direction), t != t0 + direction,
                        {corner(*probes_->baryon, t, n), corner(*probes_->baryon, t0, n)}, n);
  }

  [[nodiscard]] bool touches_boundary(int t0) const { return t0 == 0 || t0 == geometry_.nt - 1; }
  [[nodiscard]] files::ComplexArray const& rows_of(int t0) const {
    return *quark_->opened().at(t0);
  }

  PerambulatorFile const* quark_;
  Probes const* probes_;
  physics::Geometry geometry_;
  LineGaps used_gaps_, any_gaps_;
};
}  // namespace

void compare_files(physics::Geometry const& geometry, std::map<int, PerambulatorFile> const& quarks,
                   std::map<bool, ElementalFile>& elementals) {
  bool const on_gauge_field = std::ranges::any_of(
      quarks, [&](auto const& entry) { return is_on_gauge_field(entry.second, geometry); });
  Problems problems;
  for (auto& [baryons, file] : elementals) {
    if (on_gauge_field) file.expect_gauge_field();
    // On a shorter lattice, a step forward is also one backward.
    if (geometry.nt < 3) continue;
    Probes const probes(file, geometry.nt);
    for (auto const& entry : quarks) {
      if (entry.second.quark().vouched.conventions) continue;
      problems.collect([&] { Comparison(entry.second, probes, geometry).check(); });
    }
  }
  problems.throw_if_any();
}
}  // namespace quarkloom::inputs
