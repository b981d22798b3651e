#include "support/brute_force.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "support/dense_tensor.hpp"

// A field has the one index n * spin + vector, and its label is its place in the product.
namespace quarkloom::support {
namespace {
struct PlacedField {
  int flavor;
  bool bar;
  int time;
  int vertex;
};

/// Quark fields in the order in which they are multiplied, and the tensors that weight them.
struct Product {
  std::vector<PlacedField> fields;
  std::vector<DenseTensor> vertices;
};

/// A current on a time slice.
struct Insertion {
  physics::Current const* current;
  int time;
};

/// The sign of the permutation that sorts `order`.
double sign(std::vector<int> const& order) {
  int inversions = 0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    for (std::size_t l = 0; l < k; ++l) inversions += order[l] > order[k] ? 1 : 0;
  }
  return inversions % 2 == 0 ? 1 : -1;
}

class Evaluator {
 public:
  Evaluator(deck::Deck const& deck, Data const& data)
      : deck_(deck), data_(data), n_(deck.vectors.value_or(data.shape.vectors)) {}

  /// < sink(t0 + dt) source(t0)^dagger >, with a current that does not close on itself if there is
  /// one.
  [[nodiscard]] Complex correlator(physics::Operator const& sink, physics::Operator const& source,
                                   int t0, int dt, std::optional<Insertion> insertion = {}) const {
    int const t = (t0 + dt + data_.shape.nt) % data_.shape.nt;
    bool const flips = t != t0 + dt && data_.shape.boundary == physics::Boundary::antiperiodic;
    Complex sum;
    for (auto const& left : sink.terms) {
      for (auto const& right : source.terms) {
        Product product;
        for (auto const& vertex : left.vertices) append(product, vertex, t, false);
        double const boundary_sign = flips && product.fields.size() % 2 == 1 ? -1 : 1;
        for (auto const& vertex : std::views::reverse(right.vertices)) {
          append(product, vertex, t0, true);
        }
        sum += boundary_sign * left.coefficient * std::conj(right.coefficient) *
               expectation(product, insertion);
      }
    }
    return sum;
  }

 private:
  [[nodiscard]] int extent() const { return 4 * n_; }

  /// The spin tensor times the elemental. Conjugation brings one g4 = diag(1, 1, -1, -1) per field.
  [[nodiscard]] Values weights(physics::Vertex const& vertex, int time, bool conjugated) const {
    Values const& phi = data_.elementals.at(vertex.elemental).at(time);
    int const count =
        vertex.fields.size() == 2 ? extent() * extent() : extent() * extent() * extent();
    Values result;
    for (int position = 0; position < count; ++position) {
      int spins = 0;
      int vectors = 0;
      double g4 = 1;
      for (int stride = count / extent(); stride > 0; stride /= extent()) {
        int const index = position / stride % extent();
        spins = spins * 4 + index / n_;
        vectors = vectors * data_.shape.vectors + index % n_;
        if (index / n_ >= 2) g4 = -g4;
      }
      Complex const weight = vertex.spin[spins] * phi[vectors];
      result.push_back(conjugated ? g4 * std::conj(weight) : weight);
    }
    return result;
  }

  void append(Product& product, physics::Vertex const& vertex, int time, bool conjugated) const {
    auto fields = vertex.fields;
    std::vector<int> labels(fields.size());
    std::iota(labels.begin(), labels.end(), static_cast<int>(product.fields.size()));
    if (conjugated) {
      std::ranges::reverse(fields);
      std::ranges::reverse(labels);
    }
    int const number = static_cast<int>(product.vertices.size());
    for (auto const& field : fields) {
      product.fields.push_back({field.flavor, field.bar != conjugated, time, number});
    }
    product.vertices.push_back({labels, weights(vertex, time, conjugated)});
  }

  /// < quark antiquark >
  [[nodiscard]] Values line(PlacedField const& quark, PlacedField const& antiquark) const {
    auto const& name = deck_.quarks[deck_.flavors[quark.flavor].quark].name;
    return as_matrix(data_.quarks.at(name).at(quark.time).at(antiquark.time));
  }

  /// < quark current antiquark >, or nothing if the current lacks their flavors.
  [[nodiscard]] Values line(PlacedField const& quark, PlacedField const& antiquark,
                            Insertion insertion) const {
    Values sum;
    for (auto const& [bilinear, flavors] : *insertion.current) {
      auto const weight = flavors.find({quark.flavor, antiquark.flavor});
      if (weight == flavors.end()) continue;
      Values const term = as_matrix(data_.inserted.at(
          {{deck_.flavors[quark.flavor].quark, deck_.flavors[antiquark.flavor].quark},
           bilinear,
           quark.time,
           antiquark.time,
           insertion.time}));
      sum.resize(term.size());
      for (std::size_t k = 0; k < term.size(); ++k) sum[k] += weight->second * term[k];
    }
    return sum;
  }

