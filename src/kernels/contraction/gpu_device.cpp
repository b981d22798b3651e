// Turns batches into few large calls. Each worker has a stream, so one's copies overlap another's
// arithmetic. Nothing here depends on the vendor.
#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

#include "kernels/contraction/device.hpp"
#include "kernels/contraction/launches.hpp"
#include "kernels/contraction/vendor.hpp"

namespace quarkloom::kernels {
namespace {
using tensor::Access;

// Fewer workers leave the GPU idle while they wait; more only take memory for their BLAS.
constexpr int least_workers = 4;
constexpr int most_workers = 16;

// Traces are cut into slices until a launch has this many teams, which fills any current GPU.
constexpr std::size_t trace_teams = 1024;
constexpr std::size_t least_slice = 512;  // elements

/// The axis besides the last along which a step's operands are contiguous, if one is.
int second_axis(tensor::Layout const& layout, std::span<Addend const> addends) {
  int const last = layout.rank - 1;
  for (auto const& addend : addends) {
    for (int axis = 0; axis < last; ++axis) {
      if (addend.reordering.axes[axis] == last) return axis;
    }
  }
  return last - 1;
}

/// Equal parts of at most TraceTile::most.
std::uint32_t tile_side(std::uint32_t count) {
  std::uint32_t const parts = (count + TraceTile::most - 1) / TraceTile::most;
  return (count + parts - 1) / parts;
}

/// Device memory for the lists that describe a batch, with a pinned twin to send them from.
class Scratch {
 public:
  Scratch(Vendor& vendor, Stream& stream) : vendor_(&vendor), stream_(&stream) {}

  /// Makes room for `count` lists of `bytes` in all. May wait for the stream.
  void reserve(std::size_t bytes, std::size_t count) {
    bytes += count * alignment;
    if (used_ + bytes <= capacity_) return;
    stream_->synchronise();
    used_ = 0;
    if (bytes <= capacity_) return;
    capacity_ = std::max(std::bit_ceil(bytes), std::size_t{1} << 16U);
    device_ = vendor_->allocate(capacity_);
    host_ = vendor_->allocate_pinned(capacity_);
  }

  template <class T>
  T* take(std::size_t count) {
    auto* const start = reinterpret_cast<T*>(device_.get() + used_);
    used_ += (std::span(start, count).size_bytes() + alignment - 1) / alignment * alignment;
    return start;
  }

  template <class List, class T = typename List::value_type>
  T const* send(List const& list) {
    Copy const copy{device_.get() + used_, host_.get() + used_, std::span(list).size_bytes()};
    if (!list.empty()) {
      std::memcpy(host_.get() + used_, list.data(), copy.bytes);
      stream_->copy(copy);
    }
    return take<T>(list.size());
  }

  /// Once the stream is idle.
  void clear() { used_ = 0; }

 private:
  static constexpr std::size_t alignment = 256;

  Vendor* vendor_;
  Stream* stream_;
  Storage device_, host_;
  std::size_t capacity_ = 0, used_ = 0;
};

/// One product of one step. Those with equal keys can go in one call, and in any order.
struct GemmTerm {
  std::uint32_t position;  // in its step's sum
  bool accumulates;
  MatrixProduct const* product;
  Complex* result;

  [[nodiscard]] auto key() const {
    return std::tuple(position, accumulates, product->left_access, product->right_access,
                      product->coefficient.real(), product->coefficient.imag());
  }

  /// A row-major product is the column-major one of the transposes, in the other order.
  [[nodiscard]] GemmCall call(tensor::ProductShape shape) const {
    auto const [rows, columns, inner] =
        std::array{int(shape.rows), int(shape.columns), int(shape.inner)};
    return {product->right_access,
            product->left_access,
            columns,
            rows,
            inner,
            product->right_access == Access::plain ? columns : inner,
            product->left_access == Access::plain ? inner : rows,
            columns,
            product->coefficient,
            accumulates ? 1.0 : 0.0};
  }
};

class GpuQueue final : public Queue {
 public:
  explicit GpuQueue(Vendor& vendor)
      : stream_(vendor.make_stream()),
        scratch_(vendor, *stream_),
        launcher_(vendor.index(), stream_->native()) {}

  void run(Steps const& batch, Share /*whole*/) override {
    combine(batch);
    if (!batch.products.empty()) multiply(batch);
  }

  void run(Traces const& traces) override {
    tiles_.clear();
    std::size_t sums = 0;
    for (auto const& table : traces.tables) {
      for (std::uint32_t i = 0; i < table.lefts; i += tile_side(table.lefts)) {
        for (std::uint32_t j = 0; j < table.rights; j += tile_side(table.rights)) {
          TraceTable const part{
              table.first_left + i,  std::min(tile_side(table.lefts), table.lefts - i),
              table.first_right + j, std::min(tile_side(table.rights), table.rights - j),
              table.conjugate_right, table.results + std::size_t{i} * table.rights + j};
          tiles_.push_back({part, table.rights, sums});
          sums += std::size_t{part.lefts} * part.rights;
        }
      }
    }
    if (tiles_.empty()) return;
    std::size_t const slices = std::max<std::size_t>(
        1, std::min(trace_teams / tiles_.size(), traces.elements / least_slice));
    std::size_t const partial_sums = slices == 1 ? 0 : slices * sums;
    scratch_.reserve(std::span(traces.operands).size_bytes() + std::span(tiles_).size_bytes() +
                         partial_sums * sizeof(Complex),
                     3);
    launcher_.trace({scratch_.send(traces.operands), scratch_.send(tiles_), tiles_.size(),
                     traces.elements, slices, sums, scratch_.take<Complex>(partial_sums)});
    is_busy_ = true;
  }

