#include "graph/amplitudes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "graph/limits.hpp"

namespace quarkloom::graph {
namespace {
using tensor::SumId;

struct State {
  SumId labels = 0;
  std::uint32_t pattern = 0;

  auto operator<=>(State const&) const = default;
};
using States = std::vector<std::pair<State, Complex>>;

/// Each operator with one state for each of its patterns.
std::vector<States> summed_states(tensor::Expressions const& expressions, tensor::SumTable& table) {
  std::vector<States> operators;
  for (auto const& monomials : expressions.operators) {
    std::map<std::uint32_t, tensor::Sum> sums;
    for (auto const& [coefficient, pattern, labels] : monomials)
      sums[pattern].push_back({labels, coefficient});
    auto& states = operators.emplace_back();
    for (auto& [pattern, sum] : sums) {
      tensor::tidy(sum);
      auto const [id, scale] = table.intern(std::move(sum));
      states.push_back({{id, pattern}, scale});
    }
  }
  return operators;
}

/// Sums that have labels in common are kept or taken apart together. A few operators have fewer
/// sums than labels, and a sum can then be taken before a product. All irreps and rows of a shell
/// of momenta have as many sums as labels, and each of those sums would repeat the others' terms.
class SumChooser {
 public:
  SumChooser(std::vector<States> const& operators, tensor::SumTable const& table) : table_(&table) {
    std::set<SumId> sums;
    for (auto const& states : operators) {
      for (auto const& [state, scale] : states) sums.insert(state.labels);
    }
    for (auto const sum : sums) {
      for (auto const& entry : table[sum]) {
        if (numbers_.try_emplace(entry.index, parents_.size()).second)
          parents_.push_back(parents_.size());
        parents_[root_of(entry.index)] = root_of(table[sum].front().index);
      }
    }
    for (auto const& [index, number] : numbers_) ++counts_[root_of(index)].labels;
    for (auto const sum : sums) {
      auto& counts = counts_[root_of(table[sum].front().index)];
      ++counts.sums;
      counts.entries += table[sum].size();
    }
  }

  bool keeps(SumId sum) {
    auto const [labels, sums, entries] = counts_[root_of((*table_)[sum].front().index)];
    if (sums < labels && entries <= most_repetitions * labels) return true;
    return labels >= far_fewer * sums && entries <= few_entries;
  }

 private:
  // Planning goes through all entries of two sums, so many of those are worth only a large saving.
  static constexpr std::size_t most_repetitions = 4;
  static constexpr std::size_t far_fewer = 2, few_entries = 512;

  struct Counts {
    std::size_t labels = 0, sums = 0, entries = 0;
  };

  std::size_t root_of(tensor::Index const& index) {
    std::size_t at = numbers_.at(index);
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  tensor::SumTable const* table_;
  std::map<tensor::Index, std::size_t> numbers_;
  std::vector<std::size_t> parents_;
  std::map<std::size_t, Counts> counts_;
};

std::vector<States> choose_states(tensor::Expressions const& expressions, Savings savings,
                                  tensor::SumTable& table) {
  auto operators = summed_states(expressions, table);
  SumChooser chooser(operators, table);
  for (auto& states : operators) {
    for (auto const& [state, scale] : std::exchange(states, {})) {
      if (!savings.projection || (savings.momentum_sums && chooser.keeps(state.labels))) {
        states.emplace_back(state, scale);
        continue;
      }
      for (auto const& [index, value] : table[state.labels])
        states.push_back({{table.intern({{index, 1}}).id, state.pattern}, scale * value});
    }
  }
  return operators;
}

/// The states of one side of a matrix, in runs with the same labels.
struct Basis {
  struct Run {
    SumId labels;
    std::size_t first;
    tensor::SetId patterns;
  };

  std::vector<State> states;
  std::vector<Run> runs;
};

class AmplitudeFinder {
 public:
  AmplitudeFinder(tensor::Expressions const& expressions, Savings savings, Amplitudes& result)
      : result_(&result), operators_(choose_states(expressions, savings, result.labels)) {
    for (auto const& [patterns, diagrams] : expressions.diagrams) {
      pair_ids_.emplace(patterns, result.diagrams.size());
      result.diagrams.push_back(&diagrams);
    }
  }