  [[nodiscard]] Values as_matrix(Values const& tau) const {
    int const stored = data_.shape.vectors;
    Values result;
    for (int row = 0; row < extent(); ++row) {
      for (int column = 0; column < extent(); ++column) {
        int const block = row / n_ * 4 + column / n_;
        result.push_back(tau[(block * stored + row % n_) * stored + column % n_]);
      }
    }
    return result;
  }

  /// Empty if the flavors do not allow it.
  [[nodiscard]] Values pairing(PlacedField const& quark, PlacedField const& antiquark,
                               std::optional<Insertion> const& insertion) const {
    if (insertion) return line(quark, antiquark, *insertion);
    return quark.flavor == antiquark.flavor ? line(quark, antiquark) : Values{};
  }

  /// Wick's theorem: the sum over all ways to sort the fields into pairs (quark, antiquark).
  /// A current lies on each of the lines in turn.
  [[nodiscard]] Complex expectation(Product const& product,
                                    std::optional<Insertion> insertion) const {
    auto const& fields = product.fields;
    std::vector<int> quarks;
    std::vector<int> antiquarks;
    for (int k = 0; k < std::ssize(fields); ++k) (fields[k].bar ? antiquarks : quarks).push_back(k);
    if (quarks.size() != antiquarks.size()) return 0;

    std::size_t const places = insertion ? quarks.size() : 1;
    Complex sum;
    do {
      for (std::size_t with_current = 0; with_current < places; ++with_current) {
        std::vector<DenseTensor> lines;
        for (std::size_t k = 0; k < quarks.size() && lines.size() == k; ++k) {
          Values values = pairing(fields[quarks[k]], fields[antiquarks[k]],
                                  k == with_current ? insertion : std::nullopt);
          if (!values.empty()) lines.push_back({{quarks[k], antiquarks[k]}, std::move(values)});
        }
        if (lines.size() == quarks.size()) sum += diagram(product, lines);
      }
    } while (std::ranges::next_permutation(antiquarks).found);
    return sum;
  }

  [[nodiscard]] Complex diagram(Product const& product,
                                std::vector<DenseTensor> const& lines) const {
    auto tensors = product.vertices;
    std::vector<int> order;
    for (auto const& tau : lines) {
      auto& vertex = tensors[product.fields[tau.labels[0]].vertex];
      vertex = contract(vertex, tau, extent());
      order.insert(order.end(), tau.labels.begin(), tau.labels.end());
    }
    return sign(order) * contract_all(std::move(tensors), extent());
  }

  deck::Deck const& deck_;
  Data const& data_;
  int n_;  // vectors in use
};

void add_element(Evaluator const& evaluator, deck::ThreePoint const& correlator,
                 physics::Operator const& sink, physics::Operator const& source, int t0, int nt,
                 Values& values) {
  for (auto const& [name, current] : correlator.currents) {
    for (int const s : correlator.insertions.times) {
      for (int const dt : correlator.separations.values) {
        bool const is_left_out =
            correlator.insertions.kind == physics::Insertions::Kind::between && s > dt;
        values.push_back(is_left_out ? 0
                                     : evaluator.correlator(sink, source, t0, dt,
                                                            {{&current, (t0 + s + nt) % nt}}));
      }
    }
  }
}
}  // namespace

Correlators brute_force(deck::Deck const& deck, Data const& data) {
  Evaluator const evaluator(deck, data);
  Correlators result;
  for (auto const& correlator : deck.correlators) {
    for (int const t0 : deck.sources.values) {
      for (int const a : correlator.sinks) {
        for (int const b : correlator.sources) {
          for (int const dt : deck.separations.values) {
            result[correlator.name].push_back(
                evaluator.correlator(deck.operators[a].value, deck.operators[b].value, t0, dt));
          }
        }
      }
    }
  }
  for (auto const& correlator : deck.three_point) {
    for (int const t0 : deck.sources.values) {
      for (int const a : correlator.operators.sinks) {
        for (int const b : correlator.operators.sources)
          add_element(evaluator, correlator, deck.operators[a].value, deck.operators[b].value, t0,
                      data.shape.nt, result[correlator.name]);
      }
    }
  }
  return result;
}
}  // namespace quarkloom::support
