// tensor/splitter.hpp: writes a sum as a sum of products of two smaller ones.
//
// That is what lets a sum be taken before a product. With a and b at the left positions and x and y
// at the right ones, ax + 2ay + bx + 2by is four terms if neither side may be summed, a(x + 2y) +
// b(x + 2y) if the right may, and the one term (a + b)(x + 2y) if both may.
#pragma once
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tensor/sum.hpp"

namespace quarkloom::tensor {
/// One side of a split.
struct Part {
  std::uint16_t positions = 0;  // a bit per position of the index
  bool summed = false;          // may hold several entries; otherwise each factor has just one
};

struct Factors {
  Complex coefficient;
  SumId left, right;
};

/// The sum equals that of coefficient * left * right, with as few terms as merging proportional
/// factors gives. The parts must cover the sum's positions.
[[nodiscard]] std::vector<Factors> factorise(SumTable& table, SumId id, Part left, Part right);

class Splitter {
 public:
  explicit Splitter(SumTable& table) : table_(&table) {}

  /// As factorise(), but it keeps its results. References to them stay valid.
  std::vector<Factors> const& split(SumId id, Part left, Part right);

  /// The distinct left factors that `sums` have when all other positions are split off singly.
  [[nodiscard]] std::vector<SumId> members(std::vector<SumId> const& sums, Part part);

 private:
  struct KeyHash {
    std::size_t operator()(std::pair<SumId, std::uint64_t> const& key) const;
  };

  SumTable* table_;
  std::unordered_map<std::pair<SumId, std::uint64_t>, std::vector<Factors>, KeyHash> known_;
};

/// The number of terms that split() would give, without storing any.
[[nodiscard]] std::size_t count_terms(Sum const& sum, Part left, Part right);
}  // namespace quarkloom::tensor
