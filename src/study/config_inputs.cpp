#include "study/config_inputs.hpp"

namespace quarkloom::study {
std::vector<schedule::TimePair> Compiled::steps(std::span<schedule::TimePair const> pairs,
                                                int nt) const {
  if (!insertions) return {pairs.begin(), pairs.end()};
  InsertionRun const run(*insertions, pairs, nt);
  return {run.steps().begin(), run.steps().end()};
}

exec::Outcome ConfigInputs::compute(Machine& machine, std::span<schedule::TimePair const> pairs,
                                    exec::Receiver const& receiver,
                                    exec::Heartbeat const& heartbeat) {
  auto const& compiled = machine.compiled;
  if (!compiled.insertions) {
    return execute(
        machine, pairs,
        [&](std::size_t pair, auto outputs) { receiver(pair, compiled.sums.evaluate(outputs)); },
        heartbeat);
  }
  insertions_ = std::make_unique<InsertionRun>(*compiled.insertions, pairs, lattice().geometry.nt);
  return execute(
      machine, insertions_->steps(),
      [&](std::size_t step, auto outputs) { insertions_->receive(step, outputs, receiver); },
      heartbeat);
}
}  // namespace quarkloom::study
