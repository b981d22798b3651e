// graph/label_members.hpp: the distinct labels that a part of a family's network has to provide.
//
// With the targets (a x + b x) and (a y), the part that holds the first vertex has the members a
// and b. If it may hold sums, it has a + b and a.
#pragma once
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "graph/families.hpp"
#include "tensor/splitter.hpp"

namespace quarkloom::graph {
class LabelMembers {
 public:
  LabelMembers(Family const& family, tensor::Catalog const& catalog);

  [[nodiscard]] std::size_t count(tensor::Part part) { return members_of(part).starts.size() - 1; }
  [[nodiscard]] std::size_t entries(tensor::Part part) { return members_of(part).entries.size(); }
  [[nodiscard]] bool has_sums(std::uint16_t positions) {
    return has_sums_ && entries({positions, true}) > count({positions, true});
  }

  /// Member k, up to a factor.
  void get(tensor::Part part, std::size_t k, tensor::Sum& member);

  /// A few members, chosen by their inputs so that related families choose alike.
  [[nodiscard]] std::vector<std::uint32_t> const& sample(tensor::Part part);

  /// The terms that all members of `whole` split into, estimated from some if there are many.
  double terms(tensor::Part whole, tensor::Part left, tensor::Part right);

  /// Frees what has been found, but for these parts.
  void keep_only(std::set<std::pair<std::uint16_t, bool>> const& parts);

 private:
  using PartKey = std::pair<std::uint16_t, bool>;

  /// Lists of the targets' entries, stored end to end. Those of one list agree outside the part.
  struct Members {
    std::vector<std::uint32_t> entries, starts{0};
    std::vector<std::uint32_t> sample;
  };

  [[nodiscard]] Members const& smallest_superset(tensor::Part part) const;
  Members& members_of(tensor::Part part);

  tensor::Catalog const* catalog_;
  tensor::Sum entries_;  // of all targets
  Members targets_;
  bool has_sums_ = false;
  std::map<PartKey, Members> members_;
  std::map<std::pair<PartKey, PartKey>, double> terms_;
};
}  // namespace quarkloom::graph
