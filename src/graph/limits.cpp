#include "graph/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/machine.hpp"

namespace quarkloom::graph {
void check_size(double count, char const* what) {
  constexpr double most = 1e8;
  constexpr double least_bytes_each = 40;
  if (count < 1e5) return;  // asking for the free memory would take longer than these
  if (count > most) throw SizeError(fmt::format("more than {:.0f} {}", most, what));
  double const fitting = std::min(available_memory(), available_address_space()) / least_bytes_each;
  if (count <= fitting) return;
  throw SizeError(
      fmt::format("more than {:.0f} {}, which is all that the free memory holds", fitting, what));
}
}  // namespace quarkloom::graph
