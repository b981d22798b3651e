// study/stochastic/input_nodes.hpp: the steps from solutions and noises to what a plan takes for
// its inputs.
#pragma once
#include <map>
#include <tuple>

#include "graph/noises/expansion.hpp"
#include "study/stochastic/hadron_functions.hpp"
#include "study/study.hpp"

namespace quarkloom::study {
class InputNodes : public graph::NoisyInputs {
 public:
  InputNodes(Study const& study, Lattice const& lattice) : study_(&study), lattice_(lattice) {}

 protected:
  /// Each input has one node.
  graph::NodeId input(graph::Node const& node, graph::Dag& dag);

  graph::NodeId elemental(int number, graph::Dag& dag);

  /// [vector, dilution index], with the member 4 * noise + spin. See inputs::DilutedRequest for
  /// `by_spin`, with which a solution has 16 members for each noise.
  graph::NodeId half(Half const& which, graph::Dag& dag, bool by_spin = false);

  /// Adds the products of two tables. Each sums over its first axis if it is transposed, or else
  /// its last.
  static graph::NodeId multiply(graph::NodeId left, bool left_first, graph::NodeId right,
                                bool right_first, std::vector<graph::Coupling::Entry> entries,
                                graph::Dag& dag);

  [[nodiscard]] wick::LineSource const& source_of(int line) const {
    return std::get<wick::LineSource>(study_->expansion().sources[line]);
  }
  [[nodiscard]] std::uint32_t noises_of(int line) const {
    return study_->deck().pools[source_of(line).pool].noises.size();
  }
  [[nodiscard]] Study const& study() const { return *study_; }
  [[nodiscard]] Lattice const& lattice() const { return lattice_; }

 private:
  Study const* study_;
  Lattice lattice_;
  std::map<int, graph::NodeId> inputs_;
  std::map<std::pair<int, bool>, graph::NodeId>
      halves_;  // by the first noise's input, and whether conjugated
};

/// For the expansion itself.
class MultipliedLines final : public InputNodes {
 public:
  using InputNodes::InputNodes;

  [[nodiscard]] graph::NoisyLines lines_of(graph::Node const& node) const override;
  graph::NodeId add(graph::Node const& node, graph::NoiseStates const& states,
                    graph::Dag& dag) override;
};

/// For in_mixed_space().
class MixedNodes final : public InputNodes {
 public:
  MixedNodes(Study const& study, Lattice const& lattice, DilutionSpace const& space)
      : InputNodes(study, lattice), space_(&space) {}

  [[nodiscard]] graph::NoisyLines lines_of(graph::Node const& node) const override;
  [[nodiscard]] bool vanishes(graph::Node const& node, std::uint32_t member,
                              graph::Noises state) const override;
  graph::NodeId add(graph::Node const& node, graph::NoiseStates const& states,
                    graph::Dag& dag) override;

 private:
  [[nodiscard]] bool is_solution(graph::Node const& node) const;
  graph::NodeId add_solution(graph::Node const& node, graph::NoiseStates const& states,
                             graph::Dag& dag);
  graph::NodeId add_function(HadronFunction const& function, graph::NoiseStates const& states,
                             graph::Dag& dag);

  DilutionSpace const* space_;
  std::map<std::pair<int, std::vector<Half>>, graph::NodeId> begun_;  // by the first few halves
};

/// For in_dilution_space().
class FunctionNodes final : public InputNodes {
 public:
  FunctionNodes(Study const& study, Lattice const& lattice, DilutionSpace const& space)
      : InputNodes(study, lattice), space_(&space) {}

  [[nodiscard]] graph::NoisyLines lines_of(graph::Node const& node) const override;
  graph::NodeId add(graph::Node const& node, graph::NoiseStates const& states,
                    graph::Dag& dag) override;

 private:
  /// An elemental with one half, which all spin tables that have the same spins there share.
  struct Dressed {
    graph::NodeId node;
    std::vector<int> spins;  // member noise * spins.size() + k has spins[k]

    [[nodiscard]] std::uint32_t member(std::uint32_t noise, int spin) const;
  };

  Dressed dressed(HadronFunction const& function, std::size_t axis, graph::Dag& dag);
  graph::NodeId add_meson(HadronFunction const& function, graph::NoiseStates const& states,
                          graph::Dag& dag);
  graph::NodeId add_baryon(HadronFunction const& function, graph::NoiseStates const& states,
                           graph::Dag& dag);

  DilutionSpace const* space_;
  std::map<std::tuple<int, std::size_t, graph::NodeId, std::vector<int>>, graph::NodeId> dressed_;
};
}  // namespace quarkloom::study
