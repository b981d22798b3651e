#include "study/stochastic/hadron_functions.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

namespace quarkloom::study {
namespace {
using Kind = HadronFunction::Kind;

class FunctionFinder {
 public:
  /// For the mixed space if there are `solutions`.
  FunctionFinder(wick::Expansion const& expansion,
                 std::span<physics::SolutionShape const> solutions, DilutionSpace& result)
      : expansion_(&expansion),
        solutions_(solutions),
        old_(&expansion.expressions),
        result_(&result),
        new_(&result.expressions),
        no_spins_(new_->spins.intern({{{}, 1}}).id) {}

  void run() {
    new_->take_diagrams_from(*old_);
    if (solutions_.empty()) {
      for (auto const id : old_->pieces_in_use())
        new_->pieces[id] = without_lines(old_->pieces[id]);
    } else {
      take_in_noises();
    }
    new_->variants.resize(variants_.size());
    for (auto const& matrix : new_->matrices)
      new_->for_each_argument(
          matrix, [&](std::uint16_t variant, tensor::Label label) { add_label(variant, label); });
  }

 private:
  /// By port. A stochastic line has that in which its noise is diluted.
  using Bases = std::array<physics::GammaBasis, tensor::max_ports>;

  /// All of a function but its elemental.
  struct Variant {
    Kind kind;
    std::uint16_t old;
    tensor::SumId spins;
    std::vector<Half> halves;  // by port

    auto operator<=>(Variant const&) const = default;
  };

  [[nodiscard]] wick::LineSource const& source_of(int line) const {
    return std::get<wick::LineSource>(expansion_->sources[line]);
  }

  /// Lines that start alike have one noise.
  [[nodiscard]] Half half_of(tensor::Line const& line, bool is_noise) const {
    auto const& own = source_of(line.input);
    auto const first = std::ranges::find_if(expansion_->sources, [&](auto const& source) {
      auto const* other = std::get_if<wick::LineSource>(&source);
      return other != nullptr && other->pool == own.pool && other->from == own.from &&
             (is_noise || other->to == own.to);
    });
    return {static_cast<int>(first - expansion_->sources.begin()), is_noise, line.conjugate};
  }

  std::uint16_t number_of(Variant variant) {
    if (variants_.size() == UINT16_MAX)
      throw wick::LimitError("more than 65535 kinds of hadron function");
    auto const [at, is_new] = variant_ids_.try_emplace(std::move(variant), variants_.size());
    if (is_new) variants_.push_back(&at->first);
    return at->second;
  }

  /// A loop is traced with a unit matrix.
  [[nodiscard]] tensor::Network joined(tensor::Network const& shape) const {
    tensor::Network network{shape.ports};
    for (auto const& line : shape.lines) network.joins.push_back(line.ends);
    if (shape.vertices() == 1)
      network = {{2, 2},
                 {},
                 {{tensor::edge_at(0, 0), tensor::edge_at(1, 0)},
                  {tensor::edge_at(0, 1), tensor::edge_at(1, 1)}}};
    for (std::size_t k = 0; k < network.joins.size(); ++k) {
      for (auto const end : network.joins[k])
        network.kinds.at(end) =
            1 + (shape.vertices() == 1 ? physics::most_pools + source_of(shape.lines[0].input).pool
                                       : source_of(shape.lines[k].input).pool);
    }
    return network;
  }

  tensor::Piece without_lines(tensor::Piece const& old) {
    auto const& shape = old_->shapes[old.shape];
    auto const [number, is_new] = shape_ids_.try_emplace(old.shape, new_->shapes.size());
    if (is_new) new_->shapes.push_back(joined(shape));
    tensor::Piece piece{number->second};
    for (int vertex = 0; vertex < new_->shapes[piece.shape].vertices(); ++vertex) {
      int const own = shape.vertices() == 1 ? 0 : vertex;
      Variant variant{shape.vertices() > 1 ? Kind::open
                      : vertex == 0        ? Kind::loop
                                           : Kind::unit,
                      old.arguments.at(own).variant, old.spins.at(own),
                      std::vector<Half>(shape.ports[own])};
      for (auto const& line : shape.lines) {
        for (std::size_t end = 0; end < line.ends.size(); ++end) {
          if (tensor::vertex_of(line.ends.at(end)) == own)
            variant.halves[tensor::port_of(line.ends.at(end))] = half_of(line, end == 1);
        }
      }
      piece.arguments.at(vertex) = {old.arguments.at(own).position, number_of(std::move(variant))};
      piece.spins.at(vertex) = no_spins_;
    }
    return piece;
  }

