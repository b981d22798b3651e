// tensor/catalog.hpp: the input tensors of a computation, and the labels by which networks use
// them.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

namespace quarkloom::tensor {
/// The times that a tensor depends on, a bit for each. What has a current counts as depending on
/// all.
enum class Scope : std::uint8_t { source = 1, sink = 2, pair = 3, insertion = 7 };

[[nodiscard]] constexpr Scope operator|(Scope a, Scope b) {
  return static_cast<Scope>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

enum class Symmetry : std::uint8_t { none, hermitian, antihermitian };

/// A vertex's input is one dense tensor. A line's is 4 x 4 dense matrices, [spin 0][spin 1](0, 1)
/// by the line's ends; it is hermitian if conjugating equals exchanging the ends.
struct Input {
  bool is_line = false;
  int rank = 2;
  Scope scope = Scope::pair;
  Symmetry symmetry = Symmetry::none;
  unsigned antisymmetric_axes = 0;  // a bit each: two or three of a vertex, or none
};
inline constexpr int spins = 4;
inline constexpr int max_ports = 3;

/// The orders of a vertex's ports. The first few serve a vertex with fewer than three.
using PortOrder = std::array<std::uint8_t, max_ports>;
inline constexpr std::array<PortOrder, 6> port_orders{
    {{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {2, 1, 0}, {2, 0, 1}, {0, 2, 1}}};  // even, odd, even, ...

[[nodiscard]] constexpr int count_orders(int ports) { return ports < 3 ? ports : 6; }

/// The new number of `port`, where port k of the reordered vertex is port_orders[order][k].
[[nodiscard]] constexpr int reordered(int port, int order) {
  auto const& ports = port_orders.at(order);
  return ports[0] == port ? 0 : 1 + (ports[2] == port);
}

/// A way to fill a vertex. Never 0.
using Label = std::uint16_t;

struct Filling {
  int input = 0;
  bool conjugate = false;
  int order = 0;  // axis k of the input lies on port port_orders[order][k]
};

struct SignedLabel {
  Label label = 0;
  std::int16_t sign = 1;
};

class Catalog {
 public:
  /// Whether add() can still give labels to a vertex's input.
  [[nodiscard]] bool has_room() const { return fillings_.size() + variants <= UINT16_MAX; }
  int add(Input input);

  [[nodiscard]] std::vector<Input> const& inputs() const { return inputs_; }
  [[nodiscard]] std::size_t labels() const { return fillings_.size() - 1; }
  [[nodiscard]] Input const& input_of(Label label) const { return inputs_[fillings_[label].input]; }
  [[nodiscard]] Filling const& filling(Label label) const { return fillings_[label]; }

  /// The ports on which the input's antisymmetric axes lie, a bit each.
  [[nodiscard]] unsigned antisymmetric_ports(Label label) const;

  /// Fillings that the input's symmetry relates share a label.
  [[nodiscard]] SignedLabel label_of(Filling filling) const;

  /// The label of the same vertex after its ports are reordered and it is perhaps conjugated.
  [[nodiscard]] SignedLabel moved(Label label, int order, bool conjugate) const {
    return moves_[label][2 * order + conjugate];
  }

 private:
  static constexpr int variants = 2 * port_orders.size();

  std::vector<Input> inputs_;
  std::vector<int> first_labels_;
  std::vector<Filling> fillings_{{}};
  std::vector<std::array<SignedLabel, variants>> moves_{{}};
};
}  // namespace quarkloom::tensor
