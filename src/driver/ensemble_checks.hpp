// driver/ensemble_checks.hpp: whether results of one deck are different samples of one ensemble.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "deck/deck.hpp"
#include "io/ensemble.hpp"

namespace quarkloom::driver {
/// Files record no quark mass, so only their inputs tell two masses apart.
class InputComparison {
 public:
  /// `deck` is the one that the file records, and must outlive this. `output` is null for an
  /// ensemble. Throws InputError if an earlier file's deck gives a flavor or the elementals another
  /// path, or if that file belongs to a campaign in another folder with other inputs.
  void add(std::filesystem::path const& path, deck::Deck const& deck, io::Output const* output);

  /// Adds a problem for each output whose inputs have changed since, if others' have not.
  void find_stale(Problems& problems) const;

 private:
  struct Campaign {
    std::filesystem::path file;  // its first result
    deck::Deck deck;             // with the folder that it is in now, and without operators
    int config = 0;
  };
  void compare_folders(Campaign const& other) const;

  std::map<std::string, std::pair<std::string, std::filesystem::path>> names_;  // by role
  std::optional<Campaign> first_;
  std::optional<std::filesystem::path> untouched_;
  std::vector<Campaign> touched_;
};

/// Throws InputError if a quark line of this output has the values of one in an earlier call.
class RepeatedInputs {
 public:
  void add(std::filesystem::path const& path, io::Output const& output);

 private:
  std::map<std::uint64_t, int> configs_;  // by hash
};

/// Adds a problem for configurations that agree, up to rounding, in a correlator that is not zero.
void find_equal_samples(io::Ensemble const& ensemble,
                        std::map<int, std::filesystem::path> const& origins, Problems& problems);
}  // namespace quarkloom::driver
