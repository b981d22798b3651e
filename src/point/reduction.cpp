#include "point/reduction.hpp"

#include <algorithm>
#include <set>

#include "point/colour.hpp"
#include "point/hadron_tensors.hpp"

namespace quarkloom::point {
namespace {
using tensor::Scope;

std::vector<int> quarks_with_lines(wick::Expansion const& expansion) {
  std::set<int> quarks;
  for (std::size_t input = 0; input < expansion.sources.size(); ++input) {
    auto const* line = std::get_if<wick::LineSource>(&expansion.sources[input]);
    if (line != nullptr && expansion.needed[input]) quarks.insert(line->quark);
  }
  return {quarks.begin(), quarks.end()};
}

std::vector<int> inserted_lines(wick::Expansion const& expansion) {
  std::vector<int> inputs;
  for (int input = 0; input < std::ssize(expansion.sources); ++input) {
    if (expansion.needed[input] &&
        std::holds_alternative<wick::InsertedSource>(expansion.sources[input]))
      inputs.push_back(input);
  }
  return inputs;
}

class Reducer {
 public:
  Reducer(wick::Expansion const& expansion, Reduction& result)
      : expansion_(&expansion),
        old_(&expansion.expressions),
        result_(&result),
        new_(&result.expressions),
        tensors_(expansion, result.quarks, result.inserted),
        no_spins_(new_->spins.intern({{{}, 1}}).id) {}

  void run() {
    new_->take_diagrams_from(*old_);
    for (auto const id : old_->pieces_in_use()) new_->pieces[id] = reduced(old_->pieces[id]);
    for (auto& [patterns, diagrams] : new_->diagrams) {
      for (auto& [coefficient, product] : diagrams) {
        for (auto const id : old_->products[product]) coefficient *= sign_of(old_->pieces[id]);
      }
    }
    result_->program = tensors_.program();
    result_->tensors = tensors_.all();
    result_->extents = tensors_.extents();
    new_->variants.resize(result_->tensors.size());
    for (auto const& matrix : new_->matrices)
      new_->for_each_argument(
          matrix, [&](std::uint16_t tensor, tensor::Label label) { add_input(tensor, label); });
  }

 private:
  /// An odd order of a baryon's ports changes the sign of its epsilon.
  [[nodiscard]] double sign_of(tensor::Piece const& piece) const {
    double sign = 1;
    for (int k = 0; int const ports : old_->shapes[piece.shape].ports) {
      if (piece.arguments.at(k++).variant % 2 == 1 && ports == 3) sign = -sign;
    }
    return sign;
  }

  /// A variant is the number of a vertex's tensor, and its label gives the momentum.
  tensor::Piece reduced(tensor::Piece const& old) {
    auto [network, vertices] = tensors_.of(old);
    std::vector<std::uint32_t> key(network.kinds.begin(), network.kinds.end());
    key.push_back(old.shape);
    auto const [shape, is_new] = shape_ids_.intern(key);
    if (is_new) new_->shapes.push_back(std::move(network));
    tensor::Piece piece{shape};
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      if (vertices[k] > UINT16_MAX) throw wick::LimitError("more than 65535 distinct sink hadrons");
      piece.arguments.at(k) = {old.arguments.at(k).position,
                               static_cast<std::uint16_t>(vertices[k])};
      piece.spins.at(k) = no_spins_;
    }
    return piece;
  }

  /// Makes an input for a tensor with a momentum.
  void add_input(std::size_t tensor, tensor::Label old) {
    auto& labels = new_->variants[tensor];
    labels.resize(std::max<std::size_t>(labels.size(), old + 1));
    if (labels[old].label != 0) return;
    auto const& filling = old_->catalog.filling(old);
    auto momentum =
        std::get<wick::ElementalSource>(expansion_->sources[filling.input]).elemental.momentum;
    for (int& component : momentum) component *= filling.conjugate ? -1 : 1;
    auto& catalog = new_->catalog;
    if (!catalog.has_room()) throw wick::LimitError("more than about 5000 distinct sink hadrons");
    auto const& [layout, is_constant, entries] = result_->tensors[tensor];
    auto& momenta = result_->momenta;
    std::size_t const index = std::ranges::find(momenta, momentum) - momenta.begin();
    if (!is_constant && index == momenta.size()) momenta.push_back(momentum);
    result_->inputs.push_back({tensor, is_constant ? 0 : index});
    int const input = catalog.add({false, layout.rank, is_constant ? Scope::source : Scope::sink});
    labels[old] = catalog.label_of({input});
  }

  wick::Expansion const* expansion_;
  tensor::Expressions const* old_;
  Reduction* result_;
  tensor::Expressions* new_;
  HadronTensors tensors_;
  tensor::SumId no_spins_;
  tensor::Interner shape_ids_;
};
}  // namespace

void Reduction::fill(int input, std::span<Complex const> sums, Complex* block) const {
  auto const& [layout, is_constant, entries] = tensors[inputs[input].tensor];
  std::fill_n(block, tensor::count_elements(layout), 0.0);
  std::size_t const first = inputs[input].momentum * program.columns;
  for (auto const& [offset, value] : entries) {
    block[offset] = is_constant ? value.scale : value.scale * sums[first + value.id];
  }
}

physics::Operator at_one_site(physics::Operator op) {
  for (auto& term : op.terms) {
    for (auto& vertex : term.vertices) vertex.elemental.momentum = {};
  }
  return op;
}

Reduction reduce(wick::Expansion const& expansion) {
  Reduction result{.quarks = quarks_with_lines(expansion), .inserted = inserted_lines(expansion)};
  Reducer(expansion, result).run();
  return result;
}
}  // namespace quarkloom::point
