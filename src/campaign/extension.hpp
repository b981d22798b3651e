// campaign/extension.hpp: how a deck goes beyond an output that exists.
//
// It may add source times, separations, operators, correlators, diagrams, currents and insertion
// times anywhere in their lists. It may not drop or change any, and may reorder only the
// correlators.
#pragma once
#include <optional>
#include <vector>

#include "results/checkpoint.hpp"
#include "results/output.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
/// Those of an output, as its deck has them.
[[nodiscard]] study::Times times_of(results::Output const& output, deck::Deck const& deck);

/// The study with only the correlators, operators and separations of the output at `path`. Throws
/// Conflict if it lacks one. Whether they mean the same is for their identities to say.
[[nodiscard]] study::Study const& earlier_part(study::Study const& study,
                                               results::Output const& output,
                                               std::filesystem::path const& path);

/// Whether `all` has the items of `some`, in their order.
template <class Item>
[[nodiscard]] bool holds_in_order(std::vector<Item> const& all, std::vector<Item> const& some) {
  auto next = some.begin();
  for (auto const& item : all) next += next != some.end() && item == *next;
  return next == some.end();
}

/// The values of an output that has an earlier_part(), as quantities of the whole study.
class EarlierValues {
 public:
  /// Both must outlive it.
  EarlierValues(study::Study const& study, results::Output const& output);

  /// The keys of which the output has all quantities, those of which it has some, and both; sorted.
  [[nodiscard]] std::vector<schedule::TimePair> const& whole_pairs() const { return whole_; }
  [[nodiscard]] std::vector<schedule::TimePair> const& partial_pairs() const { return partial_; }
  [[nodiscard]] std::vector<schedule::TimePair> pairs() const;
  /// The quantities that the partial pairs lack, numbered through all stages and sorted.
  [[nodiscard]] std::vector<std::size_t> const& lacking() const { return lacking_; }

  /// With values that are yet to be overwritten.
  void add_whole_pairs(results::PairValues& values) const;

  /// Replaces every value that the output has, bit for bit.
  void overwrite(results::PairValues& values) const;

 private:
  /// Of a quantity's value at the output's first source and separation.
  struct Origin {
    Complex const* first = nullptr;
    std::size_t source_stride = 0;
    bool depends_on_sink = true, is_fermionic = false;
  };

  /// Those of one stage that have the same separations in the output.
  struct Origins {
    study::Stage stage;
    std::vector<int> separations;
    std::vector<Origin> by_quantity;
  };

  void locate(deck::Correlator const& correlator, std::size_t first,
              results::CorrelatorRecord const& record, std::vector<Complex> const& values);
  void locate_two_point();
  void locate_three_point(results::CorrelatorRecord const& record,
                          results::ThreePointAxes const& axes);
  void add_pairs(study::Stage const& stage);
  void overwrite(Origins const& origins, results::PairValues& values) const;

  study::Study const* study_;
  results::Output const* output_;
  study::Times times_;
  std::vector<Origins> origins_;  // the first are the two-point functions
  std::vector<schedule::TimePair> whole_, partial_;
  std::vector<std::size_t> lacking_;
};
}  // namespace quarkloom::campaign
