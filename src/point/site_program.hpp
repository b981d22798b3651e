// point/site_program.hpp: builds the arithmetic of one lattice site, with no value computed twice.
#pragma once
#include <cstdint>
#include <map>
#include <vector>

#include "kernels/contraction/site_work.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::point {
struct SiteProgram {
  std::vector<kernels::SiteValue> values;
  std::vector<kernels::SiteGroup> groups;
  std::vector<kernels::SiteTerm> terms;
  std::uint32_t quarks = 0, slots = 0, columns = 0;

  /// With the lists where they are, in host memory.
  [[nodiscard]] kernels::SiteCode code() const;
  /// Complex ones. An addition counts as a quarter.
  [[nodiscard]] double multiply_adds() const;
};

/// A multiple of a number that the program computes, or of a column. Zero if the scale is.
struct Scaled {
  std::uint32_t id = 0;
  Complex scale;
};

/// The terms of a sum that is being put together, all of one kind.
class Terms {
 public:
  void add(Complex coefficient, Scaled value);
  void add(Complex coefficient, Scaled left, Scaled right, bool conjugate_left = false);

 private:
  friend class SiteProgramBuilder;
  tensor::Sum sum_;
};

class SiteProgramBuilder {
 public:
  explicit SiteProgramBuilder(int quarks);

  /// A propagator's number, in the order of its file.
  [[nodiscard]] static Scaled stored(int quark, int component);

  /// Proportional sums share one number. Throws wick::LimitError if there are too many.
  Scaled sum(Terms terms);

  /// Has the number summed over sites. It must come from sum().
  Scaled column(Scaled value);

  /// Leaves out what no column needs, and reuses slots.
  [[nodiscard]] SiteProgram finish() const;

 private:
  std::uint32_t loads_;  // the numbers below this are the propagators'
  tensor::SumTable sums_;
  std::map<std::uint32_t, std::uint32_t> columns_;  // by number
};
}  // namespace quarkloom::point
