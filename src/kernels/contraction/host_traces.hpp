// kernels/contraction/host_traces.hpp: tables of traces on one CPU thread.
#pragma once
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// `scratch` has room for the panels of two whole tiles (kernels/contraction/panels.hpp).
void trace(Traces const& traces, double* scratch);
}  // namespace quarkloom::kernels
