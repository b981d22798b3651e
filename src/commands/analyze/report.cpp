#include "commands/analyze/report.hpp"

#include <nlohmann/json.hpp>

#include "campaign/version.hpp"
#include "results/config_json.hpp"

namespace quarkloom::commands {
namespace {
using namespace analysis;
using Json = nlohmann::ordered_json;

constexpr int format_version = 2;

template <class Item, class Convert>
Json list(std::vector<Item> const& items, Convert convert) {
  Json result = Json::array();
  for (auto const& item : items) result.push_back(convert(item));
  return result;
}

Json estimate(Estimate each) { return {{"value", each.value}, {"error", each.error}}; }

Json point(Point const& each) {
  return {{"t", each.time}, {"value", each.value}, {"error", each.error}};
}

Json curve(Curve const& each) {
  return {{"name", each.name},
          {"correlator", list(each.correlator, point)},
          {"effective_mass", list(each.effective_mass, point)}};
}

Json model(ModelFit const& each) {
  return {{"t_min", each.t_min},
          {"t_max", each.t_max},
          {"exponentials", each.exponentials},
          {"oscillating", each.oscillating},
          {"constrained", each.is_constrained},
          {"chi2", each.chi2},
          {"dof", each.dof},
          {"p_value", each.p_value},
          {"weight", each.weight},
          {"energy", estimate(each.energy)}};
}

Json overlap(Overlap const& each) {
  return {{"operator", each.name},
          {"magnitude", estimate(each.magnitude)},
          {"phase", estimate(each.phase)}};
}

/// Of a level or a free one.
template <class Any>
Json energy(Any const& each, Scales const& scales) {
  Json result = estimate(each.energy);
  if (scales.spacing) result["mev"] = estimate(scales.in_mev(each.energy));
  if (!each.centre_of_mass) return result;
  result["centre_of_mass"] = estimate(*each.centre_of_mass);
  if (scales.spacing)
    result["centre_of_mass"]["mev"] = estimate(scales.in_mev(*each.centre_of_mass));
  return result;
}

Json free_level(FreeLevel const& each, Scales const& scales) {
  Json result = energy(each, scales);
  result.update({{"operator", each.name}, {"singles", each.singles}});
  return result;
}

Json interaction(Interaction const& each, Scales const& scales) {
  Json result{{"free", free_level(each.free, scales)},
              {"shift", estimate(each.shift)},
              {"direct", estimate(each.direct)}};
  if (scales.spacing) result["shift"]["mev"] = estimate(scales.in_mev(each.shift));
  if (each.ratio) result["ratio"] = curve(*each.ratio);
  return result;
}

Json threshold(Threshold const& each) {
  Json result = estimate(each.energy);
  result["hadrons"] = each.name;
  return result;
}

Json dispersion(Dispersion const& each) {
  Json result{{"hadron", each.species},
              {"mass", estimate(each.mass)},
              {"slope", estimate(each.slope)},
              {"chi2", each.chi2},
              {"dof", each.points.size() - 2}};
  if (each.speed_of_light) result["speed_of_light"] = estimate(*each.speed_of_light);
  if (each.anisotropy) result["anisotropy"] = estimate(*each.anisotropy);
  return result;
}

Json level(Level const& each, Scales const& scales) {
  Json result = energy(each, scales);
  if (each.interaction) result.update(interaction(*each.interaction, scales));
  result.update({{"statistical_error", each.statistical_error},
                 {"model_error", each.model_error},
                 {"upper_bound", each.is_upper_bound},
                 {"curve", each.curve},
                 {"overlaps", list(each.overlaps, overlap)},
                 {"models", list(each.models, model)}});
  if (!each.overlaps.empty()) result["leading_operator"] = each.overlaps[each.leading].name;
  return result;
}

Json ritz_level(LanczosLevel const& each) {
  Json result = estimate(each.energy);
  result["share"] = each.share;
  if (each.residual_bound) result["residual_bound"] = *each.residual_bound;
  return result;
}

Json step(LanczosStep const& each) {
  return {{"order", each.order}, {"energies", list(each.levels, ritz_level)}};
}

Json flag(Flag const& each) {
  return {{"config", each.config},
          {"deviation", each.deviation},
          {"curve", each.curve},
          {"t", each.time}};
}

Json matrix_element(MatrixElement const& each) {
  Json result{{"sink", each.sink},
              {"current", each.current},
              {"source", each.source},
              {"part", each.is_imaginary ? "imaginary" : "real"}};
  result.update(estimate(each.value));
  result.update({{"prior_error", each.observable.systematic_error()},
                 {"relativistic", estimate(each.relativistic)},
                 {"sink_energy", estimate(each.sink_energy)},
                 {"source_energy", estimate(each.source_energy)},
                 {"upper_bound", each.has_upper_bound},
                 {"fit",
                  {{"margin", each.fit.margin},
                   {"states", each.fit.states},
                   {"chi2", each.fit.chi2},
                   {"expected_chi2", each.fit.expected_chi2},
                   {"p_value", each.fit.p_value}}}});
  for (auto const& [name, value] :
       {std::pair{"ratio", each.ratio}, {"summed", each.summed}, {"divided", each.divided}}) {
    if (value) result[name] = estimate(*value);
  }
  result["ratios"] = list(each.ratios, [](RatioCurve const& own) {
    return Json{{"separation", own.separation}, {"points", list(own.points, point)}};
  });
  result["slopes"] = list(each.slopes, point);
  return result;
}

Json describe(plot::Analysed const& one, Scales const& scales) {
  auto const& results = one.results;
  auto const& statistics = results.statistics;
  Json report{
      {"correlator", one.name},
      {"energies",
       {{"fit", list(results.fit, [&](Level const& each) { return level(each, scales); })},
        {"lanczos", list(results.lanczos, ritz_level)},
        {"gevp", results.gevp ? list(results.gevp->energies, estimate) : Json::array()}}},
      {"free_levels",
       list(results.free_levels, [&](FreeLevel const& each) { return free_level(each, scales); })},
      {"thresholds", list(results.thresholds, threshold)},
      {"flagged_configs", list(results.flagged, [](Flag const& each) { return each.config; })},
      {"flags", list(results.flagged, flag)},
      {"notes", results.notes},
      {"statistics",
       {{"configs", one.configs},
        {"autocorrelation_time", estimate(statistics.autocorrelation_time)},
        {"bin_size", statistics.bin_size},
        {"bins", statistics.bins},
        {"resampling", statistics.resampling == Resampling::bootstrap ? "bootstrap" : "jackknife"},
        {"resamples", statistics.resamples},
        {"vacuum_subtracted", statistics.vacuum_subtracted}}},
      {"elements", list(results.correlators, curve)},
      {"fitted", list(results.fitted, curve)},
      {"lanczos_steps", list(results.lanczos_steps, step)}};
  if (results.momentum) report["momentum"] = *results.momentum;
  if (results.gevp) {
    report["gevp"] = {{"t0", results.gevp->reference_time},
                      {"td", results.gevp->diagonalization_time},
                      {"kept", results.gevp->kept},
                      {"principal", list(results.gevp->principal, curve)}};
  }
  return report;
}
}  // namespace

std::string to_json(Findings const& findings, bool several) {
  Json report{{"format", "quarkloom-analysis"},
              {"format_version", format_version},
              {"program_version", campaign::version()}};
  for (auto const& one : findings.named)
    (several ? report["correlators"][one.name] : report).update(describe(one, findings.scales));
  for (auto const& one : findings.needed)
    report["singles"][one.name] = describe(one, findings.scales);
  for (auto const& one : findings.matrix_elements)
    report["matrix_elements"][one.name] = {{"elements", list(one.all, matrix_element)},
                                           {"notes", one.notes}};
  report["dispersion"] = list(findings.kinematics.dispersions, dispersion);
  return report.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}
}  // namespace quarkloom::commands
