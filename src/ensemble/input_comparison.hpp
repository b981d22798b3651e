// ensemble/input_comparison.hpp: whether results of one deck come from one set of inputs. Files
// record no quark mass, so only their inputs tell two masses apart.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "deck/deck.hpp"
#include "results/ensemble.hpp"

namespace quarkloom::ensemble {
class InputComparison {
 public:
  /// `deck` is the one that the file records. `output` is null for an ensemble. Throws InputError
  /// if an earlier file's deck gives a flavor or the elementals another path, or if that file
  /// belongs to a campaign in another folder with other inputs.
  void add(std::filesystem::path const& path, deck::Deck const& deck,
           results::Output const* output);

  /// Adds a problem for each output whose inputs have changed since, if others' have not, and for
  /// each member of an ensemble file that the campaign has since computed anew.
  void find_stale(results::Ensemble const& whole,
                  std::map<Config, std::filesystem::path> const& origins, Problems& problems) const;

 private:
  struct Located {
    std::filesystem::path file;
    deck::Deck deck;  // its paths alone, in the folder that it is in
    Config config;
    bool is_in_place = false;  // the file lies where that deck puts it
  };
  void compare_folders(Located const& other) const;
  void find_changed_inputs(Problems& problems) const;

  std::map<std::string, std::pair<std::string, std::filesystem::path>> names_;  // by role
  std::optional<Located> first_;
  std::vector<std::filesystem::path> ensembles_;
  std::optional<std::filesystem::path> untouched_;  // an output whose inputs are as it read them
  std::vector<Located> touched_;
};
}  // namespace quarkloom::ensemble