  void take_in_noises() {
    new_->catalog = old_->catalog;
    result_->functions.resize(old_->catalog.inputs().size(), {Kind::as_expanded});
    new_->shapes = old_->shapes;
    for (auto& shape : new_->shapes) {
      for (auto const& line : shape.lines)
        shape.kinds.at(line.ends[1]) = 1 + source_of(line.input).pool;
    }
    std::vector<Complex> scales(old_->pieces.size(), 1);
    for (auto const id : old_->pieces_in_use())
      new_->pieces[id] = with_noises(old_->pieces[id], scales[id]);
    for (auto& [patterns, diagrams] : new_->diagrams) {
      for (auto& diagram : diagrams) {
        for (auto const piece : new_->products[diagram.product])
          diagram.coefficient *= scales[piece];
      }
    }
  }

  /// The old piece is the new one times what `scale` is multiplied by.
  tensor::Piece with_noises(tensor::Piece piece, Complex& scale) {
    auto const& shape = old_->shapes[piece.shape];
    for (int vertex = 0; vertex < shape.vertices(); ++vertex) {
      auto& argument = piece.arguments.at(vertex);
      std::vector<Half> halves(shape.ports[vertex]);
      Bases bases{};
      for (auto const& line : shape.lines) {
        int const pool = source_of(line.input).pool;
        for (auto const end : line.ends) {
          if (pool == physics::no_pool || tensor::vertex_of(end) != vertex) continue;
          bases.at(tensor::port_of(end)) = solutions_[pool].basis;
          if (end == line.ends[1]) halves[tensor::port_of(end)] = half_of(line, true);
        }
      }
      auto const spins = rotated(piece.spins.at(vertex), bases);
      scale *= spins.scale;
      piece.spins.at(vertex) = spins.id;
      argument.variant = number_of({Kind::with_noises, argument.variant, 0, std::move(halves)});
    }
    return piece;
  }

  tensor::ScaledSum rotated(tensor::SumId spins, Bases bases) {
    auto const [at, is_new] = rotated_.try_emplace({spins, bases});
    if (!is_new) return at->second;
    tensor::Sum table = old_->spins[spins];
    for (std::size_t port = 0; port < bases.size(); ++port) {
      if (bases.at(port) == physics::GammaBasis::dirac_pauli) continue;
      auto const rotation = to_dirac_pauli(bases.at(port));
      for (auto const& entry : std::exchange(table, {})) {
        for (int spin = 0; spin < physics::spins; ++spin) {
          Complex const weight = rotation(entry.index.at(port) - 1, spin);
          if (weight != 0.0)
            table.emplace_back(tensor::SumEntry{entry.index, weight * entry.value}).index.at(port) =
                1 + spin;
        }
      }
    }
    tensor::tidy(table);
    return at->second = new_->spins.intern(std::move(table));
  }

  /// The function of the elemental as it is stored, whose conjugate and axes `filling` gives.
  HadronFunction function_of(Variant const& variant, tensor::Filling filling) {
    auto const& ports = tensor::port_orders.at(filling.order);
    HadronFunction function{variant.kind, filling.input};
    for (std::size_t axis = 0; axis < variant.halves.size(); ++axis) {
      Half& half = function.halves.emplace_back(variant.halves[ports.at(axis)]);
      half.conjugate = half.line != Half::none && half.conjugate != filling.conjugate;
    }
    if (variant.kind == Kind::with_noises) return function;
    tensor::Sum table;
    for (auto const& [index, value] : old_->spins[variant.spins]) {
      auto& entry =
          table.emplace_back(tensor::SumEntry{{}, tensor::conjugate_if(filling.conjugate, value)});
      for (std::size_t axis = 0; axis < variant.halves.size(); ++axis)
        entry.index.at(axis) = index.at(ports.at(axis));
    }
    tensor::tidy(table);
    auto const [id, scale] = result_->spins.intern(std::move(table));
    function.spins = id;
    function.scale = scale;
    return function;
  }

