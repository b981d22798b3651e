// physics/boundary.hpp: the time direction of a lattice, and the size of a quark line.
#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace quarkloom::physics {
enum class Boundary : std::uint8_t { antiperiodic, periodic, open };

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 3> boundary_names{"antiperiodic", "periodic", "open"};

[[nodiscard]] inline std::string name_of(Boundary boundary) {
  return std::string(boundary_names.at(static_cast<std::size_t>(boundary)));
}

/// t modulo nt, in 0 ... nt - 1.
[[nodiscard]] inline int wrap(int t, int nt) { return (t % nt + nt) % nt; }

struct Geometry {
  int nt = 0;
  int vectors = 0;  // in use
  Boundary boundary = Boundary::antiperiodic;

  bool operator==(Geometry const&) const = default;
};
}  // namespace quarkloom::physics
