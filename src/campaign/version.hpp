// campaign/version.hpp: which program this is.
#pragma once
#include <string>

namespace quarkloom::campaign {
/// As "0.1.0 (commit 1a2b3c4d5e6f; CPU, MPI)".
[[nodiscard]] std::string version();
}  // namespace quarkloom::campaign
