#include "study/used_spins.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "inputs/spin_rotation.hpp"

namespace quarkloom::study {
namespace {
using physics::GammaBasis;
using physics::spins;
using Spins = std::bitset<spins>;

/// The spins at a port that have a coefficient, once the port is multiplied by `change`.
Spins spins_at(tensor::Sum const& table, int port, physics::SpinMatrix const& change) {
  tensor::Sum changed;
  for (auto const& [index, value] : table) {
    for (int spin = 0; spin < spins; ++spin) {
      tensor::SumEntry entry{index, value * change(index.at(port) - 1, spin)};
      entry.index.at(port) = 1 + spin;
      changed.push_back(entry);
    }
  }
  tensor::tidy(changed);
  Spins found;
  for (auto const& entry : changed) found.set(entry.index.at(port) - 1);
  return found;
}

physics::SpinBlocks used_blocks(wick::Expansion const& expansion, std::optional<int> quark,
                                GammaBasis basis, bool is_reflected) {
  // A line is g5 U tau U^dagger, and these matrices are real.
  auto const rotation = inputs::SpinRotation::matrix(basis, is_reflected);
  std::array const changes{physics::gamma(5) * rotation, rotation};
  std::map<std::tuple<tensor::SumId, int, int>, Spins> known;
  auto const spins_of = [&](tensor::Piece const& piece, tensor::Line const& line, int end) {
    tensor::SumId const table = piece.spins.at(tensor::vertex_of(line.ends.at(end)));
    int const port = tensor::port_of(line.ends.at(end));
    auto const [at, is_new] = known.try_emplace({table, port, end});
    if (is_new) at->second = spins_at(expansion.expressions.spins[table], port, changes.at(end));
    return at->second;
  };
  physics::SpinBlocks used;
  for (auto const id : expansion.expressions.pieces_in_use()) {
    auto const& piece = expansion.expressions.pieces[id];
    for (auto const& line : expansion.expressions.shapes[piece.shape].lines) {
      auto const* source = std::get_if<wick::LineSource>(&expansion.sources[line.input]);
      if ((source != nullptr ? std::optional(source->quark) : std::nullopt) != quark) continue;
      Spins const sinks = spins_of(piece, line, 0);
      Spins const sources = spins_of(piece, line, 1);
      for (std::size_t block = 0; block < used.size(); ++block) {
        if (sinks[block / spins] && sources[block % spins]) used.set(block);
      }
    }
    if (used.all()) break;
  }
  return used;
}
}  // namespace

physics::UsedSpins used_spins(wick::Expansion const& expansion, std::optional<int> quark,
                              deck::Deck const& deck) {
  physics::UsedSpins used;
  for (auto const basis : {GammaBasis::dirac_pauli, GammaBasis::degrand_rossi}) {
    used.in(basis).reset();
    if (!deck.sources.place.empty()) used.in(basis) |= used_blocks(expansion, quark, basis, false);
    if (!deck.backward.place.empty()) used.in(basis) |= used_blocks(expansion, quark, basis, true);
  }
  return used;
}
}  // namespace quarkloom::study
