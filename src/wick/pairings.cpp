#include "wick/pairings.hpp"

#include <algorithm>
#include <bit>

namespace quarkloom::wick {
namespace {
using physics::Side;

struct PlacedField {
  physics::Field field;
  Side side;
  tensor::Edge edge;
};

/// The fields in the order in which they stand in <sink source^dagger>.
std::vector<PlacedField> ordered_fields(Pattern const& sink, Pattern const& source) {
  std::vector<PlacedField> fields;
  int vertex = 0;
  auto const append = [&](Pattern const& pattern, Side side) {
    for (auto const& hadron : pattern) {
      int port = 0;
      for (auto const field : hadron.fields) {
        fields.push_back({field, side, tensor::edge_at(vertex, port++)});
      }
      ++vertex;
    }
  };
  append(sink, Side::sink);
  auto const at_sink = static_cast<std::ptrdiff_t>(fields.size());
  append(source, Side::source);
  std::reverse(fields.begin() + at_sink, fields.end());
  return fields;
}

class Pairer {
 public:
  Pairer(Pattern const& sink, Pattern const& source, Sources& sources,
         std::function<void(int, tensor::Network const&)> const& visit)
      : fields_(ordered_fields(sink, source)), sources_(&sources), visit_(&visit) {
    for (auto const* pattern : {&sink, &source}) {
      for (auto const& hadron : *pattern) {
        network_.spins.at(network_.vertices()) = hadron.spin;
        network_.ports.push_back(static_cast<int>(hadron.fields.size()));
      }
    }
  }

  void run() { pair_up(tensor::bit(static_cast<int>(fields_.size())) - 1, 1); }

 private:
  /// Contracts the first unpaired field with each partner. Bringing them together costs a sign for
  /// each field in between, and <qbar q> = -<q qbar>.
  void pair_up(std::uint64_t unpaired, int sign) {
    if (unpaired == 0) {
      (*visit_)(sign, network_);
      return;
    }
    auto const& first = fields_[std::countr_zero(unpaired)];
    unpaired &= unpaired - 1;
    if (first.field.bar) sign = -sign;
    for (std::uint64_t rest = unpaired; rest != 0; rest &= rest - 1, sign = -sign) {
      int const at = std::countr_zero(rest);
      auto const& second = fields_[at];
      if (second.field != physics::Field{first.field.flavor, !first.field.bar}) continue;
      auto const& quark = first.field.bar ? second : first;
      auto const& antiquark = first.field.bar ? first : second;
      network_.lines.push_back(sources_->line(quark.field.flavor, quark.side, antiquark.side,
                                              {quark.edge, antiquark.edge}));
      pair_up(unpaired & ~tensor::bit(at), sign);
      network_.lines.pop_back();
    }
  }

  std::vector<PlacedField> fields_;
  Sources* sources_;
  std::function<void(int, tensor::Network const&)> const* visit_;
  tensor::Network network_;
};
}  // namespace

double count_pairings(Pattern const& sink, Pattern const& source) {
  std::vector<int> quarks;
  std::vector<int> antiquarks;
  for (auto const& placed : ordered_fields(sink, source)) {
    (placed.field.bar ? antiquarks : quarks).push_back(placed.field.flavor);
  }
  std::ranges::sort(quarks);
  std::ranges::sort(antiquarks);
  if (quarks != antiquarks) return 0;
  double count = 1;
  int alike = 0;
  for (std::size_t k = 0; k < quarks.size(); ++k) {
    alike = k > 0 && quarks[k] == quarks[k - 1] ? alike + 1 : 1;
    count *= alike;
  }
  return count;
}

void for_each_pairing(Pattern const& sink, Pattern const& source, Sources& sources,
                      std::function<void(int, tensor::Network const&)> const& visit) {
  if (count_pairings(sink, source) > 0) Pairer(sink, source, sources, visit).run();
}
}  // namespace quarkloom::wick
