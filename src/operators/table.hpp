// operators/table.hpp: hadrons by name, built in or from a user's YAML file.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "operators/multiplet.hpp"

namespace quarkloom::operators {
class Table {
 public:
  /// A file's hadron replaces an earlier one of its name. Throws InputError.
  explicit Table(std::vector<std::filesystem::path> const& files = {});

  /// A * in the name stands for "star", and eta_c or J/psi for etac or Jpsi. Throws InputError.
  [[nodiscard]] Multiplet const& find(std::string name) const;

  [[nodiscard]] std::map<std::string, Multiplet> const& all() const { return multiplets_; }

 private:
  void add(std::string const& text, std::string const& file);

  std::map<std::string, Multiplet> multiplets_;
};
}  // namespace quarkloom::operators
