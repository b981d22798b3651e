#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "support/data.hpp"
#include "support/matrix.hpp"

namespace quarkloom::support {
namespace {
using Engine = std::mt19937;

Values random_values(int count, double variance, Engine& engine) {
  std::normal_distribution<double> normal(0, std::sqrt(variance / 2));
  Values values(count);
  for (auto& value : values) value = {normal(engine), normal(engine)};
  return values;
}

Values mean(Values a, Values const& b) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] = (a[k] + b[k]) / 2.0;
  return a;
}

/// Of an array [a, b, i, j], with `blocks` values of a and of b.
Values adjoint(Values const& x, int blocks, int n) {
  Values result;
  for (int block = 0; block < blocks * blocks; ++block) {
    int const mirrored = block % blocks * blocks + block / blocks;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) result.push_back(std::conj(x[(mirrored * n + j) * n + i]));
    }
  }
  return result;
}

/// g5 tau^dagger g5.
Values reversed_line(Values const& tau, int n) {
  Matrix const g5 = dirac_matrix(5, physics::GammaBasis::dirac_pauli);
  Values result = adjoint(tau, 4, n);
  transform_index(g5, result, 4 * n * n);
  transform_index(conjugate(g5), result, n * n);
  return result;
}

Values antisymmetrised(Values const& phi, int n) {
  auto const at = [&](int i, int j, int k) { return phi[(i * n + j) * n + k]; };
  Values result;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      for (int k = 0; k < n; ++k) {
        Complex const even = at(i, j, k) + at(j, k, i) + at(k, i, j);
        Complex const odd = at(j, i, k) + at(i, k, j) + at(k, j, i);
        result.push_back((even - odd) / std::sqrt(6.0));
      }
    }
  }
  return result;
}

Perambulator random_perambulator(Shape const& shape, bool g5_hermitian, Engine& engine) {
  int const n = shape.vectors;
  Perambulator tau(shape.nt, std::vector<Values>(shape.nt));
  for (auto& row : tau) {
    for (auto& line : row) line = random_values(16 * n * n, 1.0 / (4 * n), engine);
  }
  for (int to = 0; g5_hermitian && to < shape.nt; ++to) {
    tau[to][to] = mean(tau[to][to], reversed_line(tau[to][to], n));
    for (int from = 0; from < to; ++from) tau[from][to] = reversed_line(tau[to][from], n);
  }
  return tau;
}

/// In the first two indices, or else in the last two.
Values antisymmetrised_in_pair(Values const& phi, int n, bool first_two) {
  Values result;
  for (int at = 0; at < n * n * n; ++at) {
    int const i = at / n / n;
    int const j = at / n % n;
    int const k = at % n;
    result.push_back(phi[at] - phi[first_two ? (j * n + i) * n + k : (i * n + k) * n + j]);
  }
  return result;
}

void add_elemental(physics::Elemental const& elemental, Data& data, Engine& engine) {
  if (data.elementals.contains(elemental)) return;
  int const n = data.shape.vectors;
  bool const baryon = elemental.rank == 3;
  auto opposite = elemental;
  for (int& component : opposite.momentum) component = -component;
  std::string const& name = elemental.name;
  bool const is_local = name == physics::local_elemental;
  bool const is_derivative = data.shape.declares_derivatives && name.starts_with('D');
  if (is_derivative) std::reverse(opposite.name.begin() + 1, opposite.name.end());
  auto const mirrored = [&](Values const& phi) {
    Values result = adjoint(phi, 1, n);
    for (auto& value : result) value *= is_derivative && name.size() % 2 == 0 ? -1 : 1;
    return result;
  };

  std::vector<Values> slices;
  for (int t = 0; t < data.shape.nt; ++t) {
    int const count = baryon ? n * n * n : n * n;
    Values phi = random_values(count, 1 / std::sqrt(count), engine);
    if (baryon && is_local) {
      phi = antisymmetrised(phi, n);
    } else if (baryon && is_derivative && (name[3] == '0' || name[3] == name[5])) {
      phi = antisymmetrised_in_pair(phi, n, name[3] == '0');
    } else if (!baryon && (is_local || is_derivative)) {
      if (opposite == elemental) phi = mean(phi, mirrored(phi));
      if (data.elementals.contains(opposite)) phi = mirrored(data.elementals[opposite][t]);
    }
    slices.push_back(phi);
  }
  data.elementals[elemental] = slices;
}

/// Also its mirror image, which follows from it if the kernel and the quarks allow that.
void add_inserted(deck::Deck const& deck, InsertedLine const& line, Data& data, Engine& engine) {
  if (data.inserted.contains(line)) return;
  int const n = data.shape.vectors;
  auto const [a, b] = line.quarks;
  InsertedLine mirror{{b, a}, line.bilinear, line.from, line.to, line.time};
  for (int& component : mirror.bilinear.momentum) component = -component;
  Values const values = random_values(16 * n * n, 1.0 / (4 * n), engine);
  Values image = random_values(16 * n * n, 1.0 / (4 * n), engine);
  if (line.bilinear.kernel == physics::local_kernel && deck.quarks[a].g5_hermitian &&
      deck.quarks[b].g5_hermitian) {
    // Each gamma matrix anticommutes with g5, and the adjoint reverses their order.
    int const count = std::popcount(static_cast<unsigned>(line.bilinear.gamma));
    image = reversed_line(values, n);
    for (auto& value : image) value *= count * (count + 1) / 2 % 2 == 0 ? 1 : -1;
  }
  data.inserted[mirror] = image;
  data.inserted[line] = mirror == line ? mean(values, image) : values;
}

void add_inserted(deck::Deck const& deck, deck::ThreePoint const& correlator, Data& data,
                  Engine& engine) {
  int const nt = data.shape.nt;
  for (auto const& [name, current] : correlator.currents) {
    for (auto const& [bilinear, flavors] : current) {
      for (auto const& [pair, weight] : flavors) {
        for (int k = 0; k < nt * nt * nt; ++k)
          add_inserted(deck,
                       {{deck.flavors[pair[0]].quark, deck.flavors[pair[1]].quark},
                        bilinear,
                        k / nt / nt,
                        k / nt % nt,
                        k % nt},
                       data, engine);
      }
    }
  }
}
}  // namespace

deck::Deck parse_deck(std::string const& text, std::filesystem::path const& path) {
  Problems problems;
  auto deck = deck::parse(text, path, problems);
  problems.throw_if_any();
  return deck;
}

deck::Deck load_deck(std::filesystem::path const& path) {
  Problems problems;
  auto deck = deck::load(path, problems);
  problems.throw_if_any();
  return deck;
}

Data random_inputs(deck::Deck const& deck, Shape const& shape, unsigned seed) {
  Engine engine(seed);
  Data data{.shape = shape};
  for (auto const& quark : deck.quarks) {
    data.quarks[quark.name] = random_perambulator(shape, quark.g5_hermitian, engine);
  }
  for (auto const& named : deck.operators) {
    for (auto const& term : named.value.terms) {
      for (auto const& vertex : term.vertices) add_elemental(vertex.elemental, data, engine);
    }
  }
  for (auto const& correlator : deck.three_point) add_inserted(deck, correlator, data, engine);
  return data;
}
}  // namespace quarkloom::support
