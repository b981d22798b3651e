// support/propagator_writer.hpp: writes a propagator as Chroma does, for tests and benchmarks.
#pragma once
#include <array>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "core/complex.hpp"

namespace quarkloom::support {
struct PropagatorData {
  std::string dataset;
  std::array<int, 4> extents{};  // x, y, z, t
  std::string record_xml;        // left out if empty
  bool single_precision = false;
  /// [z, y, x, sink spin, source spin, sink colour, source colour]. An empty one is not written.
  std::function<std::span<Complex const>(int time)> slice;
};

/// The elements of a record that the reader looks at. `time_sign` is -1, 1 or 0.
[[nodiscard]] std::string chroma_record(std::array<int, 4> source, int time_sign);

/// Adds a dataset with a chunk for each time slice, to a file that need not exist.
void write_propagator(std::filesystem::path const& path, PropagatorData const& data);
}  // namespace quarkloom::support
