// study/three_point/currents.hpp: three-point functions as sums over inserted lines.
//
// The Wick expansion sees only a current's flavors. Its diagrams are parted by the role of the
// inserted line: its quarks, its ends, and whether it is mirrored. Each role is one matrix of
// outputs with a line that stands for any. A current is then a sum of such matrices, each evaluated
// on the row of one bilinear and insertion time.
//
// The quantities of a time pair are [insertion time, correlator, current, sink, source], as far as
// the pair has insertion times.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "deck/deck.hpp"
#include "wick/expand.hpp"

namespace quarkloom::study {
class Currents {
 public:
  /// Expands the deck's three-point functions, which must have the same times. Adds a problem for a
  /// current that closes on itself. Throws wick::LimitError. The deck must outlive it.
  ///
  /// `operators` has the sinks and sources of each.
  Currents(deck::Deck const& deck, std::vector<wick::Matrix> const& operators,
           wick::Quarks const& quarks, wick::Options const& options, wick::Expansion& expansion,
           Problems& problems);

  struct Role {
    std::size_t matrix = 0;  // of the expansion
    int input = 0;           // of its catalog
    wick::InsertedSource line;
    bool is_mirrored = false;
  };

  struct Term {
    std::size_t role = 0;
    physics::Bilinear bilinear;
    Complex coefficient;
  };

  /// The elements of one current of one correlator.
  struct Block {
    std::size_t correlator = 0, first = 0, size = 0;
    std::vector<Term> terms;
  };

  [[nodiscard]] deck::Deck const& deck() const { return *deck_; }
  [[nodiscard]] std::vector<Role> const& roles() const { return roles_; }
  [[nodiscard]] std::vector<Block> const& blocks() const { return blocks_; }
  [[nodiscard]] physics::Insertions const& insertions() const {
    return deck_->three_point.front().insertions;
  }

  /// The quantities of one insertion time, and of all.
  [[nodiscard]] std::size_t elements() const { return blocks_.back().first + blocks_.back().size; }
  [[nodiscard]] std::size_t quantities() const { return elements() * insertions().times.size(); }

  /// Of each correlator, for one bilinear of each of its currents' flavors.
  [[nodiscard]] std::vector<std::size_t> const& diagrams() const { return diagrams_; }

 private:
  deck::Deck const* deck_;
  std::vector<Role> roles_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> diagrams_;
};
}  // namespace quarkloom::study
