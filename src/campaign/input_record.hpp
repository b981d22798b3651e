// campaign/input_record.hpp: compares the inputs that a result records with those that a deck
// names.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "deck/deck.hpp"
#include "inputs/input_array.hpp"
#include "provenance/fingerprint.hpp"

namespace quarkloom::campaign {
/// Finished work belongs to another deck or to other inputs.
class Conflict : public InputError {
 public:
  /// `place` holds that work.
  Conflict(std::filesystem::path const& place, std::string const& difference);

  [[nodiscard]] std::string const& difference() const { return difference_; }

 private:
  std::string difference_;
};

/// Where a deck keeps an array of one configuration.
class ArrayLocation {
 public:
  /// Nothing if the deck has no such array, as when two flavors are no longer one quark.
  [[nodiscard]] static std::optional<ArrayLocation> find(deck::Deck const& deck,
                                                         Config const& config,
                                                         provenance::ArrayName const& name);

  [[nodiscard]] std::filesystem::path const& file() const { return file_; }
  [[nodiscard]] std::filesystem::path const& file_of(std::size_t row) const {
    return slices_ && row < slices_->size() ? (*slices_)[row] : file_;
  }
  /// Of all the files that it has: one, or one for each time slice. Empty if `of` gives one none.
  [[nodiscard]] std::string stamp(
      std::function<std::string(std::filesystem::path const&)> const& of) const;
  [[nodiscard]] std::string const& origin() const {
    return origin_;
  }  // as in provenance::Fingerprint
  [[nodiscard]] inputs::InputArray open() const { return open_(); }

  /// A file that cannot be looked at, for want of permission say, is not gone.
  [[nodiscard]] bool is_gone() const;

 private:
  ArrayLocation() = default;
  [[nodiscard]] static std::optional<ArrayLocation> find_stochastic(
      deck::Deck const& deck, Config const& config, provenance::ArrayName const& name);
  [[nodiscard]] static std::optional<ArrayLocation> find_inserted(
      deck::Deck const& deck, Config const& config, provenance::ArrayName const& name);

  std::filesystem::path file_;
  std::optional<std::vector<std::filesystem::path>>
      slices_;  // then `file_` is the first, if there is any
  std::string origin_;
  std::function<inputs::InputArray()> open_;
};

/// The stamps of files as they were before they were first read.
class Stamps {
 public:
  std::string const& before_reading(std::filesystem::path const& file);

  /// Empty unless before_reading() was called for the file.
  [[nodiscard]] std::string taken(std::filesystem::path const& file) const;

 private:
  std::map<std::filesystem::path, std::string> stamps_;
};

/// Whether every array that remains is in the file that it was read from, untouched.
[[nodiscard]] bool is_untouched(provenance::Fingerprints const& recorded, deck::Deck const& deck,
                                Config const& config);

/// Returns `recorded` with the present origins and stamps. It reads the arrays whose files were
/// touched, and throws Conflict if a value differs. An array that is gone passes if the deck still
/// gives it its name; nothing can vouch for a missing file of another name.
[[nodiscard]] provenance::Fingerprints verified(provenance::Fingerprints recorded,
                                                deck::Deck const& deck, Config const& config,
                                                std::filesystem::path const& place);

/// What verified() throws for such a missing file.
[[nodiscard]] InputError gone_under_another_name(ArrayLocation const& location,
                                                 std::string const& recorded_origin,
                                                 std::filesystem::path const& place);
}  // namespace quarkloom::campaign
