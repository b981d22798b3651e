// study/three_point/insertions.hpp: which rows of inserted lines a time pair reads, and how the
// outputs for those rows add up to its quantities.
#pragma once
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "exec/executor.hpp"
#include "study/three_point/currents.hpp"

namespace quarkloom::study {
/// An inserted line as it is stored.
struct InsertedRow {
  wick::InsertedSource line;
  physics::Bilinear bilinear;
  int insertion = 0;  // from the source, in its direction
  /// A backward line that cannot be mirrored is read, and turned into the forward line whose mirror
  /// image it would be.
  bool is_turned = false;

  auto operator<=>(InsertedRow const&) const = default;
};

/// Null only if check_inserted() finds a problem.
[[nodiscard]] deck::Inserted const* entry_of(InsertedRow const& row, Currents const& currents);

[[nodiscard]] std::size_t quantities_at(Currents const& currents, schedule::TimePair pair, int nt);

/// The three-point functions that one program computes.
class InsertionPlan {
 public:
  /// For these quantities, or for all. The currents must outlive it.
  InsertionPlan(Currents const& currents, std::optional<std::span<std::size_t const>> quantities);

  /// Those of the expansion that it needs, in the order of its outputs.
  [[nodiscard]] std::vector<std::size_t> const& matrices() const { return matrices_; }

  /// What one role adds to one current at one insertion time.
  struct Part {
    InsertedRow row;
    int input = 0;
    std::size_t output = 0, quantity = 0, size = 0;  // the first of each, and their number
    Complex weight;
  };

  /// For a pair as study::pair_of() gives it.
  [[nodiscard]] std::vector<Part> parts(schedule::TimePair pair, int nt) const;
  [[nodiscard]] Currents const& currents() const { return *currents_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }

  /// The rows of each input that go through the program together.
  std::size_t copies = 1;

 private:
  [[nodiscard]] Part part_of(Currents::Term const& term, int insertion, bool is_backward,
                             bool sides_meet) const;

  Currents const* currents_;
  std::vector<bool> is_wanted_;  // [insertion time, block]
  std::vector<std::size_t> matrices_;
  std::map<std::size_t, std::size_t> first_outputs_;  // by role
  std::size_t outputs_ = 0;
};

/// Some time pairs, as the steps that an executor takes for them. A step's first time numbers its
/// pair, and its second numbers the step.
class InsertionRun {
 public:
  InsertionRun(InsertionPlan const& plan, std::span<schedule::TimePair const> pairs, int nt);

  [[nodiscard]] std::span<schedule::TimePair const> steps() const { return steps_; }
  [[nodiscard]] std::size_t most_steps() const;  // of one pair
  [[nodiscard]] schedule::TimePair pair_of(schedule::TimePair step) const {
    return pairs_[step.source].times;
  }

  /// Null if that copy of the input has nothing to do in this step.
  [[nodiscard]] InsertedRow const* row(schedule::TimePair step, int input, std::size_t copy) const;

  /// Takes the outputs of a step, and hands a pair's quantities on once it has all.
  void receive(std::size_t step, std::span<Complex const> outputs, exec::Receiver const& receiver);

 private:
  /// Pairs with the same rows share one.
  struct Rows {
    std::vector<InsertionPlan::Part> parts;
    std::vector<std::size_t> positions;  // of each part's row, among those of its input
    std::map<int, std::vector<InsertedRow>> by_input;
    std::size_t steps = 1, quantities = 0;
  };

  struct Pair {
    schedule::TimePair times;
    Rows const* rows = nullptr;
    std::size_t first_step = 0, received = 0;
    std::vector<Complex> outputs;  // of all its steps
  };

  InsertionPlan const* plan_;
  std::map<std::pair<int, bool>, Rows> rows_;  // by the sink's distance, and the direction
  std::vector<Pair> pairs_;
  std::vector<schedule::TimePair> steps_;
};
}  // namespace quarkloom::study
