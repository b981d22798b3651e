#include "wick/expand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/machine.hpp"
#include "wick/pairings.hpp"
#include "wick/patterns.hpp"
#include "wick/topologies.hpp"

namespace quarkloom::wick {
namespace {
using physics::Side;

struct SignedTopology {
  std::uint32_t topology;
  int sign;
};

/// A topology with a sum of labels on each side.
struct Family {
  tensor::SumId sink, source;
  std::uint32_t topology;

  auto operator<=>(Family const&) const = default;
};
using Families = std::vector<std::pair<Family, Complex>>;

/// Adds up the values of equal keys, and drops those that cancel.
template <class Item, class Key>
void merge(std::vector<Item>& items, Key Item::* key, Complex Item::* value) {
  std::ranges::stable_sort(items, {}, key);
  std::size_t kept = 0;
  for (std::size_t k = 0; k < items.size();) {
    Item item = items[k];
    tensor::Tally tally;
    for (; k < items.size() && items[k].*key == item.*key; ++k) tally.add(items[k].*value);
    item.*value = tally.total();
    if (!tally.cancels()) items[kept++] = item;
  }
  items.resize(kept);
  items.shrink_to_fit();
}

void check_limit(double count, double limit, char const* what) {
  if (count > limit) throw LimitError(fmt::format("more than {:.0f} {}", limit, what));
}

class Expander {
 public:
  Expander(std::vector<Element> const& elements, Quarks const& quarks, bool use_symmetry,
           tensor::Expressions& expressions)
      : sources_(expressions.catalog, quarks, elementals_of(elements), use_symmetry),
        patterns_(sources_, expressions.spins),
        topologies_(expressions) {}

  [[nodiscard]] std::vector<Source> const& sources() const { return sources_.all(); }

  /// Counts without enumerating, so that a hopeless deck is refused at once.
  void check_pairings(std::vector<Element> const& elements) {
    double pairs = 0;
    for (auto const& [sink, source] : elements) {
      pairs += 1.0 * groups(sink, Side::sink).size() * groups(source, Side::source).size();
    }
    check_limit(pairs, max_terms, "Wick terms");
    double distinct = 0;
    double total = 0;
    for (auto const& element : elements) {
      for_each_pair(element, [&](Group const& sink, Group const& source) {
        auto const [at, is_new] = pairings_.try_emplace({sink.pattern, source.pattern});
        double& count = at->second.count;
        if (is_new) {
          count =
              count_pairings(patterns_.pattern(sink.pattern), patterns_.pattern(source.pattern));
          check_limit(distinct += std::max(count, 1.0), max_pairings, "pairings of quarks");
        }
        check_limit(total += count, max_terms, "Wick terms");
      });
    }
  }

  /// Sums over flavors first: most diagrams merge or cancel before any momentum is looked at.
  Families families(Element const& element) {
    Families found;
    for_each_pair(element, [&](Group const& sink, Group const& source) {
      Complex const scale = sink.labels.scale * source.labels.scale;
      for (auto const [topology, sign] : topologies(sink.pattern, source.pattern)) {
        found.push_back({{sink.labels.id, source.labels.id, topology}, scale * double(sign)});
      }
    });
    merge(found, &Families::value_type::first, &Families::value_type::second);
    for (auto const& [family, scale] : found) {
      terms_ += 1.0 * patterns_.labels(family.sink).size() * patterns_.labels(family.source).size();
    }
    check_limit(terms_, max_terms, "Wick terms");
    check_limit(terms_, terms_in_memory_, "Wick terms, which is all that the free memory holds");
    return found;
  }

  std::vector<tensor::Diagram> diagrams(Families const& families) {
    std::vector<tensor::Diagram> found;
    for (auto const& [family, scale] : families) {
      for (auto const& sink : patterns_.labels(family.sink)) {
        tensor::SumEntry labels = sink;
        auto* const first_source = std::ranges::find(labels.index, 0);
        for (auto const& source : patterns_.labels(family.source)) {
          std::copy_n(source.index.begin(), tensor::max_vertices / 2, first_source);
          labels.value = scale * sink.value * source.value;
          if (auto const diagram = topologies_.fill(family.topology, labels)) {
            found.push_back(*diagram);
          }
        }
      }
    }
    merge(found, &tensor::Diagram::product, &tensor::Diagram::coefficient);
    return found;
  }

 private:
  struct Pairings {
    double count = 0;
    std::vector<SignedTopology> topologies;
  };

  std::vector<Group> const& groups(physics::Operator const* op, Side side) {
    auto const [at, is_new] = groups_.try_emplace({op, side});
    if (is_new) at->second = patterns_.groups(*op, side);
    return at->second;
  }

  template <class Visit>
  void for_each_pair(Element const& element, Visit visit) {
    for (auto const& sink : groups(element.sink, Side::sink)) {
      for (auto const& source : groups(element.source, Side::source)) visit(sink, source);
    }
  }

  std::vector<SignedTopology> const& topologies(int sink, int source) {
    auto& pairings = pairings_.at({sink, source});
    if (pairings.count > 0 && pairings.topologies.empty()) {
      for_each_pairing(patterns_.pattern(sink), patterns_.pattern(source), sources_,
                       [&](int sign, tensor::Network const& network) {
                         pairings.topologies.push_back({topologies_.id_of(network), sign});
                       });
    }
    return pairings.topologies;
  }

  Sources sources_;
  Patterns patterns_;
  Topologies topologies_;
  std::map<std::pair<physics::Operator const*, Side>, std::vector<Group>> groups_;
  std::map<std::pair<int, int>, Pairings> pairings_;
  double terms_ = 0;
  double terms_in_memory_ =
      std::min(available_memory(), available_address_space()) / bytes_per_term;
};

std::vector<bool> needed_inputs(tensor::Expressions const& expressions) {
  std::vector<bool> needed(expressions.catalog.inputs().size());
  for (auto const& output : expressions.outputs) {
    for (auto const& diagram : output) {
      for (auto const piece : expressions.products[diagram.product]) {
        auto const& [shape, labels] = expressions.pieces[piece];
        for (auto const& line : expressions.shapes[shape].lines) needed[line.input] = true;
        for (auto const label : labels) {
          if (label != 0) needed[expressions.catalog.filling(label).input] = true;
        }
      }
    }
  }
  return needed;
}
}  // namespace

physics::Operator const& unit_operator() {
  static physics::Operator const unit{{physics::OperatorTerm{1, {}}}};
  return unit;
}

std::set<physics::Elemental> elementals_of(std::vector<Element> const& elements) {
  std::set<physics::Operator const*> operators;
  for (auto const& [sink, source] : elements) operators.insert({sink, source});
  std::set<physics::Elemental> elementals;
  for (auto const* op : operators) {
    for (auto const& term : op->terms) {
      for (auto const& vertex : term.vertices) elementals.insert(vertex.elemental);
    }
  }
  return elementals;
}

Expansion expand(std::vector<Element> const& elements, Quarks const& quarks, bool use_symmetry) {
  Expansion expansion;
  Expander expander(elements, quarks, use_symmetry, expansion.expressions);
  expander.check_pairings(elements);
  std::vector<Families> families;
  families.reserve(elements.size());
  for (auto const& element : elements) families.push_back(expander.families(element));
  for (auto const& of_element : families) {
    expansion.expressions.outputs.push_back(expander.diagrams(of_element));
    expansion.diagrams += expansion.expressions.outputs.back().size();
  }
  expansion.sources = expander.sources();
  expansion.needed = needed_inputs(expansion.expressions);
  return expansion;
}
}  // namespace quarkloom::wick
