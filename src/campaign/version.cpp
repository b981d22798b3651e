#include "campaign/version.hpp"

#include <fmt/format.h>

#include "build_version.hpp"
#include "comm/job.hpp"
#include "kernels/contraction/device.hpp"

namespace quarkloom::campaign {
std::string version() {
  return fmt::format("{} (commit {}; {}, {})", QUARKLOOM_VERSION, QUARKLOOM_COMMIT,
                     kernels::back_end(), comm::has_mpi() ? "MPI" : "no MPI");
}
}  // namespace quarkloom::campaign
