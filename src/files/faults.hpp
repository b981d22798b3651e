// files/faults.hpp: gathers the faults of input files, so that they can be reported together.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace quarkloom::files {
inline constexpr char const* unfinished_remedy =
    "check that the job which wrote the file finished, and generate the file again";

/// `axis` and `index` say where in the dataset, as "row" and 3.
[[nodiscard]] Problem not_finite(std::string const& place, std::string_view axis, int index);

/// A fault is usually in all datasets of a file. This reports it once, with their number.
class DatasetFaults {
 public:
  void add(Problem const& problem);
  void report(Problems& problems) const;

  template <class Action>
  void collect(Action const& action) {
    try {
      action();
    } catch (InputError const& error) {
      for (auto const& problem : error.problems()) add(problem);
    }
  }

 private:
  struct Fault {
    Problem first;
    int repeats = 0;
  };
  std::vector<Fault> faults_;
};
}  // namespace quarkloom::files
