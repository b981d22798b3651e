// study/config_faults.hpp: reports a fault once, however many configurations have it.
#pragma once
#include <vector>

#include "core/config.hpp"
#include "core/error.hpp"

namespace quarkloom::study {
class ConfigFaults {
 public:
  /// Returns whether it is a new fault. Two are the same if their texts differ only in the
  /// configuration's name and in numbers that were measured.
  bool add(Config const& config, Problem const& problem);

  [[nodiscard]] bool empty() const { return faults_.empty(); }
  [[nodiscard]] bool is_full() const { return distinct_.is_full(); }

  /// Each fault as the first configuration has it, with a list of the others.
  void report(Problems& problems) const;

 private:
  struct Fault {
    Problem problem;
    std::vector<Config> configs;
  };

  std::vector<Fault> faults_;
  Problems distinct_;
};
}  // namespace quarkloom::study
