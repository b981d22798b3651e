#include "commands/analyze/three_point.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/series.hpp"
#include "analysis/three_point/blocks.hpp"
#include "core/text.hpp"

namespace quarkloom::commands {
namespace {
class StateFinder {
 public:
  StateFinder(ensemble::CorrelatorFiles const& files, AnalyzeOptions const& options,
              Findings& findings)
      : files_(&files), options_(&options), findings_(&findings) {}

  /// Throws InputError if the end has none.
  std::vector<analysis::State> states_at(physics::Side side, analysis::ThreePointData const& data,
                                         std::vector<std::string>& notes) {
    std::vector<std::string> lacking;
    std::vector<analysis::State> states;
    for (auto const& choice : files_->two_point_functions(data, side, lacking))
      add_blocks(choice, side == physics::Side::sink ? data.sinks : data.sources, states, notes);
    if (lacking.empty()) return states;
    auto const cause = fmt::format("no two-point function has these of its {}s at both ends: {}",
                                   name_of(side), list_words(lacking));
    if (states.empty())
      throw InputError(Problem{
          data.name, cause, "add a correlator with those operators to the deck, and run it again"});
    notes.push_back(fmt::format("Some elements are left out, since {}.", cause));
    return states;
  }

 private:
  static std::string title_of(ensemble::TwoPointChoice const& choice) {
    return choice.operators.empty()
               ? choice.correlator
               : fmt::format("{} ({})", choice.correlator, fmt::join(choice.operators, ", "));
  }

  analysis::Results const& results_of(ensemble::TwoPointChoice const& choice,
                                      analysis::Data const& data) {
    auto const name = title_of(choice);
    // --operators has cut those that were named.
    auto const& named = options_->input.operators.empty() ? findings_->named : findings_->needed;
    for (auto const* list : {&named, &std::as_const(findings_->needed)}) {
      auto const known = std::ranges::find(*list, name, &plot::Analysed::name);
      if (known != list->end() && !known->results.fit.empty()) return known->results;
    }
    return findings_->needed
        .emplace_back(plot::Analysed{name, data.configs,
                                     analysis::analyze(data, options_->method, findings_->singles)})
        .results;
  }

  void add_blocks(ensemble::TwoPointChoice const& choice, std::vector<std::string> const& operators,
                  std::vector<analysis::State>& states, std::vector<std::string>& notes) {
    auto const data = files_->load(choice.correlator, choice.operators);
    std::vector<std::optional<physics::Momentum>> momenta;
    for (auto const& name : data.sinks) momenta.push_back(files_->momentum(name));
    std::vector<std::vector<std::string>> blocks;
    if (data.sinks == data.sources) blocks = analysis::blocks_of(data, momenta);
    if (blocks.size() < 2) {
      add_states(choice, data, operators, states, notes);
      return;
    }
    for (auto const& block : blocks) {
      try {
        add_states({choice.correlator, block}, files_->load(choice.correlator, block), operators,
                   states, notes);
      } catch (analysis::NoEnergy const&) {
        notes.push_back(fmt::format("The elements of {} are left out, since it gives no energy.",
                                    title_of({choice.correlator, block})));
      }
    }
  }

  static void note_equal_levels(std::string const& title, analysis::Results const& results,
                                std::vector<std::string>& notes) {
    for (std::size_t k = 1; k < results.fit.size(); ++k) {
      auto gap = results.fit[k].observable;
      gap.add(-1, results.fit[k - 1].observable);
      if (std::abs(gap.value) > 3 * results.chain.statistical_error(gap)) continue;
      notes.push_back(fmt::format(
          "Levels {} and {} of {} have one energy within errors, so noise may have mixed them, "
          "which their elements' errors do not show. Pick fewer operators with --operators.",
          k - 1, k, title));
    }
  }

  void add_states(ensemble::TwoPointChoice const& choice, analysis::Data const& data,
                  std::vector<std::string> const& operators, std::vector<analysis::State>& states,
                  std::vector<std::string>& notes) {
    auto const& results = results_of(choice, data);
    if (data.sinks != data.sources || (data.sinks.size() > 1 && !results.gevp)) {
      throw InputError(
          Problem{data.name,
                  "this is no hermitian matrix, and so gives no states for a three-point function",
                  "pick one operator with --operators"});
    }
    note_equal_levels(title_of(choice), results, notes);
    for (std::size_t k = 0; k < results.fit.size(); ++k) {
      auto const& level = results.fit[k];
      auto& state = states.emplace_back(analysis::State{
          results.gevp ? fmt::format("{} {}", title_of(choice), k) : data.sinks[0], level,
          results.chain, analysis::Vector(operators.size()),
          files_->momentum(data.sinks[level.leading]), !results.gevp && is_negative(data, level)});
      for (std::size_t op = 0; op < data.sinks.size(); ++op)
        state.weights.at(std::ranges::find(operators, data.sinks[op]) - operators.begin()) =
            results.gevp ? level.vector[op] : 1;
    }
  }

  static bool is_negative(analysis::Data const& data, analysis::Level const& level) {
    auto const time = std::ranges::find(data.separations, level.models.front().t_min);
    double sum = 0;
    for (std::size_t config = 0; time != data.separations.end() && config < data.configs.size();
         ++config)
      sum += data.values[data.index(config, 0, 0, time - data.separations.begin())].real();
    return sum < 0;
  }

  ensemble::CorrelatorFiles const* files_;
  AnalyzeOptions const* options_;
  Findings* findings_;
};

/// A correlator's own first element with that current, or else the first of all.
void divide_all(std::vector<analysis::MatrixElements>& correlators, std::string current) {
  std::erase(current, ' ');
  auto const find = [&](analysis::MatrixElements const& in) -> analysis::MatrixElement const* {
    auto const found = std::ranges::find_if(
        in.all, [&](auto const& each) { return each.current == current && !each.is_imaginary; });
    return found == in.all.end() ? nullptr : &*found;
  };
  auto const first = std::ranges::find_if(correlators, find);
  if (first == correlators.end()) {
    throw InputError(Problem{"--divide-by",
                             "no real matrix element has the current " + printable(current),
                             "name one as the table shows it, with its momentum"});
  }
  for (auto& correlator : correlators) {
    auto const& divisor = *(find(correlator) != nullptr ? find(correlator) : find(*first));
    for (auto& element : correlator.all) analysis::divide(element, divisor);
    correlator.notes.push_back(
        fmt::format("The divisor is {} of {}.", name_of(divisor), divisor.correlator));
  }
}
}  // namespace

void find_matrix_elements(std::vector<std::string> const& names,
                          ensemble::CorrelatorFiles const& files, AnalyzeOptions const& options,
                          Findings& findings, Problems& problems) {
  StateFinder finder(files, options, findings);
  for (auto const& name : names) {
    problems.collect([&] {
      auto const data = files.load_three_point(name);
      std::vector<std::string> notes;
      auto const sinks = finder.states_at(physics::Side::sink, data, notes);
      auto const sources = finder.states_at(physics::Side::source, data, notes);
      auto& found = findings.matrix_elements.emplace_back(
          analysis::matrix_elements(data, sinks, sources, options.method));
      notes.insert(notes.end(), found.notes.begin(), found.notes.end());
      found.notes.clear();
      for (auto const& note : notes) {
        if (std::ranges::count(found.notes, note) == 0) found.notes.push_back(note);
      }
    });
  }
  if (!options.divisor.empty())
    problems.collect([&] { divide_all(findings.matrix_elements, options.divisor); });
}
}  // namespace quarkloom::commands