  void run(std::vector<tensor::Matrix> const& matrices, Projection& projection) {
    std::vector<std::array<Basis, 2>> bases;
    double count = 0;
    for (auto const& [sinks, sources] : matrices) {
      auto& matrix = projection.matrices.emplace_back();
      bases.push_back({basis_of(sinks, matrix.sinks), basis_of(sources, matrix.sources)});
      matrix.rows = bases.back()[0].states.size();
      matrix.columns = bases.back()[1].states.size();
      count += 1.0 * matrix.rows * matrix.columns;
    }

    check_size(count, "amplitudes");
    for (auto const& [sinks, sources] : bases) add_tables(sinks, sources);
    for (auto& table : result_->tables) {
      table.first = projection.amplitudes;
      projection.amplitudes += result_->pair_sets[table.pairs].size();
    }
    for (std::size_t k = 0; k < bases.size(); ++k)
      locate(bases[k][0], bases[k][1], projection.matrices[k]);
  }

 private:
  static constexpr std::uint32_t no_diagram = UINT32_MAX;

  /// Each of some patterns with each of some others.
  struct PatternPairs {
    std::vector<std::uint32_t> ids;
    tensor::SetId set = 0;
  };

  Basis basis_of(std::vector<std::uint32_t> const& ids,
                 std::vector<std::vector<ScaledIndex>>& projectors) {
    Basis basis;
    auto& states = basis.states;
    for (auto const id : ids) {
      for (auto const& [state, scale] : operators_[id]) states.push_back(state);
    }
    std::ranges::sort(states);
    states.erase(std::unique(states.begin(), states.end()), states.end());
    for (auto const id : ids) {
      auto& projector = projectors.emplace_back();
      for (auto const& [state, scale] : operators_[id]) {
        projector.push_back(
            {std::uint32_t(std::ranges::lower_bound(states, state) - states.begin()), scale});
      }
    }
    for (std::size_t first = 0, end = 0; first < states.size(); first = end) {
      std::vector<std::uint32_t> patterns;
      for (; end < states.size() && states[end].labels == states[first].labels; ++end)
        patterns.push_back(states[end].pattern);
      basis.runs.push_back({states[first].labels, first, pattern_sets_.of(patterns)});
    }
    return basis;
  }

  PatternPairs const& pairs_of(Basis::Run const& sink, Basis::Run const& source) {
    auto const [at, is_new] = pairs_.try_emplace({sink.patterns, source.patterns});
    if (!is_new) return at->second;
    auto& [ids, set] = at->second;
    for (auto const left : pattern_sets_[sink.patterns]) {
      for (auto const right : pattern_sets_[source.patterns]) {
        auto const found = pair_ids_.find({left, right});
        ids.push_back(found == pair_ids_.end() ? no_diagram : found->second);
      }
    }
    auto existing = ids;
    std::erase(existing, no_diagram);
    set = result_->pair_sets.of(std::move(existing));
    return at->second;
  }

  AmplitudeTable& table_of(Basis::Run const& sink, Basis::Run const& source) {
    auto const [id, is_new] = table_ids_.intern(std::array{sink.labels, source.labels});
    if (is_new) result_->tables.push_back({sink.labels, source.labels});
    return result_->tables[id];
  }

  void add_tables(Basis const& sinks, Basis const& sources) {
    for (auto const& sink : sinks.runs) {
      for (auto const& source : sources.runs) {
        tensor::SetId const pairs = pairs_of(sink, source).set;
        if (pairs == tensor::IdSets::empty) continue;
        auto& table = table_of(sink, source);
        table.pairs = result_->pair_sets.join(table.pairs, pairs);
      }
    }
  }

  void locate(Basis const& sinks, Basis const& sources, ProjectedMatrix& matrix) {
    matrix.amplitudes.assign(matrix.rows * matrix.columns, ProjectedMatrix::zero);
    for (auto const& sink : sinks.runs) {
      for (auto const& source : sources.runs) {
        auto const& [ids, set] = pairs_of(sink, source);
        if (set == tensor::IdSets::empty) continue;
        auto const& table = table_of(sink, source);
        std::size_t const width = pattern_sets_[source.patterns].size();
        for (std::size_t k = 0; k < ids.size(); ++k) {
          if (ids[k] == no_diagram) continue;
          matrix.amplitudes[(sink.first + k / width) * matrix.columns + source.first + k % width] =
              table.first + result_->pair_sets.position(table.pairs, ids[k]);
        }
      }
    }
  }

  Amplitudes* result_;
  std::vector<States> operators_;
  std::map<tensor::PatternPair, std::uint32_t> pair_ids_;
  tensor::IdSets pattern_sets_;
  std::map<std::pair<tensor::SetId, tensor::SetId>, PatternPairs> pairs_;
  tensor::Interner table_ids_;
};
}  // namespace

Amplitudes find_amplitudes(tensor::Expressions const& expressions, Savings savings,
                           Projection& projection) {
  Amplitudes amplitudes;
  AmplitudeFinder(expressions, savings, amplitudes).run(expressions.matrices, projection);
  return amplitudes;
}
}  // namespace quarkloom::graph