  /// Its input, and the sign against that.
  std::pair<int, int> input_for(HadronFunction const& function) {
    auto& alike = inputs_[{function.kind, function.elemental, function.halves, function.spins}];
    for (int const input : alike) {
      for (int const sign : {1, -1}) {
        if (tensor::equal_to_rounding(1.0 * sign * result_->functions[input].scale, function.scale))
          return {input, sign};
      }
    }
    if (!new_->catalog.has_room()) throw wick::LimitError("more than about 10000 hadron functions");
    auto scope = function.kind == Kind::unit ? tensor::Scope::source
                                             : old_->catalog.inputs()[function.elemental].scope;
    for (auto const& half : function.halves) {
      if (function.kind != Kind::unit && half.line != Half::none && !half.is_noise)
        scope = scope | old_->catalog.inputs()[half.line].scope;
    }
    tensor::Input input{false, static_cast<int>(function.halves.size()), scope};
    if (function.kind == Kind::with_noises && input.rank == 2 &&
        function.halves[0].line == function.halves[1].line &&
        function.halves[0].conjugate != function.halves[1].conjugate)
      input.symmetry = old_->catalog.inputs()[function.elemental].symmetry;
    result_->functions.push_back(function);
    return {alike.emplace_back(new_->catalog.add(input)), 1};
  }

  /// Of the fillings that the elemental's symmetry makes equal, all labels take the same.
  void add_label(std::uint16_t number, tensor::Label old) {
    auto& labels = new_->variants[number];
    labels.resize(std::max<std::size_t>(labels.size(), old + 1));
    if (labels[old].label != 0) return;
    auto const& variant = *variants_[number];
    if (variant.kind == Kind::unit) {
      Half const half{variant.halves[0].line};
      labels[old] = new_->catalog.label_of({input_for({Kind::unit, 0, {half, half}}).first});
      return;
    }
    auto const [label, sign] = old_->variants[variant.old][old];
    if (std::ranges::count(variant.halves, Half{}) == std::ssize(variant.halves)) {
      labels[old] = {label, sign};
      return;
    }
    int const elemental = old_->catalog.filling(label).input;
    std::vector<std::tuple<HadronFunction, tensor::Filling, int>> choices;
    for (int k = 0; k < 2 * tensor::count_orders(static_cast<int>(variant.halves.size())); ++k) {
      tensor::Filling const filling{elemental, k % 2 == 1, k / 2};
      if (auto const own = old_->catalog.label_of(filling); own.label == label)
        choices.emplace_back(function_of(variant, filling), filling, own.sign);
    }
    auto const& [function, filling, own_sign] =
        *std::ranges::min_element(choices, {}, [](auto const& choice) {
          return std::tie(std::get<0>(choice).halves, std::get<0>(choice).spins);
        });
    auto const [input, input_sign] = input_for(function);
    auto const found = new_->catalog.label_of({input, filling.conjugate, filling.order});
    labels[old] = {found.label,
                   static_cast<std::int16_t>(sign * own_sign * input_sign * found.sign)};
  }

  wick::Expansion const* expansion_;
  std::span<physics::SolutionShape const> solutions_;
  tensor::Expressions const* old_;
  DilutionSpace* result_;
  tensor::Expressions* new_;
  tensor::SumId no_spins_;
  std::map<std::uint32_t, std::uint32_t> shape_ids_;
  std::map<std::pair<tensor::SumId, Bases>, tensor::ScaledSum> rotated_;
  std::map<Variant, std::uint16_t> variant_ids_;
  std::vector<Variant const*> variants_;
  std::map<std::tuple<Kind, int, std::vector<Half>, tensor::SumId>, std::vector<int>> inputs_;
};
}  // namespace

DilutionSpace in_mixed_space(wick::Expansion const& expansion,
                             std::span<physics::SolutionShape const> solutions) {
  DilutionSpace result;
  FunctionFinder(expansion, solutions, result).run();
  return result;
}

DilutionSpace in_dilution_space(wick::Expansion const& expansion) {
  DilutionSpace result;
  FunctionFinder(expansion, {}, result).run();
  return result;
}
}  // namespace quarkloom::study
