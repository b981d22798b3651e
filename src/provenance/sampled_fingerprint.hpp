// provenance/sampled_fingerprint.hpp: how outputs and checkpoints before version 3 know their
// inputs.
#pragma once
#include <span>
#include <string>

#include "files/complex_array.hpp"

namespace quarkloom::provenance {
struct Row {
  files::ComplexArray const* dataset;
  int index;
};

struct SampledFingerprint {
  std::string digest;
  bool is_whole = false;  // it covers every value
};

/// Covers all of the rows if they are small, and otherwise the start of each. After `spin_axes`,
/// the axes of a row are cut to `vectors`.
[[nodiscard]] SampledFingerprint sampled_fingerprint(std::span<Row const> rows,
                                                     std::size_t spin_axes, std::size_t vectors);
}  // namespace quarkloom::provenance
