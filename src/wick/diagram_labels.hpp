// wick/diagram_labels.hpp: parts a correlator by the ways in which quark lines join its hadrons.
//
// A label lists the lines. Hadrons at the sink are digits, and those at the source letters, in the
// order that gives the least label; flavors and directions do not count. So two mesons that each go
// their own way are 1a_1a_2b_2b. The familiar ones have names, such as "direct" for that.
#pragma once
#include <cstddef>
#include <map>
#include <string>

#include "wick/expand.hpp"

namespace quarkloom::wick {
/// For each of these matrices, appends one for each label that it has, with those diagrams alone.
/// Returns the first output of each. Throws LimitError.
[[nodiscard]] std::map<std::size_t, std::map<std::string, std::size_t>> part_by_label(
    Expansion& expansion, std::vector<std::size_t> const& matrices);

/// The diagrams of one matrix that have the same inserted line, as another matrix.
struct InsertedPart {
  std::size_t whole = 0, matrix = 0;
  int input = 0;
  bool is_mirrored = false;
};

/// Likewise, for an expansion whose matrices all have currents.
[[nodiscard]] std::vector<InsertedPart> part_by_inserted_line(Expansion& expansion);
}  // namespace quarkloom::wick
