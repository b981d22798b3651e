// support/project.hpp: a deck with random inputs on disk, to run within the test's own process.
#pragma once
#include <string>

#include "commands/plan/plan.hpp"
#include "commands/run/run.hpp"
#include "graph/plan.hpp"
#include "support/correlators.hpp"
#include "support/data.hpp"
#include "support/temporary_folder.hpp"
#include "wick/expand.hpp"

namespace quarkloom::support {
struct Computed {
  Correlators correlators;  // of the first configuration
  campaign::Report report;
};

/// On the CPU, unless another is given. Replaces earlier outputs. Throws InputError if a
/// configuration is bad.
[[nodiscard]] campaign::Report run_deck(std::filesystem::path const& deck, study::Options options,
                                        kernels::Device* device);
[[nodiscard]] campaign::Report plan_deck(std::filesystem::path const& deck,
                                         study::Options const& options);

class Project {
 public:
  explicit Project(std::string const& deck_text, Shape const& shape = {}, unsigned seed = 1);

  [[nodiscard]] deck::Deck const& deck() const { return deck_; }
  [[nodiscard]] Data const& data() const { return data_; }
  [[nodiscard]] std::filesystem::path path(std::string const& name) const { return folder_ / name; }

  void replace_inputs(Data const& data, Config const& config) const;

  /// As run_deck().
  [[nodiscard]] Computed run(study::Options const& options = {},
                             kernels::Device* device = nullptr) const;
  [[nodiscard]] campaign::Report plan(study::Options const& options = {}) const;

 private:
  TemporaryFolder folder_;
  deck::Deck deck_;
  Data data_;
};

/// A deck of u and d quarks with these operators in one matrix. It defines the hadrons pip, pim,
/// pi0, rho, rho_D (not local), proton, neutron and delta.
[[nodiscard]] std::string matrix_deck(
    std::vector<std::string> const& operators,
    std::string const& time = "{sources: [0, 1], separations: [1, 2]}");

/// The sum of first(p) * second(-p) * third over the six momenta with p^2 = 1.
[[nodiscard]] std::string back_to_back(std::string const& first, std::string const& second,
                                       std::string const& third = "1");

/// With the first `from` replaced. Throws if there is none.
[[nodiscard]] std::string replaced(std::string text, std::string const& from,
                                   std::string const& to);

/// The expansion of a deck's first correlator. The deck must outlive it.
[[nodiscard]] wick::Expansion expand(deck::Deck const& deck, bool use_symmetry = true);

/// The plan for matrix_deck(operators).
[[nodiscard]] graph::Dag dag_of(std::vector<std::string> const& operators, std::size_t vectors,
                                graph::Savings savings = {});
}  // namespace quarkloom::support
