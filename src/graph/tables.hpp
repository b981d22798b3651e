// graph/tables.hpp: finds the tables that the families' orders need, from their values downwards.
//
// A table is a part of a network with its labels, known by its canonical form. So it is found again
// up to scale, conjugation and the order of its indices, however it was asked for. It gets the
// members that any of its users needs, and is made as the first family that uses it would.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "graph/order.hpp"
#include "graph/spin_algebra.hpp"

namespace quarkloom::graph {
/// A contraction with some labels, conjugated if the placement says so, is `scale` times the table.
struct TableUse {
  std::uint32_t table = 0, contraction = 0, placement = 0;
  Complex scale;
};

/// Of one or two operands.
struct TableTerm {
  Complex coefficient;
  std::array<std::uint32_t, 2> uses{}, renamings{};
};

/// The terms of a table or of a value.
struct TableSum {
  std::uint32_t split = 0;
  std::uint32_t first_term = 0, terms = 0;
};

struct Table {
  std::uint32_t maker = 0;   // a use
  tensor::SumId labels = 0;  // of that, in its family
  tensor::SetId wanted = tensor::IdSets::empty;
  std::uint32_t folding = 0;
  TableSum sum;
};

struct Tables {
  std::vector<Table> all;
  std::vector<TableUse> uses;
  std::vector<TableTerm> terms;
  std::vector<TableSum> values;  // as in the DAG
};

/// Without `sharing`, values have only their inputs in common.
[[nodiscard]] Tables find_tables(Orders const& orders, std::size_t values,
                                 tensor::Canonicaliser const& canonicaliser, SpinContext& context,
                                 SpinAlgebra& spins, bool sharing);
}  // namespace quarkloom::graph
