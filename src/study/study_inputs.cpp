#include "study/study_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "study/three_point/needs.hpp"

namespace quarkloom::study {
namespace {
/// Rows and directions are partners only under the whole cubic group.
void require_cube(deck::Deck const& deck, point::Triple box, Problems& problems) {
  auto const averaged = std::ranges::find(deck.channels, true, &deck::Channel::is_averaged);
  if (averaged == deck.channels.end() || (box[0] == box[1] && box[0] == box[2])) return;
  problems.add(
      {averaged->place,
       fmt::format("the channel {} averages over the directions of a cube, but the box is {}",
                   averaged->name, fmt::join(box, " x ")),
       "write operators for this box's own symmetry, or add average: false"});
}
}  // namespace

StudyInputs::StudyInputs(Study const& study, Config const& config, Times const& times,
                         Problems& problems) {
  open(study, config, times, problems);
}

StudyInputs::StudyInputs(Study const& study, Config const& config, Times const& times,
                         Lattice const& lattice) {
  Problems problems;
  open(study, config, times, problems);
  problems.throw_if_any();
  if (first().lattice() == lattice) return;
  throw InputError(Problem{
      study.deck().configs.place,
      fmt::format("the files of configuration {} changed size during the run", name_of(config)),
      "leave the inputs alone while a run uses them"});
}

void StudyInputs::open(Study const& study, Config const& config, Times const& times,
                       Problems& problems) {
  for (auto const& stage : study.stages()) {
    auto const own = stage.times(times);
    auto const& opened = stages_[stage.number] = stage.study->method().open(config, own, problems);
    if (!problems.empty()) continue;
    require_cube(study.deck(), opened->box(), problems);
    if (auto const* currents = stage.study->currents())
      check_insertions(*currents, own, opened->lattice().geometry, opened->time_origin(), problems);
    if (!difference(opened->identify({}), first().identify({}))) continue;
    problems.add({stage.study->place(),
                  "the inputs of this correlator differ from those of the others in their lattice, "
                  "source or vectors",
                  "use inputs of one kind, and set `vectors` if only that differs"});
  }
}

provenance::Fingerprints StudyInputs::fingerprints() const {
  provenance::Fingerprints all;
  for (auto const& [number, inputs] : stages_) {
    inputs->require_unchanged();
    provenance::merge(all, inputs->fingerprints());
  }
  return all;
}

std::vector<std::filesystem::path> input_paths(Study const& study, Config const& config,
                                               Times const& times) {
  std::vector<std::filesystem::path> paths;
  for (auto const& stage : study.stages()) {
    for (auto& path : stage.study->method().input_paths(config, stage.times(times))) {
      if (std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
    }
  }
  return paths;
}
}  // namespace quarkloom::study
