#include "point/colour.hpp"

#include <algorithm>
#include <set>

#include "physics/spin.hpp"

namespace quarkloom::point {
namespace {

int spin_at(tensor::SumEntry const& entry, std::size_t port) { return entry.index.at(port) - 1; }
int after(int colour, int steps) { return (colour + steps) % colours; }

}  // namespace

std::set<int> spins_at(tensor::Sum const& table, int port) {
  std::set<int> found;
  for (auto const& entry : table) found.insert(spin_at(entry, port));
  return found;
}

ColourAlgebra::Matrix const& ColourAlgebra::matrix(Block block) {
  static auto const right = physics::to_dirac_pauli(physics::GammaBasis::degrand_rossi);
  static auto const left = physics::gamma(5) * right;
  auto const [at, is_new] = matrices_.try_emplace(block);
  for (int k = 0; is_new && k < colours * colours; ++k) {
    Terms terms;
    for (int stored = 0; stored < physics::spins * physics::spins; ++stored) {
      terms.add(left(block.sink_spin, stored / physics::spins) *
                    std::conj(right(block.source_spin, stored % physics::spins)),
                SiteProgramBuilder::stored(block.quark, stored * colours * colours + k));
    }
    at->second.at(k / colours).at(k % colours) = builder_->sum(terms);
  }
  return at->second;
}

/// (c, z) = eps(a b c) eps(x y z) first(a, x) second(b, y), which is symmetric in its operands.
ColourAlgebra::Matrix const& ColourAlgebra::cross(Block a, Block b) {
  auto const [at, is_new] = crosses_.try_emplace({a, b});
  for (int k = 0; is_new && k < colours * colours; ++k) {
    int const row = k / colours;
    int const column = k % colours;
    Terms terms;
    for (int const i : {1, 2}) {
      for (int const j : {1, 2}) {
        terms.add(i == j ? 1 : -1, matrix(a).at(after(row, i)).at(after(column, j)),
                  matrix(b).at(after(row, 3 - i)).at(after(column, 3 - j)));
      }
    }
    at->second.at(row).at(column) = builder_->sum(terms);
  }
  return at->second;
}

Scaled ColourAlgebra::dot(Matrix const& a, Matrix const& b, bool conjugate_a) {
  Terms terms;
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column)
      terms.add(1, a.at(row).at(column), b.at(row).at(column), conjugate_a);
  }
  return builder_->sum(terms);
}

/// Any two of the three may be crossed, which is the dear part, so a pair that exists is preferred.
Scaled ColourAlgebra::triple(std::array<Block, 3> blocks) {
  std::ranges::sort(blocks);
  auto const [a, b, c] = blocks;
  if (!crosses_.contains({a, b})) {
    if (crosses_.contains({a, c})) return dot(cross(a, c), matrix(b), false);
    if (crosses_.contains({b, c})) return dot(cross(b, c), matrix(a), false);
  }
  return dot(cross(a, b), matrix(c), false);
}

Scaled ColourAlgebra::closed(SinkHadron const& sink, tensor::Sum const& source_spins) {
  Terms terms;
  for (auto const& at_sink : *sink.spins) {
    for (auto const& at_source : source_spins) {
      auto const block = [&](std::size_t port) {
        return Block{sink.legs[port].quark, spin_at(at_sink, port), spin_at(at_source, port)};
      };
      Complex const weight = at_sink.value * at_source.value;
      if (sink.legs.size() == 3) {
        terms.add(weight, triple({block(0), block(1), block(2)}));
      } else {
        std::size_t const backward = sink.legs[0].conjugate ? 0 : 1;
        terms.add(weight, dot(matrix(block(backward)), matrix(block(1 - backward)), true));
      }
    }
  }
  return builder_->sum(terms);
}

Scaled ColourAlgebra::open(SinkHadron const& sink, std::array<SourceEnd, 3> const& ends) {
  return sink.legs.size() == 2 ? open_meson(sink, ends) : open_baryon(sink, ends);
}

Scaled ColourAlgebra::open_meson(SinkHadron const& sink, std::array<SourceEnd, 3> const& ends) {
  int const backward = sink.legs[0].conjugate ? 0 : 1;
  Terms terms;
  for (auto const& entry : *sink.spins) {
    for (int colour = 0; colour < colours; ++colour) {
      auto const line = [&](int port) {
        return matrix({sink.legs[port].quark, spin_at(entry, port), ends.at(port).spin})
            .at(colour)
            .at(ends.at(port).colour);
      };
      terms.add(entry.value, line(backward), line(1 - backward), true);
    }
  }
  return builder_->sum(terms);
}

/// Two legs make diquarks, which all ends of the third share. That has the fewest spins.
Scaled ColourAlgebra::open_baryon(SinkHadron const& sink, std::array<SourceEnd, 3> const& ends) {
  int const third =
      std::ranges::min({2, 0, 1}, {}, [&](int port) { return spins_at(*sink.spins, port).size(); });
  int const first = after(third, 1);
  int const second = after(third, 2);
  auto const line = [&](int port, int spin, int colour) {
    return matrix({sink.legs[port].quark, spin, ends.at(port).spin})
        .at(colour)
        .at(ends.at(port).colour);
  };
  Terms terms;
  for (int const spin : spins_at(*sink.spins, third)) {
    for (int colour = 0; colour < colours; ++colour) {
      Terms diquark;
      for (auto const& entry : *sink.spins) {
        if (spin_at(entry, third) != spin) continue;
        for (int const step : {1, 2}) {
          diquark.add(step == 1 ? entry.value : -entry.value,
                      line(first, spin_at(entry, first), after(colour, step)),
                      line(second, spin_at(entry, second), after(colour, 3 - step)));
        }
      }
      terms.add(1, builder_->sum(diquark), line(third, spin, colour));
    }
  }
  return builder_->sum(terms);
}
}  // namespace quarkloom::point
