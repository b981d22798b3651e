#include "driver/distillation_feed.hpp"

#include <algorithm>
#include <set>

#include "driver/identity.hpp"
#include "driver/needs.hpp"

namespace quarkloom::driver {
namespace {
class DistillationFeed final : public Feed {
 public:
  DistillationFeed(Study const& study, int config, Problems& problems)
      : Feed(study, config),
        study_(&study),
        config_(config),
        inputs_(needs_of(study, config), problems) {}

  [[nodiscard]] Lattice lattice() const override { return {inputs_.geometry()}; }

  [[nodiscard]] io::Identity identify(io::Identity deck) const override {
    return with_config(with_geometry(std::move(deck), inputs_.geometry()), config_);
  }

  [[nodiscard]] io::Fingerprints fingerprints() const override { return inputs_.fingerprints(); }

  exec::Outcome compute(Machine const& machine, std::span<schedule::TimePair const> pairs,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    std::set<int> sources;
    for (auto const& pair : pairs) sources.insert(pair.source);
    inputs_.check_hermiticity({sources.begin(), sources.end()});
    return machine.executor.run(*this, pairs, receiver, heartbeat);
  }

  [[nodiscard]] std::size_t staging_size(int input) const override {
    return inputs_.staging_size(request(input, {}));
  }

  void read(int input, schedule::TimePair times, std::span<Complex> staging) const override {
    inputs_.read(request(input, times), staging);
  }

  void convert(int input, schedule::TimePair times, std::span<Complex> staging,
               std::span<Complex* const> blocks) const override {
    auto const what = request(input, times);
    inputs_.convert(what, staging,
                    std::holds_alternative<io::LineRequest>(what) ? blocks : blocks.first(1));
  }

 private:
  [[nodiscard]] io::Request request(int input, schedule::TimePair times) const {
    auto const time = [&](physics::Side side) {
      return side == physics::Side::sink ? times.sink : times.source;
    };
    auto const& source = study_->expansion().sources[input];
    if (auto const* line = std::get_if<wick::LineSource>(&source)) {
      return io::LineRequest{line->quark, time(line->to), time(line->from)};
    }
    auto const& [elemental, side] = std::get<wick::ElementalSource>(source);
    auto const& all = study_->elementals();
    return io::ElementalRequest{
        static_cast<int>(std::ranges::lower_bound(all, elemental) - all.begin()), time(side)};
  }

  Study const* study_;
  int config_;
  io::Inputs inputs_;
};
}  // namespace

std::unique_ptr<Feed> open_distillation_feed(Study const& study, int config, Problems& problems) {
  return std::make_unique<DistillationFeed>(study, config, problems);
}
}  // namespace quarkloom::driver
