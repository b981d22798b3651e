#include "plot/spectrum.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "analysis/notation.hpp"
#include "plot/chart.hpp"

namespace quarkloom::plot {
namespace {
using analysis::Estimate;
using Columns = std::vector<Analysed const*>;

int frame_of(Analysed const* one) {
  return physics::squared(one->results.momentum.value_or(physics::Momentum{}));
}

Columns columns_of(std::span<Analysed const> all) {
  bool const has_products = std::ranges::any_of(
      all, [](Analysed const& one) { return !one.results.free_levels.empty(); });
  Columns columns;
  for (auto const& one : all) {
    if (!one.results.fit.empty() && !(has_products && one.results.single)) columns.push_back(&one);
  }
  std::ranges::stable_sort(columns, {}, frame_of);
  return columns;
}

class Spectrum {
 public:
  Spectrum(Columns columns, analysis::Scales const& scales)
      : columns_(std::move(columns)),
        scales_(scales),
        is_boosted_(std::ranges::all_of(columns_,
                                        [](Analysed const* one) {
                                          return std::ranges::all_of(
                                              one->results.fit, [](auto const& level) {
                                                return level.centre_of_mass.has_value();
                                              });
                                        })),
        chart_(columns_.size() == 1 ? columns_.front()->name + ": spectrum" : "Spectrum", "",
               fmt::format("{}{}", scales.spacing ? "E / MeV" : "aE",
                           is_boosted_ ? " in the centre-of-mass frame" : "")) {
    for (auto const* one : columns_) {
      for (auto const& level : one->results.fit) {
        auto const [value, error] = *energy_of(level);
        energies_.cover(value, error);
        // The free level that a shift refers to is in view, however far that is.
        for (auto const& free : one->results.free_levels) {
          if (auto const energy = energy_of(free);
              energy && level.interaction && level.interaction->free.singles == free.singles)
            energies_.cover(energy->value);
        }
      }
    }
    span_ = std::max(energies_.high - energies_.low, 1e-6 * energies_.high);
  }

  Figure draw() {
    if (columns_.size() > 20)
      chart_.set(fmt::format(
          "set terminal svg size {},500 dynamic font 'sans,14' background 'white' noenhanced",
          40 * columns_.size()));
    add_free_levels();
    add_thresholds();
    for (std::size_t k = 0; k < columns_.size(); ++k) add_levels(k);
    chart_.set(
        fmt::format("set xrange [-0.5:{}]\nset key below horizontal", columns_.size() - 0.4));
    chart_.range('y', energies_.low, energies_.high, span_ / 5);
    return chart_.figure("spectrum");
  }

 private:
  [[nodiscard]] Estimate scaled(Estimate energy) const {
    return scales_.spacing ? scales_.in_mev(energy) : energy;
  }

  template <class Level>
  [[nodiscard]] std::optional<Estimate> energy_of(Level const& level) const {
    auto const energy = is_boosted_ ? level.centre_of_mass : level.energy;
    return energy ? std::optional(scaled(*energy)) : std::nullopt;
  }

  void add_free_levels() {
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      for (auto const& level : columns_[k]->results.free_levels) {
        if (auto const energy = energy_of(level))
          chart_.row(k - 0.12, energy->value, 0.28, std::max(energy->error, span_ / 400));
      }
    }
    chart_.series("with boxxyerror fillcolor '#707070'", 0, "non-interacting");
  }

  /// In a moving frame's own energies they would lie elsewhere.
  void add_thresholds() {
    std::map<std::string, std::map<std::size_t, double>> by_name;
    for (std::size_t k = 0; k < columns_.size() && (is_boosted_ || frame_of(columns_[k]) == 0);
         ++k) {
      for (auto const& [name, energy] : columns_[k]->results.thresholds)
        by_name[name][k] = scaled(energy).value;
    }
    for (std::size_t count = 0; auto const& [name, values] : by_name) {
      for (auto const& [column, value] : values) {
        if (std::abs(value - energies_.low) < span_) energies_.cover(value);
        chart_.row(column - 0.5, value, 0.65, 0);
      }
      chart_.series("with vectors nohead dashtype 2", 1 + count++ % 5, name + " threshold");
    }
  }

  void add_levels(std::size_t column) {
    // Narrow columns have no room for numbers, nor for names side by side.
    bool const is_crowded = columns_.size() > 4;
    chart_.name_column(column, columns_[column]->name, is_crowded);
    if (column > 0 && frame_of(columns_[column]) != frame_of(columns_[column - 1]))
      chart_.set(fmt::format(
          "set arrow from {0}, graph 0 to {0}, graph 1 nohead linecolor '#c0c0c0'", column - 0.5));
    std::vector<std::pair<Estimate, bool>> marks;
    for (auto const& level : columns_[column]->results.fit)
      marks.emplace_back(*energy_of(level), level.is_upper_bound);
    std::ranges::sort(marks, {}, [](auto const& mark) { return mark.first.value; });
    double height = std::numeric_limits<double>::lowest();
    for (std::size_t k = 0; auto const& [energy, is_upper_bound] : marks) {
      double const x = column - 0.12 + offset(k++, marks.size());
      chart_.row(x, energy.value, energy.error);
      if (is_upper_bound) {
        chart_.set(
            fmt::format("set arrow from {:.8g}, {:.8g} rto 0, {:.8g} linetype 1 filled size screen "
                        "0.014,25 fixed front",
                        x, energy.value, -energy.error - span_ / 14));
      }
      if (is_crowded) continue;
      // The numbers of close levels stack up, a line apart.
      height = std::max(energy.value, height + span_ / 15);
      chart_.set(fmt::format("set label '{}{}' at {}, {:.8g} left front font ',11'",
                             is_upper_bound ? "≤ " : "", analysis::with_error(energy),
                             column + 0.18, height));
      energies_.cover(height);
    }
    chart_.series("with yerrorbars", 0);
  }

  Columns columns_;
  analysis::Scales scales_;
  bool is_boosted_;
  Chart chart_;
  Interval energies_;
  double span_ = 0;
};
}  // namespace

Figure spectrum_of(std::span<Analysed const> all, analysis::Scales const& scales) {
  auto columns = columns_of(all);
  return columns.empty() ? Figure{"spectrum"} : Spectrum(std::move(columns), scales).draw();
}

Figure dispersion_of(std::span<analysis::Dispersion const> dispersions) {
  Chart chart("Dispersion relations", "p² / (2π/L)²", "(aE)² − (am)²");
  chart.set("set offsets 0.2, 0.2, graph 0.05, graph 0.05\nset autoscale xfix\nset xtics 1");
  for (std::size_t k = 0; k < dispersions.size(); ++k) {
    auto const& each = dispersions[k];
    for (int const p2 : {0, each.points.back().time}) chart.row(p2, each.slope.value * p2);
    chart.series("with lines linewidth 1", k);
    for (auto const& [p2, value, error] : each.points)
      chart.row(p2 + offset(k, dispersions.size()) / 4, value - each.mass.value * each.mass.value,
                error);
    chart.series("with yerrorbars", k,
                 each.speed_of_light ? fmt::format("{}, c = {}", each.species,
                                                   analysis::with_error(*each.speed_of_light))
                                     : each.species);
  }
  return chart.figure("dispersion");
}
}  // namespace quarkloom::plot
