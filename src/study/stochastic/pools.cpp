#include "study/stochastic/pools.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "core/text.hpp"

namespace quarkloom::study {
PoolUses pools_in_use(wick::Expansion const& expansion) {
  auto const& expressions = expansion.expressions;
  PoolUses pools;
  std::map<std::uint32_t, std::vector<int>> of_shapes;
  for (auto const piece : expressions.pieces_in_use()) {
    auto const [shape, is_new] = of_shapes.try_emplace(expressions.pieces[piece].shape);
    for (auto const& line :
         is_new ? expressions.shapes[shape->first].lines : std::vector<tensor::Line>{}) {
      auto const* source = std::get_if<wick::LineSource>(&expansion.sources[line.input]);
      if (source == nullptr || source->pool == physics::no_pool) continue;
      auto& use = pools[source->pool];
      int const kind = line.conjugate ? kind_of_line(source->from, source->to)
                                      : kind_of_line(source->to, source->from);
      use.lines[{source->to, source->from}].insert(kind);
      use.kinds.insert(kind);
      shape->second.push_back(source->pool);
    }
  }
  if (pools.empty()) return pools;
  for (auto const& [patterns, diagrams] : expressions.diagrams) {
    for (auto const& diagram : diagrams) {
      std::array<int, physics::most_pools> counts{};
      for (auto const piece : expressions.products[diagram.product]) {
        for (int const pool : of_shapes[expressions.pieces[piece].shape]) ++counts.at(pool);
      }
      for (auto& [pool, use] : pools) use.noises = std::max(use.noises, counts.at(pool));
    }
  }
  return pools;
}

std::string name_kinds(PoolUse const& use) {
  std::vector<std::string_view> names;
  names.reserve(use.kinds.size());
  for (int const kind : use.kinds) names.push_back(physics::line_kinds.at(kind));
  if (names.size() < 2) return fmt::format("{}", fmt::join(names, ""));
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

void check_pools(PoolUses const& pools, deck::Deck const& deck, Problems& problems) {
  for (auto own = pools.begin(); own != pools.end(); ++own) {
    auto const& pool = deck.pools[own->first];
    auto const& quark = deck.quarks[pool.quark].name;
    if (own->second.noises > std::ssize(pool.noises)) {
      problems.add({pool.place,
                    fmt::format("the quark {} needs {} noises for its {} lines, but has {}", quark,
                                own->second.noises, name_kinds(own->second), pool.noises.size()),
                    "list more noises, since none may serve two lines of a diagram"});
    }
    for (auto other = pools.begin(); other != own; ++other) {
      auto const& earlier = deck.pools[other->first];
      std::vector<int> common;
      std::ranges::set_intersection(pool.noises, earlier.noises, std::back_inserter(common));
      if (common.empty() || earlier.solutions.pattern != pool.solutions.pattern ||
          earlier.quark != pool.quark)
        continue;
      problems.add(
          {pool.place,
           fmt::format("the {} lines of the quark {} share only some noises with its {} lines: {}",
                       name_kinds(own->second), quark, name_kinds(other->second),
                       list_integers(common)),
           "give them the same noises, or none in common"});
    }
  }
}

std::string describe_pools(PoolUses const& pools, deck::Deck const& deck) {
  using physics::Side;
  std::string text;
  for (auto const& [index, use] : pools) {
    if (use.lines.empty()) continue;
    auto const& pool = deck.pools[index];
    text +=
        fmt::format("  {}, {} lines: needs {} noise{}, and has {}\n", deck.quarks[pool.quark].name,
                    name_kinds(use), use.noises, use.noises == 1 ? "" : "s", pool.noises.size());
    for (auto const& line : use.lines) {
      auto const [to, from] = line.first;
      text +=
          fmt::format("    solutions from the projector of each {} time, at {}\n", name_of(from),
                      to == from         ? "that time"
                      : to == Side::sink ? "its sink times"
                                         : "its source time");
    }
  }
  return text.empty() ? "" : "Noises\n" + text;
}

formats::NoisePaths noise_paths(deck::Pool const& pool, Config const& config, int noise) {
  return {noise, with_field(pool.solutions.at(config), "noise", noise),
          with_field(pool.random_vectors.at(config), "noise", noise), pool.solutions.place,
          pool.layout};
}
}  // namespace quarkloom::study
