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
#include "study/stage.hpp"
#include "study/stochastic/diluted_inputs.hpp"
#include "study/three_point/currents.hpp"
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

  /// The same deck with only these correlators and separations, or else this very study. It lives
  /// as long as this one.
  [[nodiscard]] Study const& part(std::vector<deck::Correlator> correlators,
                                  std::vector<deck::ThreePoint> three_point,
                                  std::vector<int> const& separations) const;

  /// Those that have a correlator. All from expansion() to quantities() is of this study's own
  /// stage.
  [[nodiscard]] std::vector<Stage> const& stages() const { return stages_; }
  /// Of all stages, sorted.
  [[nodiscard]] std::vector<schedule::TimePair> keys(Times const& times, int nt) const;
  /// Null unless this is a stage of three-point functions.
  [[nodiscard]] Currents const* currents() const { return currents_.get(); }
  /// The deck's entries that it needs.
  [[nodiscard]] std::vector<deck::Inserted const*> const& inserted() const { return inserted_; }

  /// The source times of a configuration. Throws InputError.
  [[nodiscard]] Times times(Config const& config, std::optional<EarlierTimes> const& earlier) const;
  [[nodiscard]] PoolUses const& pools() const { return pools_; }
  [[nodiscard]] DilutedInputs const& diluted_inputs() const { return diluted_inputs_; }
  /// The quarks with an exact line that has no current.
  [[nodiscard]] std::set<int> quarks_with_lines() const;
  /// Of the first correlator.
  [[nodiscard]] std::string const& place() const;

  [[nodiscard]] deck::Deck const& deck() const { return deck_; }
  [[nodiscard]] wick::Expansion const& expansion() const { return expansion_; }
  /// What the deck means; see study/deck_identity.hpp.
  [[nodiscard]] provenance::Identity const& identity() const { return identity_; }
  [[nodiscard]] Method const& method() const { return *method_; }

  [[nodiscard]] std::vector<Config> const& configs() const {
    return configs_;
  }  // that were selected
  [[nodiscard]] bool uses_flavor(std::string const& name) const { return flavors_.contains(name); }
  /// Those of a quark that the correlators use, sorted.
  [[nodiscard]] std::vector<std::string> flavors_of(int quark) const;
  [[nodiscard]] physics::UsedSpins used_spins(int quark) const { return used_spins_[quark]; }
  [[nodiscard]] physics::UsedSpins inserted_spins() const { return used_spins_.back(); }
  [[nodiscard]] std::vector<physics::Elemental> const& elementals() const { return elementals_; }
  [[nodiscard]] std::vector<std::string> const& elemental_places() const {
    return elemental_places_;
  }

  /// Whether the plan relies on the symmetries of elementals with derivatives.
  [[nodiscard]] physics::DeclaredDerivatives derivatives() const { return derivatives_; }

  /// Of all distinct elements, in all stages.
  [[nodiscard]] std::size_t diagrams() const { return diagrams_; }

  /// The expansion's first output for two of the deck's operators. Several correlators may have
  /// them.
  [[nodiscard]] std::size_t output_of(int sink, int source) const {
    return outputs_.at({sink, source});
  }
  [[nodiscard]] std::map<std::pair<int, int>, std::size_t> const& outputs() const {
    return outputs_;
  }

  [[nodiscard]] VacuumOperators const& vacuum() const { return vacuum_; }
  [[nodiscard]] std::map<int, physics::Traits> const& traits() const { return traits_; }
  [[nodiscard]] Quantities const& quantities() const { return quantities_; }

  /// Tells the user of probable slips in the deck.
  void warn(std::ostream& out) const;

  /// Tells the user of operators that vanish, and of planning that will take a while.
  void remark(std::ostream& out) const;

 private:
  Study(deck::Deck deck, physics::DeclaredDerivatives derivatives);
  Study(Study const& whole, std::vector<deck::ThreePoint> stage, bool use_symmetry,
        Problems& problems);

  void take_deck(bool use_symmetry, Problems& problems);
  void take_stage(bool use_symmetry, Problems& problems);
  void list_quantities(std::size_t first_one_point);
  void check_inputs(Problems& problems) const;
  void take_pools(Problems& problems);
  void gather_flavors();
  void gather_elementals();
  [[nodiscard]] wick::Matrix operators_of(deck::Matrix const& matrix);
  void expand_two_point(wick::Options const& options);
  void expand_three_point(wick::Options const& options, Problems& problems);
  void check_side_files(Options const& options, Problems& problems) const;

  deck::Deck deck_;
  physics::DeclaredDerivatives derivatives_;
  std::map<std::pair<int, int>, std::size_t> outputs_;
  std::size_t diagrams_ = 0;
  VacuumOperators vacuum_;
  std::map<int, physics::Traits> traits_;
  Quantities quantities_;
  bool is_three_point_ = false;
  std::unique_ptr<Currents> currents_;
  std::vector<std::unique_ptr<Study>> three_point_;
  std::vector<deck::Inserted const*> inserted_;
  PoolUses pools_;
  DilutedInputs diluted_inputs_;
  std::vector<Stage> stages_;
  std::map<int, std::optional<physics::Operator>> at_source_;
  mutable std::vector<std::unique_ptr<Study>> parts_;
  std::vector<physics::Elemental> elementals_;  // sorted
  std::vector<std::string> elemental_places_;
  wick::Expansion expansion_;
  std::unique_ptr<Method> method_;
  provenance::Identity identity_;
  std::vector<Config> configs_;
  std::set<std::string> flavors_;
  std::vector<physics::UsedSpins> used_spins_;  // by quark, and then of all inserted lines
};
}  // namespace quarkloom::study
