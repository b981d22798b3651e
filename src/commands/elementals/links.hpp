// commands/elementals/links.hpp: checks a whole gauge file, before anything is computed from it.
#pragma once
#include "comm/job.hpp"
#include "formats/gauge/gauge_file.hpp"

namespace quarkloom::commands {
/// Collective. Throws InputError for a wrong checksum, for a spatial link that is not unitary, or
/// for a plaquette that misses the header's. Each rank holds two time slices at a time.
void check_links(formats::GaugeFile const& file, int threads, comm::Job& job);
}  // namespace quarkloom::commands
