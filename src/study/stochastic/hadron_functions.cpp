#include "study/stochastic/hadron_functions.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace quarkloom::study {
namespace {
using Kind = HadronFunction::Kind;

class FunctionFinder {
 public:
  FunctionFinder(wick::Expansion const& expansion, DilutionSpace& result)
      : expansion_(&expansion),
        old_(&expansion.expressions),
        result_(&result),
        new_(&result.expressions),
        no_spins_(new_->spins.intern({{{}, 1}}).id) {}

  void run() {
    new_->operators = old_->operators;
    new_->matrices = old_->matrices;
    new_->products = old_->products;
    new_->diagrams = old_->diagrams;
    new_->pieces.resize(old_->pieces.size());
    for (auto const id : old_->pieces_in_use()) new_->pieces[id] = without_lines(old_->pieces[id]);
    new_->variants.resize(variants_.size());
    for (auto const& matrix : new_->matrices)
      new_->for_each_argument(
          matrix, [&](std::uint16_t variant, tensor::Label label) { add_label(variant, label); });
  }

 private:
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
        network.kinds.at(end) = shape.vertices() == 1
                                    ? physics::most_pools + source_of(shape.lines[0].input).pool
                                    : source_of(shape.lines[k].input).pool;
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
      for (auto const& [input, conjugate, ends] : shape.lines) {
        for (std::size_t end = 0; end < ends.size(); ++end) {
          if (tensor::vertex_of(ends.at(end)) == own)
            variant.halves[tensor::port_of(ends.at(end))] = {input, end == 1, conjugate};
        }
      }
      piece.arguments.at(vertex) = {old.arguments.at(own).position, number_of(std::move(variant))};
      piece.spins.at(vertex) = no_spins_;
    }
    return piece;
  }

  /// The function of the elemental as it is stored, whose conjugate and axes `filling` gives.
  HadronFunction function_of(Variant const& variant, tensor::Filling filling) {
    auto const& ports = tensor::port_orders.at(filling.order);
    HadronFunction function{variant.kind, filling.input};
    for (std::size_t axis = 0; axis < variant.halves.size(); ++axis) {
      Half& half = function.halves.emplace_back(variant.halves[ports.at(axis)]);
      half.conjugate = half.conjugate != filling.conjugate;
    }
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
      if (function.kind != Kind::unit && !half.is_noise)
        scope = scope | old_->catalog.inputs()[half.line].scope;
    }
    result_->functions.push_back(function);
    return {alike.emplace_back(
                new_->catalog.add({false, static_cast<int>(function.halves.size()), scope})),
            1};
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
    labels[old] = {new_->catalog.label_of({input, filling.conjugate, filling.order}).label,
                   static_cast<std::int16_t>(sign * own_sign * input_sign)};
  }

  wick::Expansion const* expansion_;
  tensor::Expressions const* old_;
  DilutionSpace* result_;
  tensor::Expressions* new_;
  tensor::SumId no_spins_;
  std::map<std::uint32_t, std::uint32_t> shape_ids_;
  std::map<Variant, std::uint16_t> variant_ids_;
  std::vector<Variant const*> variants_;
  std::map<std::tuple<Kind, int, std::vector<Half>, tensor::SumId>, std::vector<int>> inputs_;
};
}  // namespace

DilutionSpace in_dilution_space(wick::Expansion const& expansion) {
  DilutionSpace result;
  FunctionFinder(expansion, result).run();
  return result;
}
}  // namespace quarkloom::study
