#include "campaign/open_config.hpp"

#include <algorithm>
#include <system_error>

#include "campaign/pair_values.hpp"
#include "hdf5/hdf5.hpp"

namespace quarkloom::campaign {
namespace {
Stamps stamp_inputs(study::Study const& study, CampaignStatus::Unfinished const& work) {
  Stamps stamps;
  for (auto const& path : study::input_paths(study, work.config, work.needed))
    stamps.before_reading(path);
  return stamps;
}
}  // namespace

OpenConfig::OpenConfig(study::Study const& study, CampaignStatus const& status, std::size_t index)
    : study_(&study),
      work_(&status.unfinished[index]),
      stamps_(stamp_inputs(study, *work_)),
      inputs_(study, work_->config, work_->needed, status.lattice),
      store_(study, work_->config, inputs_.first().identify(study.identity())),
      earlier_(store_.existing()) {
  if (earlier_) earlier_values_.emplace(study, earlier_->output);
  if (work_->partial.empty() || (earlier_ && earlier_->is_finished)) return;
  if (earlier_values_ && std::ranges::includes(earlier_values_->pairs(), work_->partial) &&
      std::ranges::includes(status.lacking[work_->lacking], earlier_values_->lacking())) {
    return;
  }
  throw InputError(Problem{study.deck().output.at(work_->config).string(),
                           "the output that was to be extended changed during the run",
                           "run the deck again"});
}

void OpenConfig::save(results::PairValues values) {
  auto const turn = hdf5::take_turn();
  if (earlier_values_) earlier_values_->overwrite(values);
  if (!values.empty()) store_.save(std::move(values), fingerprints());
}

bool OpenConfig::complete(results::PairValues values) {
  auto const geometry = inputs_.first().lattice().geometry;
  auto all = store_.saved(work_->times, geometry, fingerprints());
  values.merge(all.values);
  if (earlier_values_) {
    earlier_values_->add_whole_pairs(values);
    earlier_values_->overwrite(values);
  }
  if (!std::ranges::all_of(study_->keys(work_->times, geometry.nt),
                           [&](auto pair) { return values.contains({pair.source, pair.sink}); })) {
    if (is_finished()) return true;
    store_.save(std::move(values), std::move(all.fingerprints));
    return false;
  }
  auto output = make_output(*study_, work_->config, work_->times, inputs_.first(), values);
  output.inputs = input_paths();
  output.fingerprints = all.fingerprints;
  try {
    store_.complete(std::move(output));
  } catch (std::system_error const&) {
    // A checkpoint is smaller than the output, and may still fit.
    store_.save(std::move(values), std::move(all.fingerprints));
    throw;
  }
  return true;
}

provenance::Fingerprints OpenConfig::fingerprints() const {
  auto all = inputs_.fingerprints();
  for (auto& [name, fingerprint] : all) {
    auto const location = ArrayLocation::find(study_->deck(), work_->config, name).value();
    fingerprint.origin = location.origin();
    fingerprint.stamp =
        location.stamp([&](std::filesystem::path const& file) { return stamps_.taken(file); });
  }
  if (earlier_) provenance::merge(all, earlier_->output.fingerprints);
  return all;
}

std::vector<std::filesystem::path> OpenConfig::input_paths() const {
  auto paths = earlier_ ? earlier_->output.inputs : std::vector<std::filesystem::path>{};
  for (auto const& path : study::input_paths(*study_, work_->config, work_->needed)) {
    if (std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
  return paths;
}
}  // namespace quarkloom::campaign
