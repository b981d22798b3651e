// formats/chroma_record.hpp: what Chroma notes about a propagator in its attribute record_xml.
#pragma once
#include <array>
#include <optional>
#include <string>

#include "physics/boundary.hpp"

namespace quarkloom::formats {
struct ChromaRecord {
  std::optional<std::array<int, 4>> source;  // x, y, z, t
  std::optional<physics::Boundary> boundary;
  std::optional<int> source_time;  // which a wall source has too
};

/// Throws InputError, for `place`, if the record describes no ordinary propagator.
[[nodiscard]] ChromaRecord parse_chroma_record(std::string const& whole, std::string const& place);
}  // namespace quarkloom::formats
