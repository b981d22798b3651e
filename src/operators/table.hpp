// operators/table.hpp: hadrons by name, built in or from a user's YAML file.
#pragma once
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "operators/multiplet.hpp"

namespace quarkloom::operators {
class Table {
 public:
  /// A file's hadron replaces an earlier one of its name. Throws InputError.
  explicit Table(std::vector<std::filesystem::path> const& files = {});

  /// A * in the name stands for "star", and eta_c or J/psi for etac or Jpsi. It may be that of a
  /// hadron in a basis(). Throws an InputError that names `option`.
  [[nodiscard]] Multiplet const& find(std::string name, char const* option = "--hadrons") const;

  /// See make_basis(). The example must be from find().
  [[nodiscard]] std::vector<Multiplet> const& basis(Multiplet const& example,
                                                    int derivatives) const;

  /// The hadron that G-parity makes of a meson: itself, one of `preferred` or any other. Throws
  /// InputError if there is none.
  [[nodiscard]] Multiplet const* conjugate_of(Multiplet const* meson,
                                              std::span<Multiplet const* const> preferred) const;

  [[nodiscard]] std::map<std::string, Multiplet> const& all() const { return multiplets_; }

 private:
  void add(std::string const& text, std::string const& file);

  [[nodiscard]] Multiplet const* find_in_basis(std::string const& name) const;

  std::map<std::string, Multiplet> multiplets_;
  mutable std::map<std::pair<Multiplet const*, int>, std::vector<Multiplet>> bases_;
};
}  // namespace quarkloom::operators
