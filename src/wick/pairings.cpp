#include "wick/pairings.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace quarkloom::wick {
namespace {
using physics::Side;

struct PlacedField {
  physics::Field field;
  Side side;
  tensor::Edge edge;
  tensor::Edge group;  // the first port of those that can change places with it
  bool is_current = false;
};

/// The fields in the order in which they stand in <sink source^dagger>.
std::vector<PlacedField> ordered_fields(Content const& sink, Content const& source) {
  std::vector<PlacedField> fields;
  int vertex = 0;
  auto const append = [&](Content const& content, Side side) {
    for (auto const& hadron : content) {
      int port = 0;
      for (auto const field : hadron.fields) {
        int const first =
            static_cast<int>(std::ranges::find(hadron.fields, field) - hadron.fields.begin());
        int const own = hadron.is_current ? tensor::max_vertices : vertex;
        fields.push_back({field, side, tensor::edge_at(own, port),
                          tensor::edge_at(own, hadron.has_sorted_quarks ? first : port),
                          hadron.is_current});
        ++port;
      }
      vertex += hadron.is_current ? 0 : 1;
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
  Pairer(Content const& sink, Content const& source, Sources& sources,
         std::function<void(double, tensor::Network const&)> const& visit)
      : fields_(ordered_fields(sink, source)), sources_(&sources), visit_(&visit) {
    for (auto const* content : {&sink, &source}) {
      for (auto const& hadron : *content) {
        if (!hadron.is_current) network_.ports.push_back(static_cast<int>(hadron.fields.size()));
      }
    }
  }

  void run() { pair_up(tensor::bit(static_cast<int>(fields_.size())) - 1, 1, {}); }

 private:
  /// The last line that was drawn, and how many in a row joined the same two groups.
  struct Last {
    int first = -1, second = -1, alike = 0;
  };

  [[nodiscard]] bool are_alike(int a, int b) const {
    return b >= 0 && fields_[a].group == fields_[b].group;
  }

  /// The unpaired fields in the group of `at`, which are neighbours, from `at` on.
  [[nodiscard]] int choices_from(int at, std::uint64_t unpaired) const {
    int count = 0;
    for (int k = at; k < std::ssize(fields_) && are_alike(k, at); ++k)
      count += tensor::has(unpaired, k);
    return count;
  }

  /// Returns whether the two may be joined. The line through a current waits for its other half.
  bool join(PlacedField const& quark, PlacedField const& antiquark) {
    if (antiquark.is_current) through_current_[0] = &quark;
    if (quark.is_current) through_current_[1] = &antiquark;
    if (quark.is_current || antiquark.is_current) return quark.is_current != antiquark.is_current;
    if (quark.side == antiquark.side && !sources_->annihilates(quark.field.flavor)) return false;
    network_.lines.push_back(sources_->line(quark.field.flavor, quark.side, antiquark.side,
                                            {quark.edge, antiquark.edge}));
    return true;
  }

  void finish(double weight) {
    if (auto const [quark, antiquark] = through_current_; quark != nullptr) {
      std::array const flavors{quark->field.flavor, antiquark->field.flavor};
      if (quark->side == antiquark->side && !sources_->annihilates(flavors[0]) &&
          !sources_->annihilates(flavors[1]))
        return;
      network_.lines.push_back(sources_->inserted(flavors, quark->side, antiquark->side,
                                                  {quark->edge, antiquark->edge}));
    }
    (*visit_)(weight, network_);
  }

  /// Contracts the first unpaired field with each partner. Bringing them together costs a sign for
  /// each field in between, and <qbar q> = -<q qbar>. The fields of a group pair up in order, and
  /// with partners in order.
  void pair_up(std::uint64_t unpaired, double weight, Last last) {
    if (unpaired == 0) return finish(weight);
    std::size_t const lines = network_.lines.size();
    int const from = std::countr_zero(unpaired);
    auto const& first = fields_[from];
    weight *= choices_from(from, unpaired) * (first.field.bar ? -1 : 1);
    unpaired &= unpaired - 1;
    if (!are_alike(from, last.first)) last = {};
    int before = -1;
    for (std::uint64_t rest = unpaired; rest != 0; rest &= rest - 1, weight = -weight) {
      int const at = std::countr_zero(rest);
      auto const& second = fields_[at];
      if (are_alike(at, std::exchange(before, at)) || at < last.second) continue;
      if (second.field != physics::Field{first.field.flavor, !first.field.bar}) continue;
      if (!(first.field.bar ? join(second, first) : join(first, second))) continue;
      int const alike = are_alike(at, last.second) ? last.alike + 1 : 1;
      pair_up(unpaired & ~tensor::bit(at), weight * choices_from(at, unpaired) / alike,
              {from, at, alike});
      network_.lines.resize(lines);
    }
  }

  std::vector<PlacedField> fields_;
  Sources* sources_;
  std::function<void(double, tensor::Network const&)> const* visit_;
  tensor::Network network_;
  std::array<PlacedField const*, 2> through_current_{};  // the quark and the antiquark
};
}  // namespace

double count_pairings(Content const& sink, Content const& source) {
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

void for_each_pairing(Content const& sink, Content const& source, Sources& sources,
                      std::function<void(double, tensor::Network const&)> const& visit) {
  if (count_pairings(sink, source) > 0) Pairer(sink, source, sources, visit).run();
}
}  // namespace quarkloom::wick
