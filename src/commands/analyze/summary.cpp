#include "commands/analyze/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "analysis/notation.hpp"
#include "core/text.hpp"

namespace quarkloom::commands {
namespace {
using analysis::with_error;
using Table = std::vector<std::vector<std::string>>;

std::string aligned(Table const& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (auto const& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  std::string text;
  for (auto const& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k)
      text += fmt::format("  {:<{}}", row[k], k + 1 < row.size() ? widths[k] : 1);
    text += '\n';
  }
  return text;
}

std::string energy_of(analysis::Level const& level) {
  return with_error(level.energy) + (level.is_upper_bound ? "*" : "");
}

std::string leading_overlap(analysis::Level const& level) {
  if (level.overlaps.empty()) return "-";
  auto const& best = level.overlaps[level.leading];
  return printable(best.name) + ' ' + with_error(best.magnitude);
}

std::string describe(plot::Analysed const& one) {
  auto const& results = one.results;
  auto const& statistics = results.statistics;
  std::string text = fmt::format("{}: {} configurations in {} bins, autocorrelation time {}{}\n",
                                 printable(one.name), statistics.configs, statistics.bins,
                                 with_error(statistics.autocorrelation_time),
                                 statistics.vacuum_subtracted ? ", vacuum subtracted" : "");
  Table table{{"level", "energy", "best fit", "exponentials", "chi2/dof", "p", "leading overlap"}};
  for (auto const& level : results.fit) {
    auto const& best = level.models.front();
    table.push_back(
        {std::to_string(table.size() - 1), energy_of(level),
         fmt::format("t = {} to {}", best.t_min, best.t_max),
         fmt::format("{}{}{}", best.exponentials, best.is_constrained ? " with priors" : "",
                     level.interaction && level.interaction->ratio ? ", ratio" : ""),
         fmt::format("{:.1f}/{}", best.chi2, best.dof), fmt::format("{:.2f}", best.p_value),
         leading_overlap(level)});
  }
  if (!results.fit.empty()) text += aligned(table);
  if (results.gevp) {
    text += fmt::format("  GEVP with t0 = {}, at t = {}:", results.gevp->reference_time,
                        results.gevp->diagonalization_time);
    for (auto const energy : results.gevp->energies) text += fmt::format(" {}", with_error(energy));
    text += '\n';
  }
  if (!results.lanczos.empty()) {
    text += "  Lanczos:";
    for (auto const& level : results.lanczos) {
      text += fmt::format("{} {} in {:.0f}% of the samples", text.back() == ':' ? "" : ",",
                          with_error(level.energy), 100 * level.share);
    }
    text += '\n';
  }
  if (!results.flagged.empty()) {
    std::vector<Config> configs;
    configs.reserve(results.flagged.size());
    for (auto const& flag : results.flagged) configs.push_back(flag.config);
    text += fmt::format("  Exceptional configurations, which were kept: {} (see --exclude)\n",
                        join_configs(configs, ","));
  }
  for (auto const& note : results.notes) text += "  Note: " + printable(note) + '\n';
  return text + '\n';
}

std::string tabulate(std::span<plot::Analysed const> all) {
  Table table{{"correlator", "lowest energy", "Lanczos", "higher levels"}};
  bool has_bounds = false;
  for (auto const& [name, configs, results] : all) {
    if (results.fit.empty()) continue;
    has_bounds |= std::ranges::any_of(results.fit, &analysis::Level::is_upper_bound);
    std::string higher;
    for (auto const& level : std::span(results.fit).subspan(1))
      higher += fmt::format("{}{}", higher.empty() ? "" : " ", energy_of(level));
    table.push_back({printable(name), energy_of(results.fit.front()),
                     results.lanczos.empty() ? "-" : with_error(results.lanczos.front().energy),
                     higher.empty() ? "-" : higher});
  }
  return "Energies in lattice units\n" + aligned(table) +
         (has_bounds ? "  * An upper bound, for the reason in that correlator's notes.\n" : "");
}

std::vector<std::string> row_of(analysis::Level const& level, bool has_frame,
                                analysis::Scales const& scales) {
  auto const cell = [&](std::optional<analysis::Estimate> each,
                        bool in_mev = false) -> std::string {
    if (!each) return "-";
    return with_error(in_mev ? scales.in_mev(*each) : *each) + (level.is_upper_bound ? "*" : "");
  };
  auto const& interaction = level.interaction;
  auto const shift = interaction ? std::optional(interaction->shift) : std::nullopt;
  std::vector row{cell(level.energy), interaction ? with_error(interaction->free.energy) : "-",
                  cell(shift), cell(level.centre_of_mass)};
  if (scales.spacing)
    row.insert(row.end(),
               {cell(has_frame ? level.centre_of_mass : level.energy, true), cell(shift, true)});
  return row;
}

/// Every level, if there is more to say of any than its energy.
std::string tabulate_levels(Findings const& findings) {
  auto const& scales = findings.scales;
  Table table{{"correlator", "level", "energy", "free", "shift", "centre of mass"}};
  if (scales.spacing) table[0].insert(table[0].end(), {"in MeV", "shift in MeV"});
  bool has_more = scales.spacing || scales.extent;
  for (auto const& [name, configs, results] : findings.named) {
    for (std::size_t k = 0; auto const& level : results.fit) {
      has_more = has_more || level.interaction;
      auto& row = table.emplace_back(row_of(level, results.momentum.has_value(), scales));
      row.insert(row.begin(), {printable(name), std::to_string(k++)});
    }
  }
  return has_more && table.size() > 1 ? "Levels\n" + aligned(table) : "";
}

std::string tabulate(analysis::Kinematics const& kinematics) {
  if (kinematics.dispersions.empty()) return {};
  Table table{{"hadron", "mass", "slope of E^2", "uncorrelated chi2/dof"}};
  if (kinematics.dispersions.front().speed_of_light)
    table[0].insert(table[0].end(), {"speed of light", "anisotropy"});
  for (auto const& each : kinematics.dispersions) {
    table.push_back({printable(each.species), with_error(each.mass), with_error(each.slope),
                     fmt::format("{:.1f}/{}", each.chi2, each.points.size() - 2)});
    if (each.speed_of_light)
      table.back().insert(table.back().end(),
                          {with_error(*each.speed_of_light), with_error(*each.anisotropy)});
  }
  std::string text = "Dispersion relations\n" + aligned(table);
  for (auto const& note : kinematics.notes) text += "  Note: " + printable(note) + '\n';
  return text;
}

std::string tabulate(analysis::MatrixElements const& correlator) {
  Table table{{"element", "joint fit", "summed", "ratio", "margin", "p"}};
  if (correlator.all.front().divided) table[0].emplace_back("divided");
  auto const cell = [](std::optional<analysis::Estimate> each) {
    return each ? with_error(*each) : "-";
  };
  for (auto const& each : correlator.all) {
    table.push_back({printable(name_of(each)),
                     with_error(each.value) + (each.has_upper_bound ? "*" : ""), cell(each.summed),
                     cell(each.ratio), std::to_string(each.fit.margin),
                     fmt::format("{:.2f}", each.fit.p_value)});
    if (each.divided) table.back().push_back(cell(each.divided));
  }
  std::string text =
      fmt::format("Matrix elements of {}{}\n{}", printable(correlator.name),
                  correlator.is_summed ? ", a sum over all insertion times" : "", aligned(table));
  if (std::ranges::any_of(correlator.all, &analysis::MatrixElement::has_upper_bound))
    text += "  * One of the two levels is only an upper bound, and so may be no single state.\n";
  for (auto const& note : correlator.notes) text += "  Note: " + printable(note) + '\n';
  return text;
}
}  // namespace

std::string summarise(Findings const& findings, bool several) {
  std::string text;
  for (auto const& one : findings.needed) text += describe(one);
  for (auto const& one : findings.named) text += describe(one);
  for (auto const& table : {several && !findings.named.empty() ? tabulate(findings.named) : "",
                            tabulate(findings.kinematics), tabulate_levels(findings)})
    text += table.empty() ? "" : table + '\n';
  for (auto const& correlator : findings.matrix_elements) text += tabulate(correlator) + '\n';
  return text;
}
}  // namespace quarkloom::commands
