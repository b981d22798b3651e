#include "wick/diagram_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

namespace quarkloom::wick {
namespace {
/// Every order of the hadrons is tried.
constexpr std::size_t most_hadrons = 4;

constexpr auto familiar = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"1a_1a", "connected"},
    {"1a_1a_1a", "connected"},
    {"11_aa", "disconnected"},
    {"12_1a_2a", "triangle"},
    {"1a_1b_ab", "triangle"},
    {"1a_1a_2b_2b", "direct"},
    {"1a_1a_1a_2b_2b", "direct"},
    {"1a_1a_1a_2b_2b_2b", "direct"},
    {"1a_1b_2a_2b", "crossed"},
    {"12_1a_2b_ab", "box"},
    {"12_12_ab_ab", "vacuum"},
});

/// Lines between hadrons, each as two characters.
using Lines = std::vector<std::string>;

std::string least_label(Lines const& lines, std::string sinks, std::string sources) {
  std::string least;
  do {
    do {
      Lines renamed = lines;
      for (auto& line : renamed) {
        for (char& end : line) end = end < 'a' ? sinks[end - '1'] : sources[end - 'a'];
        std::ranges::sort(line);
      }
      std::ranges::sort(renamed);
      auto label = fmt::format("{}", fmt::join(renamed, "_"));
      if (least.empty() || label < least) least = std::move(label);
    } while (std::ranges::next_permutation(sources).found);
  } while (std::ranges::next_permutation(sinks).found);
  auto const* const name =
      std::ranges::find(familiar, least, &decltype(familiar)::value_type::first);
  return name == familiar.end() ? least : std::string(name->second);
}

class Labeller {
 public:
  explicit Labeller(tensor::Expressions const& expressions) : expressions_(&expressions) {}

  std::string const& label_of(std::uint32_t product) {
    Lines lines;
    std::string sinks;
    std::string sources;
    for (auto const id : expressions_->products[product]) {
      auto const& piece = expressions_->pieces[id];
      auto const& shape = expressions_->shapes[piece.shape];
      std::string names;
      for (int vertex = 0; vertex < shape.vertices(); ++vertex) {
        bool const at_sink = piece.arguments.at(vertex).position < tensor::first_source_position;
        auto& side = at_sink ? sinks : sources;
        side += static_cast<char>((at_sink ? '1' : 'a') + side.size());
        names += side.back();
      }
      for (auto const& line : shape.lines)
        lines.push_back(
            {names[tensor::vertex_of(line.ends[0])], names[tensor::vertex_of(line.ends[1])]});
    }
    if (std::max(sinks.size(), sources.size()) > most_hadrons)
      throw LimitError(fmt::format("labels for the diagrams of more than {} hadrons in a product",
                                   most_hadrons));
    auto const [at, is_new] = labels_.try_emplace(lines);
    if (is_new) at->second = least_label(lines, sinks, sources);
    return at->second;
  }

 private:
  tensor::Expressions const* expressions_;
  std::map<Lines, std::string> labels_;
};

/// Diagrams belong to two patterns. So the sinks are copied, with patterns of their own for each
/// label.
template <class Label>
class Parter {
 public:
  /// Of a product of pieces.
  using LabelOf = std::function<Label(std::uint32_t)>;

  Parter(Expansion& expansion, LabelOf label_of)
      : expansion_(&expansion),
        expressions_(&expansion.expressions),
        label_of_(std::move(label_of)) {
    for (auto const& monomials : expressions_->operators) {
      if (!monomials.empty()) first_free_ = std::max(first_free_, monomials.back().pattern + 1);
    }
  }

  std::map<Label, std::size_t> part(std::size_t index) {
    // A copy, since the list of matrices grows below.
    auto const whole = expressions_->matrices[index];
    std::map<Label, std::map<tensor::PatternPair, std::vector<tensor::Diagram>>> by_label;
    expressions_->for_each_pair(whole, [&](tensor::PatternPair patterns, auto const& diagrams) {
      for (auto const& diagram : diagrams)
        by_label[label_of_(diagram.product)][patterns].push_back(diagram);
    });
    std::map<Label, std::size_t> first_outputs;
    for (auto& [label, diagrams] : by_label) {
      for (auto& [patterns, list] : diagrams)
        expressions_->diagrams[{copy_of(patterns.first, label), patterns.second}] = std::move(list);
      first_outputs[label] = expansion_->diagrams.size();
      auto& matrix = expressions_->matrices.emplace_back(whole);
      for (auto& sink : matrix.sinks) {
        auto monomials = expressions_->operators[sink];
        for (auto& monomial : monomials) monomial.pattern = copy_of(monomial.pattern, label);
        std::ranges::stable_sort(monomials, {}, &tensor::Monomial::pattern);
        sink = expressions_->operators.size();
        expressions_->operators.push_back(std::move(monomials));
        for (auto const source : matrix.sources)
          expansion_->diagrams.push_back(expressions_->count_diagrams(sink, source));
      }
    }
    return first_outputs;
  }

 private:
  std::uint32_t copy_of(std::uint32_t pattern, Label const& label) {
    return copies_.try_emplace({pattern, label}, first_free_ + copies_.size()).first->second;
  }

  Expansion* expansion_;
  tensor::Expressions* expressions_;
  LabelOf label_of_;
  std::uint32_t first_free_ = 0;
  std::map<std::pair<std::uint32_t, Label>, std::uint32_t> copies_;
};
}  // namespace

std::map<std::size_t, std::map<std::string, std::size_t>> part_by_label(
    Expansion& expansion, std::vector<std::size_t> const& matrices) {
  Labeller labeller(expansion.expressions);
  Parter<std::string> parter(expansion, [&](auto product) { return labeller.label_of(product); });
  std::map<std::size_t, std::map<std::string, std::size_t>> outputs;
  for (auto const matrix : matrices) outputs[matrix] = parter.part(matrix);
  return outputs;
}

std::vector<InsertedPart> part_by_inserted_line(Expansion& expansion) {
  auto const& expressions = expansion.expressions;
  Parter<std::pair<int, bool>> parter(expansion, [&](auto product) {
    for (auto const piece : expressions.products[product]) {
      for (auto const& line : expressions.shapes[expressions.pieces[piece].shape].lines) {
        if (std::holds_alternative<InsertedSource>(expansion.sources[line.input]))
          return std::pair{line.input, line.conjugate};
      }
    }
    throw std::logic_error("a diagram has no inserted line");
  });
  std::vector<InsertedPart> parts;
  std::size_t const wholes = expressions.matrices.size();
  for (std::size_t whole = 0; whole < wholes; ++whole) {
    for (auto const& [line, output] : parter.part(whole))
      parts.push_back({whole, wholes + parts.size(), line.first, line.second});
  }
  return parts;
}
}  // namespace quarkloom::wick
