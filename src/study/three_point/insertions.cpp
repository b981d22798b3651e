#include "study/three_point/insertions.hpp"

#include <algorithm>
#include <utility>

#include "physics/boundary.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::study {
namespace {
/// From the source to the sink, in the source's direction.
int distance_of(schedule::TimePair pair, int nt) {
  return physics::wrap(pair.source < nt ? pair.sink - pair.source : pair.source - pair.sink, nt);
}
}  // namespace

deck::Inserted const* entry_of(InsertedRow const& row, Currents const& currents) {
  bool const is_summed = currents.insertions().kind == physics::Insertions::Kind::summed;
  return currents.deck().find_inserted(row.line.quarks, row.bilinear,
                                       is_summed ? std::nullopt : std::optional(row.insertion));
}

InsertionPlan::InsertionPlan(Currents const& currents,
                             std::optional<std::span<std::size_t const>> quantities)
    : currents_(&currents) {
  for (std::size_t first = 0; first < currents.quantities(); first += currents.elements()) {
    for (auto const& block : currents.blocks()) {
      bool is_wanted = !quantities;
      if (quantities) {
        auto const next = std::ranges::lower_bound(*quantities, first + block.first);
        is_wanted = next != quantities->end() && *next < first + block.first + block.size;
      }
      is_wanted_.push_back(is_wanted);
      for (auto const& term : block.terms) {
        if (!is_wanted || !first_outputs_.try_emplace(term.role, outputs_).second) continue;
        matrices_.push_back(currents.roles()[term.role].matrix);
        outputs_ += block.size;
      }
    }
  }
}

std::size_t quantities_at(Currents const& currents, schedule::TimePair pair, int nt) {
  return currents.elements() * currents.insertions().count_at(distance_of(pair, nt));
}

InsertionPlan::Part InsertionPlan::part_of(Currents::Term const& term, int insertion,
                                           bool is_backward, bool sides_meet) const {
  auto const& deck = currents_->deck();
  auto const& role = currents_->roles()[term.role];
  Part part{.row = {role.line, term.bilinear, insertion},
            .input = role.input,
            .output = first_outputs_.at(term.role),
            .weight = term.coefficient};
  if (is_backward) part.weight *= physics::sign_when_reflected(term.bilinear.gamma);
  if (!role.is_mirrored) return part;
  auto& [quarks, to, from] = part.row.line;
  if (deck.point_to_all ||
      (!sides_meet && term.bilinear.kernel == physics::local_kernel &&
       deck.quarks[quarks[0]].g5_hermitian && deck.quarks[quarks[1]].g5_hermitian)) {
    for (int& component : part.row.bilinear.momentum) component = -component;
    part.weight *= physics::sign_when_mirrored(term.bilinear.gamma);
  } else {
    part.row.is_turned = true;
    std::swap(quarks[0], quarks[1]);
    std::swap(to, from);
  }
  return part;
}

std::vector<InsertionPlan::Part> InsertionPlan::parts(schedule::TimePair pair, int nt) const {
  auto const& insertions = currents_->insertions();
  auto const& blocks = currents_->blocks();
  std::vector<Part> parts;
  for (std::size_t k = 0; k < insertions.count_at(distance_of(pair, nt)) * blocks.size(); ++k) {
    if (!is_wanted_[k]) continue;
    auto const& block = blocks[k % blocks.size()];
    for (auto const& term : block.terms) {
      auto& part = parts.emplace_back(part_of(term, insertions.times[k / blocks.size()],
                                              pair.source >= nt, pair.source == pair.sink));
      if (auto const* entry = entry_of(part.row, *currents_))
        part.weight /=
            tensor::conjugate_if(currents_->roles()[term.role].is_mirrored, entry->factor);
      part.quantity = k / blocks.size() * currents_->elements() + block.first;
      part.size = block.size;
    }
  }
  return parts;
}

InsertionRun::InsertionRun(InsertionPlan const& plan, std::span<schedule::TimePair const> pairs,
                           int nt)
    : plan_(&plan) {
  for (auto const& pair : pairs) {
    auto const [at, is_new] = rows_.try_emplace({distance_of(pair, nt), pair.source >= nt});
    Rows& rows = at->second;
    if (is_new) {
      rows = {.parts = plan.parts(pair, nt),
              .quantities = quantities_at(plan.currents(), pair, nt)};
      // Sorted, the rows of a dataset follow each other.
      std::map<std::pair<int, InsertedRow>, std::size_t> positions;
      for (auto const& part : rows.parts) positions[{part.input, part.row}];
      for (auto& [key, position] : positions) {
        position = rows.by_input[key.first].size();
        rows.by_input[key.first].push_back(key.second);
        rows.steps = std::max(rows.steps, position / plan.copies + 1);
      }
      for (auto const& part : rows.parts)
        rows.positions.push_back(positions[{part.input, part.row}]);
    }
    pairs_.push_back({pair, &rows, steps_.size()});
    for (std::size_t k = 0; k < rows.steps; ++k)
      steps_.push_back({int(pairs_.size() - 1), int(steps_.size())});
  }
}

std::size_t InsertionRun::most_steps() const {
  std::size_t most = 1;
  for (auto const& [kind, rows] : rows_) most = std::max(most, rows.steps);
  return most;
}

InsertedRow const* InsertionRun::row(schedule::TimePair step, int input, std::size_t copy) const {
  auto const& pair = pairs_[step.source];
  auto const rows = pair.rows->by_input.find(input);
  std::size_t const position = (step.sink - pair.first_step) * plan_->copies + copy;
  return rows != pair.rows->by_input.end() && position < rows->second.size()
             ? &rows->second[position]
             : nullptr;
}

// Steps may end in any order, so they are added up only when all have.
void InsertionRun::receive(std::size_t step, std::span<Complex const> outputs,
                           exec::Receiver const& receiver) {
  Pair& pair = pairs_[steps_[step].source];
  Rows const& rows = *pair.rows;
  pair.outputs.resize(rows.steps * outputs.size());
  std::ranges::copy(
      outputs, pair.outputs.begin() + std::ptrdiff_t((step - pair.first_step) * outputs.size()));
  if (++pair.received < rows.steps) return;
  auto const all = std::exchange(pair.outputs, {});
  std::vector<Complex> quantities(rows.quantities);
  for (std::size_t k = 0; k < rows.parts.size(); ++k) {
    auto const& part = rows.parts[k];
    Complex const* const own = &all[rows.positions[k] * plan_->outputs() + part.output];
    for (std::size_t n = 0; n < part.size; ++n)
      quantities[part.quantity + n] += part.weight * own[n];
  }
  receiver(steps_[step].source, quantities);
}
}  // namespace quarkloom::study