  void run(SiteSums const& work) override {
    for (std::size_t first = 0; first < work.slab.sites; first += work.chunk) {
      std::size_t const sites = std::min(work.chunk, work.slab.sites - first);
      launcher_.fill_site_columns(work, first, sites);
      int const rows = int(2 * work.code.columns);
      stream_->multiply({Access::transposed, Access::plain, rows, int(work.phase_count), int(sites),
                         int(work.chunk), int(work.phase_stride), rows, 1.0,
                         work.accumulate || first > 0 ? 1.0 : 0.0},
                        work.scratch, work.phases + first, work.sums);
    }
    is_busy_ = true;
  }

  void copy(std::span<Copy const> copies) override {
    for (auto const& copy : copies) stream_->copy(copy);
    is_busy_ = true;
  }

  void wait() override {
    if (is_busy_) stream_->synchronise();
    is_busy_ = false;
    scratch_.clear();
  }

 private:
  void combine(Steps const& batch) {
    combinations_.clear();
    sources_.clear();
    for (auto const& step : batch.steps) {
      if (step.addends == 0 && step.products > 0) continue;
      auto const addends = std::span(batch.addends).subspan(step.first_addend, step.addends);
      combinations_.push_back({reinterpret_cast<double*>(step.result), step.first_addend,
                               step.addends, second_axis(batch.layout, addends)});
    }
    if (combinations_.empty()) return;
    for (auto const& addend : batch.addends) sources_.push_back(source_of(addend, batch.layout));
    scratch_.reserve(combinations_.size() * sizeof(Combination) + sources_.size() * sizeof(Source),
                     2);
    auto const* const combinations = scratch_.send(combinations_);
    launcher_.combine(batch.layout, combinations, combinations_.size(), scratch_.send(sources_));
    is_busy_ = true;
  }

  void multiply(Steps const& batch) {
    terms_.clear();
    for (auto const& step : batch.steps) {
      for (std::uint32_t k = 0; k < step.products; ++k) {
        terms_.push_back(
            {k, k > 0 || step.addends > 0, &batch.products[step.first_product + k], step.result});
      }
    }
    std::ranges::sort(terms_, {}, &GemmTerm::key);
    std::size_t const count = terms_.size();
    pointers_.resize(3 * count);
    for (std::size_t k = 0; k < count; ++k) {
      pointers_[k] = terms_[k].product->right;
      pointers_[count + k] = terms_[k].product->left;
      pointers_[2 * count + k] = terms_[k].result;
    }
    scratch_.reserve(pointers_.size() * sizeof(Complex*), 1);
    auto const* const lists = scratch_.send(pointers_);
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      GemmTerm const& term = terms_[first];
      for (end = first + 1; end < count && terms_[end].key() == term.key();) ++end;
      if (end - first == 1) {
        stream_->multiply(term.call(batch.shape), term.product->right, term.product->left,
                          term.result);
      } else {
        stream_->multiply_each(term.call(batch.shape), lists + first, lists + count + first,
                               const_cast<Complex* const*>(lists + 2 * count + first),
                               static_cast<int>(end - first));
      }
    }
    is_busy_ = true;
  }

  std::unique_ptr<Stream> stream_;
  Scratch scratch_;
  Launcher launcher_;
  bool is_busy_ = false;
  std::vector<Combination> combinations_;
  std::vector<Source> sources_;
  std::vector<TraceTile> tiles_;
  std::vector<GemmTerm> terms_;
  std::vector<Complex const*> pointers_;
};

class GpuDevice final : public Device {
 public:
  GpuDevice(std::unique_ptr<Vendor> vendor, int threads)
      : vendor_(std::move(vendor)), workers_(std::clamp(threads, least_workers, most_workers)) {}

  [[nodiscard]] std::string name() const override { return vendor_->name(); }
  [[nodiscard]] std::string address() const override { return vendor_->address(); }

  // Batches must be large to fill a GPU, which is worth a much higher peak where there is room.
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.workers = workers_,
            .grain = 1e9,
            .window_bytes = std::size_t{256} << 20U,
            .window_share = 8,
            .lanes = 8,
            .splits_steps = false,
            .block_bytes = std::size_t{256} << 20U};
  }

  [[nodiscard]] bool is_host() const override { return false; }

  // Each worker's BLAS handle and scratch take memory of their own.
  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t const free = vendor_->free_bytes();
    return free - std::min(free, workers_ * (std::size_t{96} << 20U));
  }

  Storage allocate(std::size_t bytes) override { return vendor_->allocate(bytes); }
  Storage allocate_host(std::size_t bytes) override { return vendor_->allocate_pinned(bytes); }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<GpuQueue>(*vendor_); }

 private:
  std::unique_ptr<Vendor> vendor_;
  int workers_;
};
}  // namespace

std::unique_ptr<Device> make_gpu_device(std::unique_ptr<Vendor> vendor, int threads) {
  auto device = std::make_unique<GpuDevice>(std::move(vendor), threads);
  check_products(*device);
  return device;
}
}  // namespace quarkloom::kernels
