// ensemble/products.hpp: the hadrons of recorded operators, as the analysis knows them.
#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/data.hpp"
#include "operators/table.hpp"
#include "results/output.hpp"

namespace quarkloom::ensemble {
class Species {
 public:
  Species() = default;
  /// Of the built-in hadrons and those of the files. Throws InputError.
  explicit Species(std::vector<std::filesystem::path> const& tables);

  /// A hadron that no table has is a species of its own. The terms of a G-parity also have
  /// the antiparticles of the first, whose masses are the same.
  [[nodiscard]] analysis::Product product_of(results::OperatorRecord const& op) const;

 private:
  [[nodiscard]] std::string species_of(std::string const& label) const;
  /// Itself if the table knows none.
  [[nodiscard]] std::string conjugate_of(std::string const& species) const;

  std::shared_ptr<operators::Table const> table_;
  std::map<std::string, std::string> by_label_;
  mutable std::map<std::string, std::string> conjugates_;
};

/// Of its first term, if that is recorded.
[[nodiscard]] std::optional<physics::Momentum> momentum_of(results::OperatorRecord const& op);
}  // namespace quarkloom::ensemble
