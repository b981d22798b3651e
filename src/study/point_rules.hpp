// study/point_rules.hpp: what point-to-all propagators cannot give.
#pragma once
#include "study/study.hpp"

namespace quarkloom::study {
/// Adds a problem for each thing in the study's expansion that they cannot, and returns whether
/// there was none.
[[nodiscard]] bool suits_propagators(Study const& study, Problems& problems);
}  // namespace quarkloom::study
