// commands/plan/drawings.hpp: pictures of a plan, in Graphviz's language.
#pragma once
#include <string>

#include "schedule/schedule.hpp"
#include "study/study.hpp"

namespace quarkloom::commands {
/// One box for each diagram, with those that differ in momenta or elementals alone drawn once.
[[nodiscard]] std::string draw_diagrams(study::Study const& study);

/// The shared graph, with tensors that are made in the same way drawn once.
[[nodiscard]] std::string draw_graph(study::Study const& study, schedule::Schedule const& schedule);
}  // namespace quarkloom::commands
