// ensemble/products.hpp: the hadrons of recorded operators, as the analysis knows them.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/data.hpp"
#include "results/output.hpp"

namespace quarkloom::ensemble {
class Species {
 public:
  Species() = default;
  /// Of the built-in hadrons and those of the files. Throws InputError.
  explicit Species(std::vector<std::filesystem::path> const& tables);

  /// A hadron that no table has is a species of its own.
  [[nodiscard]] analysis::Product product_of(results::OperatorRecord const& op) const;

 private:
  std::map<std::string, std::string> by_label_;
};

/// Of its first term, if that is recorded.
[[nodiscard]] std::optional<physics::Momentum> momentum_of(results::OperatorRecord const& op);
}  // namespace quarkloom::ensemble
