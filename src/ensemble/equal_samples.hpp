// ensemble/equal_samples.hpp: finds the same data under two configuration numbers.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>

#include "core/error.hpp"
#include "results/ensemble.hpp"

namespace quarkloom::ensemble {
/// Throws InputError if a quark line of this output has the values of one in an earlier call.
class RepeatedInputs {
 public:
  void add(std::filesystem::path const& path, results::Output const& output);

 private:
  std::map<std::uint64_t, Config> configs_;  // by hash
};

/// Adds a problem for configurations that agree, up to rounding, in a correlator that is not zero.
void find_equal_samples(results::Ensemble const& ensemble,
                        std::map<Config, std::filesystem::path> const& origins, Problems& problems);
}  // namespace quarkloom::ensemble
