#include "driver/feed.hpp"

#include <fmt/format.h>

#include "driver/distillation_feed.hpp"
#include "driver/needs.hpp"
#include "driver/point_feed.hpp"

namespace quarkloom::driver {
std::vector<std::filesystem::path> input_paths(Study const& study, int config) {
  return study.deck().point_to_all ? propagator_paths(study, config)
                                   : distillation_paths(study, config);
}

std::unique_ptr<Feed> Feed::open(Study const& study, int config, Problems& problems) {
  return study.deck().point_to_all ? open_point_feed(study, config, problems)
                                   : open_distillation_feed(study, config, problems);
}

std::unique_ptr<Feed> Feed::reopen(Study const& study, int config, Lattice const& lattice) {
  Problems problems;
  auto feed = open(study, config, problems);
  problems.throw_if_any();
  if (feed->lattice() == lattice) return feed;
  throw InputError(
      Problem{study.deck().configs.place,
              fmt::format("the files of configuration {} changed size during the run", config),
              "leave the inputs alone while a run uses them"});
}

Feed::Feed(Study const& study, int config) {
  for (auto const& path : input_paths(study, config)) watches_.emplace_back(path);
}

void Feed::require_unchanged() const {
  for (auto const& each : watches_) each.require_unchanged();
}
}  // namespace quarkloom::driver
