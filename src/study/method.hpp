// study/method.hpp: all that depends on how a study's quark lines were computed.
//
// Distillation, exact or stochastic, and point-to-all propagators share the Wick expansion, the
// planner and the executor. A Method says what the planner is given, and where the plan's inputs
// come from.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/budget.hpp"
#include "graph/plan.hpp"
#include "study/config_inputs.hpp"
#include "study/options.hpp"
#include "study/source_times.hpp"
#include "tensor/expressions.hpp"

namespace quarkloom::study {
class Study;

struct NeededArray {
  provenance::ArrayName name;
  std::vector<int> rows;  // a propagator's count from its source
};

/// The arrays of one quark, or all elementals.
using NeededInput = std::vector<NeededArray>;

class Method {
 public:
  Method() = default;
  Method(Method const&) = delete;
  Method& operator=(Method const&) = delete;
  virtual ~Method() = default;

  // Before the Wick expansion.

  /// What an operator becomes at the source, or nothing if it stays as it is.
  [[nodiscard]] virtual std::optional<physics::Operator> at_source(
      physics::Operator const& op) const = 0;
  [[nodiscard]] virtual bool has_one_point_functions() const = 0;
  /// See wick::expand().
  [[nodiscard]] virtual bool suits_line_counts() const = 0;

  /// Follows the expansion, and precedes all below. Adds a problem for each diagram that the method
  /// cannot give. Throws wick::LimitError.
  virtual void take_diagrams(Problems& problems) = 0;

  /// What the planner is given.
  [[nodiscard]] virtual tensor::Expressions const& networks() const = 0;
  [[nodiscard]] virtual std::vector<std::size_t> extents(Lattice const& lattice) const = 0;

  /// For those networks with fewer matrices. Throws as graph::plan(), or wick::LimitError.
  [[nodiscard]] virtual graph::Dag plan(tensor::Expressions const& part, Lattice const& lattice,
                                        graph::Savings savings) const {
    return graph::plan(part, extents(lattice), savings);
  }

  // The files of a configuration.

  [[nodiscard]] virtual std::vector<std::filesystem::path> input_paths(
      Config const& config, Times const& times) const = 0;
  [[nodiscard]] virtual std::vector<NeededInput> needed_arrays(
      Config const& config, Times const& times, physics::Geometry const& geometry) const = 0;

  /// Adds every fault in the files' metadata to `problems`. If there is one, the result is of no
  /// use.
  [[nodiscard]] virtual std::unique_ptr<ConfigInputs> open(Config const& config, Times const& times,
                                                           Problems& problems) const = 0;

  // The plan.

  /// The lattice that files of these sizes would give. Throws InputError if one is missing, or if
  /// the times do not fit.
  [[nodiscard]] virtual Lattice imagine(Options::Sizes const& sizes) const = 0;

  /// The least that one configuration's files take, in double precision.
  [[nodiscard]] virtual double input_bytes(Lattice const& lattice, Times const& times) const = 0;

  /// Turns the plan of a time pair with one inserted line into that of a step. Sets `plan.copies`.
  /// `rows` is the most that a time pair has of one line.
  [[nodiscard]] virtual graph::Dag with_insertions(graph::Dag dag, InsertionPlan& plan,
                                                   std::size_t rows) const = 0;

  /// The pairs are Compiled::steps(), here and below. Leaves the sums empty. Throws
  /// exec::BudgetError.
  [[nodiscard]] virtual Compiled fit(graph::Dag const& dag, Lattice const& lattice,
                                     std::span<schedule::TimePair const> pairs,
                                     exec::Constraints constraints) const = 0;

  /// The cost of one configuration.
  [[nodiscard]] virtual exec::Statistics predict(
      Compiled const& compiled, std::span<schedule::TimePair const> pairs) const = 0;

  // Words for the user.

  /// What the files must hold. Opens none.
  [[nodiscard]] virtual std::string describe_needs() const = 0;
  [[nodiscard]] virtual std::string describe_size(Lattice const& lattice) const = 0;
  [[nodiscard]] virtual std::string describe_input(int input) const = 0;  // of the plan
  [[nodiscard]] virtual std::string describe_vanishing() const = 0;       // of an operator
};

/// The study must outlive its method.
[[nodiscard]] std::unique_ptr<Method> make_distillation(Study const& study);
[[nodiscard]] std::unique_ptr<Method> make_point_to_all(Study const& study);
}  // namespace quarkloom::study
