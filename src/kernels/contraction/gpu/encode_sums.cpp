// Chooses the axes of each sum's tiles, and gathers the sums that have operands in common.
#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/contraction/addressing.hpp"
#include "kernels/contraction/gpu/encoding.hpp"
#include "kernels/contraction/gpu/grouping.hpp"

namespace quarkloom::kernels {
namespace {
constexpr int no_axis = -1;

/// Axes of the result.
using TileAxes = std::array<int, sum_tile_axes>;

int contiguous_axis(tensor::Reordering const& reordering, int rank, int from_end = 0) {
  return int(std::ranges::find(reordering.axes, rank - 1 - from_end) - reordering.axes.begin());
}

/// The result's last axis, and up to two others along which operands are contiguous. An operand
/// that ends in a packed pair is so along either of the two, as it is above or below the diagonal.
TileAxes choose_axes(int rank, std::span<Addend const> addends) {
  TileAxes axes{rank - 1, no_axis, no_axis};
  for (int const from_end : {0, 1}) {
    for (auto const& addend : addends) {
      if (from_end == 1 && (rank < 2 || addend.reordering.packed != rank - 2)) continue;
      int const axis = contiguous_axis(addend.reordering, rank, from_end);
      auto* const free = std::ranges::find(axes, no_axis);
      if (free != axes.end() && std::ranges::count(axes, axis) == 0) *free = axis;
    }
  }
  if (axes[1] == no_axis) axes[1] = rank - 2;
  if (axes[1] < axes[2]) std::swap(axes[1], axes[2]);
  return axes;
}

class SumEncoder {
 public:
  SumEncoder(Steps const& batch, TileAxes const& tile_axes)
      : batch_(&batch), axes_(tile_axes.begin(), tile_axes.end()) {
    bits_ = axes_[1] == no_axis   ? TileAxes{8, 0, 0}
            : axes_[2] == no_axis ? TileAxes{4, 4, 0}
                                  : TileAxes{3, 3, 2};
    for (int axis = batch.layout.rank - 1; axis >= 0; --axis) {
      if (std::ranges::count(tile_axes, axis) == 0) axes_.push_back(axis);
    }
    addressing_for(tensor::as_it_is(batch.layout));
  }

  void add(Step const& step) {
    steps_.push_back(&step);
    Operands& piece = pieces_.emplace_back();
    for (auto const& addend : addends_of(step)) {
      if (auto const id = operand_for(addend); std::ranges::count(piece, id) == 0)
        piece.push_back(id);
    }
  }

  SumLaunch finish(Encoding& encoding) {
    std::vector<SumGroup> groups;
    std::vector<SumOperand> operands;
    std::vector<SumResult> results;
    std::vector<SumTerm> terms;
    for (auto const& [pieces, sides] : group_by_operands(pieces_, operands_in_scratch)) {
      Operands const& own = sides[0];
      groups.push_back({std::uint32_t(operands.size()), std::uint32_t(own.size()),
                        std::uint32_t(results.size()), std::uint32_t(pieces.size())});
      for (auto const id : own)
        operands.push_back({encoding.place_of(operands_[id / 2].first), operands_[id / 2].second});
      for (auto const piece : pieces) {
        Step const& step = *steps_[piece];
        results.push_back(
            {encoding.place_of(step.result), std::uint32_t(terms.size()), step.addends});
        for (auto const& addend : addends_of(step)) {
          terms.push_back({number(addend.coefficient),
                           std::uint32_t(std::ranges::find(own, operand_for(addend)) - own.begin()),
                           addend.reordering.conjugate});
        }
      }
    }
    std::vector<std::uint32_t> extents;
    std::uint32_t tiles = 1;
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      extents.push_back(axes_[k] == no_axis ? 1 : batch_->layout.extents.at(axes_[k]));
      tiles *= ((extents.back() - 1) >> (k < bits_.size() ? bits_.at(k) : 0)) + 1;
    }
    return {{bits_[0], bits_[1], bits_[2]}, tiles,
            encoding.add(extents),          encoding.add(addressings_),
            encoding.add(groups),           encoding.add(operands),
            encoding.add(results),          encoding.add(terms)};
  }

 private:
  using Operand = std::pair<Complex const*, std::uint32_t>;  // with its addressing

  [[nodiscard]] std::span<Addend const> addends_of(Step const& step) const {
    return std::span(batch_->addends).subspan(step.first_addend, step.addends);
  }

  std::uint32_t addressing_for(tensor::Reordering const& reordering) {
    auto const [at, is_new] =
        addressing_ids_.try_emplace({reordering.axes, reordering.packed}, addressings_.size());
    if (!is_new) return at->second;
    Addressing const plain = addressing_of(reordering, batch_->layout);
    SumAddressing own{{}, plain.pair_stride, no_axis, no_axis, int(plain.pair_extent), -1};
    for (int k = 0, bit = 0; k < std::ssize(axes_);
         bit += k < sum_tile_axes ? bits_.at(k) : 0, ++k) {
      if (axes_[k] == no_axis) continue;
      own.strides[k] = plain.strides[axes_[k]];
      if (axes_[k] == plain.first) own.first = k;
      if (axes_[k] == plain.second) own.second = k;
      if (k < sum_tile_axes && axes_[k] == contiguous_axis(reordering, batch_->layout.rank))
        own.contiguous_bit = bit;
    }
    addressings_.push_back(own);
    return at->second;
  }

  /// All are on the left of their groups.
  std::uint32_t operand_for(Addend const& addend) {
    Operand const operand{addend.operand, addressing_for(addend.reordering)};
    auto const [at, is_new] = operand_ids_.try_emplace(operand, 2 * operands_.size());
    if (is_new) operands_.push_back(operand);
    return at->second;
  }

  Steps const* batch_;
  std::vector<int> axes_;  // of the result, for each of the launch's
  TileAxes bits_{};
  std::vector<SumAddressing> addressings_;
  std::map<std::pair<std::array<std::uint8_t, tensor::max_rank>, int>, std::uint32_t>
      addressing_ids_;
  std::vector<Operand> operands_;
  std::map<Operand, std::uint32_t> operand_ids_;
  std::vector<Step const*> steps_;
  std::vector<Operands> pieces_;  // of each step
};
}  // namespace

void encode_sums(Steps const& steps, Encoding& encoding) {
  if (tensor::count_elements(steps.layout) == 0) return;
  std::map<TileAxes, SumEncoder> encoders;
  for (auto const& step : steps.steps) {
    if (step.products > 0) continue;
    TileAxes const axes = choose_axes(
        steps.layout.rank, std::span(steps.addends).subspan(step.first_addend, step.addends));
    encoders.try_emplace(axes, steps, axes).first->second.add(step);
  }
  for (auto& [axes, encoder] : encoders) encoding.launches.sums.push_back(encoder.finish(encoding));
}
}  // namespace quarkloom::kernels
