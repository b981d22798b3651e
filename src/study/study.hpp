// study/study.hpp: a sound deck, with its Wick expansion.
#pragma once
#include <cstddef>
#include <filesystem>
#include <map>
#include <ostream>
#include <set>
#include <vector>

#include "deck/deck.hpp"
#include "physics/spin.hpp"
#include "study/method.hpp"
#include "study/operator_traits.hpp"
#include "study/options.hpp"
#include "wick/expand.hpp"

namespace quarkloom::study {

[[nodiscard]] wick::Quarks quarks_of(deck::Deck const& deck);

class Study {
 public:
  /// Throws one InputError with all that is wrong in the deck and the options. If there is any, it
  /// also holds the faults of the input files, which are otherwise left to find_status().
  Study(std::filesystem::path const& path, Options const& options);
  Study(Study const&) = delete;
  Study& operator=(Study const&) = delete;

  [[nodiscard]] deck::Deck const& deck() const { return deck_; }
  [[nodiscard]] wick::Expansion const& expansion() const { return expansion_; }
  /// What the deck means; see study/deck_identity.hpp.
  [[nodiscard]] provenance::Identity const& identity() const { return identity_; }
  [[nodiscard]] Method const& method() const { return *method_; }

  /// Throws InputError if the files have changed for the worse since they were found to have
  /// `lattice`.
  [[nodiscard]] std::unique_ptr<ConfigInputs> reopen(int config, Lattice const& lattice) const;

  [[nodiscard]] std::vector<int> const& configs() const { return configs_; }  // that were selected
  [[nodiscard]] bool uses_flavor(std::string const& name) const { return flavors_.contains(name); }
  /// Those of a quark that the correlators use, sorted.
  [[nodiscard]] std::vector<std::string> flavors_of(int quark) const;
  [[nodiscard]] physics::UsedSpins used_spins(int quark) const { return used_spins_[quark]; }
  [[nodiscard]] std::vector<physics::Elemental> const& elementals() const { return elementals_; }
  [[nodiscard]] std::vector<std::string> const& elemental_places() const {
    return elemental_places_;
  }

  /// Of all distinct elements.
  [[nodiscard]] std::size_t diagrams() const { return diagrams_; }

  /// The expansion's first output for two of the deck's operators. Several correlators may have
  /// them.
  [[nodiscard]] std::size_t output_of(int sink, int source) const {
    return outputs_.at({sink, source});
  }
  [[nodiscard]] std::map<std::pair<int, int>, std::size_t> const& outputs() const {
    return outputs_;
  }

  /// Their one-point functions follow the correlators in the expansion: the sinks', then the
  /// sources'.
  [[nodiscard]] VacuumOperators const& vacuum() const { return vacuum_; }

  /// Tells the user of operators that vanish, and of planning that will take a while.
  void remark(std::ostream& out) const;

 private:
  void gather_inputs(std::set<int> const& operators);
  void expand(bool use_symmetry, Problems& problems);
  void check_side_files(Options const& options, Problems& problems) const;

  deck::Deck deck_;
  std::map<std::pair<int, int>, std::size_t> outputs_;
  std::size_t diagrams_ = 0;
  VacuumOperators vacuum_;
  std::vector<physics::Elemental> elementals_;  // sorted
  std::vector<std::string> elemental_places_;
  wick::Expansion expansion_;
  std::unique_ptr<Method> method_;
  provenance::Identity identity_;
  std::vector<int> configs_;
  std::set<std::string> flavors_;
  std::vector<physics::UsedSpins> used_spins_;  // by quark
};
}  // namespace quarkloom::study
