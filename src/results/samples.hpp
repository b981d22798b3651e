// results/samples.hpp: the file of `analyze --samples`. See docs/scattering.md.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/own_layout.hpp"

namespace quarkloom::results {
inline constexpr formats::FileVersion samples_format{"quarkloom-samples", 1};

struct LevelSamples {
  std::string correlator;
  std::map<std::string, std::vector<std::vector<double>>> tables;  // each as [resample][level]
  std::vector<int> upper_bounds;                                   // 1 for a level that is one
  std::optional<physics::Momentum> momentum;
  std::vector<std::string> elements;  // the names of matrix elements, in place of levels
};

/// Replaces only an earlier such file. Throws InputError.
void write_samples(std::filesystem::path const& path, std::span<LevelSamples const> all,
                   std::string const& resampling, int bin_size);
}  // namespace quarkloom::results
