#include "study/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "deck/path_pattern.hpp"
#include "operators/deck_channels.hpp"
#include "results/target.hpp"
#include "study/config_faults.hpp"
#include "study/deck_identity.hpp"
#include "study/needs.hpp"
#include "study/study_inputs.hpp"
#include "study/three_point/needs.hpp"
#include "study/used_spins.hpp"
#include "study/warnings.hpp"
#include "wick/diagram_labels.hpp"

namespace quarkloom::study {
namespace {
namespace fs = std::filesystem;

// Elements of all correlators, and values in one output file.
constexpr double most_elements = 4e6;
constexpr double most_values = 5e8;

bool is_same_file(fs::path const& a, fs::path const& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || fs::weakly_canonical(fs::absolute(a), ignored) ==
                                              fs::weakly_canonical(fs::absolute(b), ignored);
}

bool check_size(deck::Deck const& deck, Problems& problems) {
  double elements = 0;
  double values = 0;
  auto const fits = [&](std::string const& place, double more, double kept) {
    elements += more;
    values += kept * (deck.sources.values.size() + deck.backward.values.size());
    if (elements <= most_elements && values <= most_values) return true;
    problems.add(
        {place,
         fmt::format(
             "the correlators have more than {:.0f} elements, or {:.0f} values in one output",
             most_elements, most_values),
         "split the correlators or the source times over several decks"});
    return false;
  };
  return std::ranges::all_of(deck.correlators,
                             [&](deck::Correlator const& each) {
                               double const own = 1.0 * each.sinks.size() * each.sources.size();
                               return fits(each.place, own * (1 + each.partners.size()),
                                           own * deck.separations.values.size());
                             }) &&
         std::ranges::all_of(deck.three_point, [&](deck::ThreePoint const& each) {
           double const own = 1.0 * each.operators.sinks.size() * each.operators.sources.size() *
                              each.currents.size();
           return fits(each.place, own,
                       own * each.insertions.times.size() * each.separations.values.size());
         });
}

std::set<int> operators_in(deck::Deck const& deck, bool two_point, bool three_point) {
  std::set<int> used;
  auto const add = [&](deck::Matrix const& matrix) {
    used.insert(matrix.sinks.begin(), matrix.sinks.end());
    used.insert(matrix.sources.begin(), matrix.sources.end());
  };
  for (auto const& correlator : deck.correlators) {
    if (two_point) std::ranges::for_each(correlator.matrices(), add);
  }
  for (auto const& correlator : deck.three_point) {
    if (three_point) add(correlator.operators);
  }
  return used;
}
}  // namespace

wick::Quarks quarks_of(deck::Deck const& deck) {
  wick::Quarks quarks;
  for (auto const& flavor : deck.flavors) {
    if (flavor.is_conjugate) quarks.conjugates.insert(static_cast<int>(quarks.of_flavor.size()));
    quarks.of_flavor.push_back(flavor.quark);
  }
  for (auto const& quark : deck.quarks) {
    quarks.pools.emplace(quarks.g5_hermitian.size(), quark.pools);
    if (!quark.annihilates)
      quarks.without_annihilation.insert(static_cast<int>(quarks.g5_hermitian.size()));
    quarks.g5_hermitian.push_back(quark.g5_hermitian);
  }
  return quarks;
}

Study::Study(fs::path const& path, Options const& options) {
  Problems problems;
  deck_ = deck::load(path, problems);
  operators::add_channels(deck_, problems);
  if (deck_.offsets && !deck_.offsets->file.empty() && !options.stated.nt) {
    auto offsets = *std::exchange(deck_.offsets, {});
    problems.collect([&] {
      offsets.table = deck::read_config_table(offsets.file, {"offset", true});
      deck_.offsets = std::move(offsets);
    });
  }
  derivatives_ = declared_derivatives(deck_);
  take_deck(options.savings.symmetry, problems);
  configs_ = options.configs ? select(deck_.configs.values, *options.configs, problems)
                             : deck_.configs.values;
  check_side_files(options, problems);
  if (!problems.empty() && !options.stated.nt) check_inputs(problems);
  problems.throw_if_any();
  identity_ = identify_deck(*this);
}

Study::Study(deck::Deck deck, physics::DeclaredDerivatives derivatives)
    : deck_(std::move(deck)), derivatives_(derivatives) {
  Problems problems;
  take_deck(true, problems);
  problems.throw_if_any();
  identity_ = identify_deck(*this);
}

Study::Study(Study const& whole, std::vector<deck::ThreePoint> stage, bool use_symmetry,
             Problems& problems)
    : deck_(whole.deck_),
      derivatives_(whole.derivatives_),
      is_three_point_(true),
      flavors_(whole.flavors_) {
  deck_.correlators.clear();
  deck_.separations = stage.front().separations;
  std::ranges::sort(deck_.separations.values);
  deck_.three_point = std::move(stage);
  take_stage(use_symmetry, problems);
}

Study const& Study::part(std::vector<deck::Correlator> correlators,
                         std::vector<deck::ThreePoint> three_point,
                         std::vector<int> const& separations) const {
  auto const matches = [&](Study const& study) {
    return study.deck_.correlators == correlators && study.deck_.three_point == three_point &&
           study.deck_.separations.values == separations;
  };
  if (matches(*this)) return *this;
  for (auto const& part : parts_) {
    if (matches(*part)) return *part;
  }
  deck::Deck deck = deck_;
  deck.correlators = std::move(correlators);
  deck.three_point = std::move(three_point);
  deck.separations.values = separations;
  return *parts_.emplace_back(new Study(std::move(deck), derivatives_));
}

void Study::take_deck(bool use_symmetry, Problems& problems) {
  if (!check_size(deck_, problems)) {
    deck_.correlators.clear();
    deck_.three_point.clear();
  }
  gather_flavors();
  take_stage(use_symmetry, problems);
  if (!deck_.correlators.empty() || deck_.three_point.empty()) stages_.push_back({this});

  std::map<std::set<int>, std::vector<deck::ThreePoint>> by_separations;
  for (auto const& correlator : deck_.three_point) {
    auto const& separations = correlator.separations.values;
    by_separations[{separations.begin(), separations.end()}].push_back(correlator);
  }
  std::size_t first = quantities_.sums.size();
  for (auto& [separations, correlators] : by_separations) {
    auto const& stage = *three_point_.emplace_back(
        new Study(*this, std::move(correlators), use_symmetry, problems));
    if (stage.currents() == nullptr) continue;
    stages_.push_back({&stage, static_cast<int>(three_point_.size()), first});
    first += stage.currents()->quantities();
    diagrams_ += stage.diagrams_;
  }
}

void Study::take_stage(bool use_symmetry, Problems& problems) {
  method_ = deck_.point_to_all ? make_point_to_all(*this) : make_distillation(*this);
  gather_elementals();
  try {
    wick::Options const options{use_symmetry, method_->suits_line_counts(), derivatives_};
    is_three_point_ ? expand_three_point(options, problems) : expand_two_point(options);
    take_pools(problems);
    method_->take_diagrams(problems);
  } catch (wick::LimitError const& error) {
    problems.add(
        {place(), fmt::format("the correlators need {}", error.what()),
         "simplify or rescale the operators, or split the correlators over several decks"});
  }
  used_spins_.reserve(deck_.quarks.size() + 1);
  for (int k = 0; k < std::ssize(deck_.quarks); ++k)
    used_spins_.push_back(study::used_spins(expansion_, k, deck_));
  used_spins_.push_back(study::used_spins(expansion_, {}, deck_));
}

void Study::take_pools(Problems& problems) {
  if (deck_.pools.empty()) return;
  pools_ = pools_in_use(expansion_);
  if (currents_) return refuse_stochastic_lines(*currents_, pools_, problems);
  check_pools(pools_, deck_, problems);
  // If every correlator vanishes the output still needs a lattice.
  if (pools_.empty() && quarks_with_lines().empty()) pools_[0];
  diluted_inputs_ = DilutedInputs(pools_, deck_, expansion_.sources.size());
}

std::string const& Study::place() const {
  return deck_.correlators.empty() ? deck_.three_point.at(0).place
                                   : deck_.correlators.front().place;
}

std::vector<schedule::TimePair> Study::keys(Times const& times, int nt) const {
  std::vector<schedule::TimePair> all;
  for (auto const& stage : stages_)
    std::ranges::copy(stage.keys(stage.times(times), nt), std::back_inserter(all));
  return all;
}

std::set<int> Study::quarks_with_lines() const {
  std::set<int> quarks;
  for (std::size_t input = 0; input < expansion_.sources.size(); ++input) {
    auto const* line = std::get_if<wick::LineSource>(&expansion_.sources[input]);
    if (line != nullptr && line->pool == physics::no_pool && expansion_.needed[input])
      quarks.insert(line->quark);
  }
  return quarks;
}

Times Study::times(Config const& config, std::optional<EarlierTimes> const& earlier) const {
  if (deck_.point_to_all) return written_times(deck_);
  std::set<int> quarks;
  for (auto const& stage : stages_) quarks.merge(stage.study->quarks_with_lines());
  if (quarks.empty() && pools_.empty()) quarks.insert(0);
  return find_times(deck_, std::vector(quarks.begin(), quarks.end()), pools_, config, earlier);
}

void Study::check_inputs(Problems& problems) const {
  bool const has_paths =
      !deck_.quarks.empty() && std::ranges::none_of(deck_.quarks, [](auto const& quark) {
        return quark.perambulators.pattern.empty() && quark.pools.front() == physics::no_pool;
      });
  ConfigFaults faults;
  for (auto config = configs_.begin();
       config != configs_.end() && !problems.is_full() && !faults.is_full(); ++config) {
    Problems own;
    own.collect([&] {
      (void)StudyInputs(*this, *config, has_paths ? times(*config, {}) : written_times(deck_), own);
    });
    for (auto const& problem : own.all()) faults.add(*config, problem);
  }
  faults.report(problems);
}

std::vector<std::string> Study::flavors_of(int quark) const {
  std::vector<std::string> names;
  for (auto const& flavor : deck_.flavors) {
    if (flavor.quark == quark && uses_flavor(flavor.name)) names.push_back(flavor.name);
  }
  std::ranges::sort(names);
  return names;
}

void Study::gather_flavors() {
  std::set<int> used;
  for (int const index : operators_in(deck_, true, true)) {
    for (auto const& term : deck_.operators[index].value.terms) {
      for (auto const& vertex : term.vertices) {
        for (auto const field : vertex.fields) used.insert(field.flavor);
      }
    }
  }
  for (int const flavor : used) flavors_.insert(deck_.flavors[flavor].name);
}

void Study::gather_elementals() {
  std::map<physics::Elemental, std::string> places;
  for (int const index : operators_in(deck_, !is_three_point_, is_three_point_)) {
    auto const& op = deck_.operators[index];
    for (auto const& term : op.value.terms) {
      for (auto const& vertex : term.vertices) places.try_emplace(vertex.elemental, op.place);
    }
  }
  for (auto const& [elemental, place] : places) {
    elementals_.push_back(elemental);
    elemental_places_.push_back(place);
  }
}

wick::Matrix Study::operators_of(deck::Matrix const& matrix) {
  wick::Matrix operators;
  for (int const sink : matrix.sinks) operators.sinks.push_back(&deck_.operators[sink].value);
  for (int const source : matrix.sources) {
    auto const& op = deck_.operators[source].value;
    auto const [at, is_new] = at_source_.try_emplace(source);
    auto& changed = at->second;
    if (is_new) changed = method_->at_source(op);
    operators.sources.push_back(changed ? &*changed : &op);
  }
  return operators;
}

void Study::expand_two_point(wick::Options const& options) {
  std::vector<wick::Matrix> matrices;
  std::size_t count = 0;
  for (auto const& correlator : deck_.correlators) {
    for (auto const& matrix : correlator.matrices()) {
      matrices.push_back(operators_of(matrix));
      for (int const sink : matrix.sinks) {
        for (int const source : matrix.sources) outputs_.try_emplace({sink, source}, count++);
      }
    }
  }
  if (method_->has_one_point_functions()) vacuum_ = vacuum_operators(deck_);
  auto const* const unit = &wick::unit_operator();
  for (int const index : vacuum_.sinks)
    matrices.push_back({{&deck_.operators[index].value}, {unit}});
  for (int const index : vacuum_.sources)
    matrices.push_back({{unit}, {&deck_.operators[index].value}});
  expansion_ = wick::expand(matrices, quarks_of(deck_), options);
  // The one-point functions are factors of diagrams that are counted here.
  for (auto const& [operators, output] : outputs_) diagrams_ += expansion_.diagrams[output];
  traits_ = traits_of(deck_, vacuum_);
  list_quantities(count);
}

void Study::expand_three_point(wick::Options const& options, Problems& problems) {
  std::vector<wick::Matrix> matrices;
  matrices.reserve(deck_.three_point.size());
  for (auto const& correlator : deck_.three_point)
    matrices.push_back(operators_of(correlator.operators));
  currents_ =
      std::make_unique<Currents>(deck_, matrices, quarks_of(deck_), options, expansion_, problems);
  for (auto const count : currents_->diagrams()) diagrams_ += count;
  check_inserted(*currents_, problems);
  inserted_ = entries_in_use(*currents_);
}

void Study::list_quantities(std::size_t first_one_point) {
  std::vector<std::size_t> parted;
  for (std::size_t first = 0; auto const& correlator : deck_.correlators) {
    for (std::size_t k = 0; k <= correlator.partners.size(); ++k, ++first) {
      if (correlator.by_diagram) parted.push_back(first);
    }
  }
  auto const by_matrix = wick::part_by_label(expansion_, parted);
  quantities_ = list_sums(deck_, outputs_, by_matrix, vacuum_, first_one_point);
}

void Study::warn(std::ostream& out) const {
  for (auto const& slip : find_slips(deck_)) out << as_warning(slip);
}

void Study::remark(std::ostream& out) const {
  for (auto const& [operators, output] : outputs_) {
    if (operators.first != operators.second || expansion_.diagrams[output] > 0) continue;
    auto const& op = deck_.operators[operators.first];
    out << fmt::format("{}: warning: the operator \"{}\" {}\n", op.place, op.name,
                       method_->describe_vanishing());
  }
  if (diagrams_ > 500'000 || expansion_.expressions.shapes.size() > 50)
    out << fmt::format("Planning {} diagrams.\n", diagrams_) << std::flush;
}

void Study::check_side_files(Options const& options, Problems& problems) const {
  if (options.report.empty() && options.diagrams_dot.empty() && options.graph_dot.empty()) return;
  std::vector<fs::path> precious = deck_.included;
  precious.push_back(deck_.path);
  for (auto const& config : deck_.configs.values) {
    precious.push_back(deck_.output.at(config));
    for (auto const& side_file : {options.report, options.diagrams_dot, options.graph_dot}) {
      if (side_file.empty()) continue;
      for (auto const& input : deck::named_inputs(deck_, config, side_file))
        precious.push_back(input.path);
    }
  }
  for (auto const& [option, path, kind] :
       {std::tuple{"--report", options.report, results::FileKind::report},
        {"--diagrams", options.diagrams_dot, results::FileKind::drawing},
        {"--graph", options.graph_dot, results::FileKind::drawing}}) {
    std::error_code ignored;
    if (path.empty() || fs::is_other(path, ignored)) continue;
    // These need not exist yet.
    if (std::ranges::any_of(precious, [&, &own = path](fs::path const& other) {
          return !other.empty() && is_same_file(own, other);
        })) {
      problems.add({option,
                    fmt::format("{} is the deck, or one of its inputs or outputs", path.string()),
                    "choose another file name"});
    } else {
      results::check_target(path, kind, true, option, problems);
    }
    precious.push_back(path);
  }
}
}  // namespace quarkloom::study
