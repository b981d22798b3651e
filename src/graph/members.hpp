// graph/members.hpp: the distinct tensors that a part of a family's network has to provide.
#pragma once
#include <map>
#include <tuple>
#include <vector>

#include "graph/families.hpp"
#include "tensor/splitter.hpp"

namespace quarkloom::graph {
/// The members of a part are all combinations of a member of the labels with one of each vertex's
/// spin table. This class finds them for the labels, in a table that ends with it.
class LabelMembers {
 public:
  explicit LabelMembers(Family const& family);
  LabelMembers(LabelMembers const&) = delete;
  LabelMembers& operator=(LabelMembers const&) = delete;
  ~LabelMembers() = default;

  /// Ordered by a hash of their inputs, so that the first few are the same in related families.
  std::vector<tensor::Sum const*> const& of(tensor::Part part);

  /// The terms that all members of `whole` split into, estimated from some if there are many.
  double terms(tensor::Part whole, tensor::Part left, tensor::Part right);

  /// Whether any member of the summed part has several entries.
  bool has_sums(std::uint16_t positions);

 private:
  using PartKey = std::pair<std::uint16_t, bool>;

  tensor::SumTable table_;
  tensor::Splitter splitter_{table_};
  std::vector<tensor::SumId> targets_;
  std::map<PartKey, std::vector<tensor::Sum const*>> members_;
  std::map<std::pair<PartKey, PartKey>, double> terms_;
};

/// The same for spin tables, which all families share.
class SpinMembers {
 public:
  explicit SpinMembers(tensor::SumTable& tables) : splitter_(tables) {}

  std::vector<tensor::SumId> const& of(tensor::SumId table, tensor::Part part);
  double terms(tensor::SumId table, tensor::Part whole, tensor::Part left, tensor::Part right);
  tensor::Splitter& splitter() { return splitter_; }

 private:
  tensor::Splitter splitter_;
  std::unordered_map<std::uint64_t, std::vector<tensor::SumId>> members_;
  std::unordered_map<std::uint64_t, double> terms_;
};
}  // namespace quarkloom::graph
