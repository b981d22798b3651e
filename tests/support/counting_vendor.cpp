#include "support/counting_vendor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <span>
#include <thread>

#include "core/duration.hpp"

namespace quarkloom::support {
namespace {
using namespace kernels;

constexpr double number_bytes = sizeof(Complex);

double round_up(double count, double step) { return std::ceil(count / step) * step; }

/// The multiply-adds for each inner index. A team's warps pair up blocks of 16 x 8.
double padded(double rows, double columns) { return round_up(rows, 32) * round_up(columns, 16); }

template <class Entry>
std::span<Entry const> entries(List<Entry> const& list, Bindings const& bindings) {
  return {list.in(bindings.lists), list.size};
}

double count_distinct(std::vector<Number const*> tensors) {
  std::ranges::sort(tensors);
  return double(std::unique(tensors.begin(), tensors.end()) - tensors.begin());
}

/// One launch, in multiply-adds and complex numbers.
struct Work {
  double multiply_adds = 0, loaded = 0, stored = 0, distinct = 0;
  double reloaded = 0;  // of those loaded, by other tiles of the same product
};

class Tally {
 public:
  Tally(Card const& card, Counts& counts) : card_(card), counts_(&counts) {}

  [[nodiscard]] Card const& card() const { return card_; }

  template <class Change>
  void change(Change const& change) {
    std::scoped_lock const lock(mutex_);
    change(*counts_);
  }

  /// measure() returns the Work of one lane.
  template <class Measure>
  void launch(KernelCounts Counts::* kind, double lanes, Measure const& measure) {
    double const start = thread_seconds();
    Work const work = measure();
    double const bytes = lanes * number_bytes;
    auto const seconds = [&](double loaded) {
      return std::max({8 * lanes * work.multiply_adds / card_.zgemm_rate,
                       bytes * (loaded + work.stored) / card_.memory_rate, card_.launch_seconds});
    };
    change([&](Counts& counts) {
      KernelCounts& own = counts.*kind;
      own.seconds += seconds(work.loaded);
      counts.reloading_seconds += seconds(work.loaded) - seconds(work.loaded - work.reloaded);
      own.loaded += bytes * work.loaded;
      own.stored += bytes * work.stored;
      own.distinct += bytes * work.distinct;
      ++counts.launches;
      counts.counting_seconds += thread_seconds() - start;
    });
  }

 private:
  Card card_;
  Counts* counts_;
  std::mutex mutex_;
};

class CountingStream final : public Stream {
 public:
  explicit CountingStream(Tally& tally) : tally_(&tally) {}

  void* native() override { return nullptr; }

  void copy(Copy const& copy) override {
    tally_->change([&](Counts& counts) {
      counts.link_bytes += copy.bytes;
      ++counts.launches;
    });
  }

  void send(Copy const& list) override {
    std::memcpy(list.to, list.from, list.bytes);
    copy(list);
    tally_->change([&](Counts& counts) { counts.list_bytes += list.bytes; });
  }

  void multiply(GemmCall const& call, Complex const* /*a*/, Complex const* /*b*/,
                Complex* /*c*/) override {
    multiply(call, 1, 1);
  }
  void multiply(GemmCall const& call, double const* /*a*/, double const* /*b*/,
                double* /*c*/) override {
    multiply(call, 0.25, 0.5);
  }

  void synchronise() override {
    tally_->change([](Counts& counts) { ++counts.waits; });
  }

 private:
  void multiply(GemmCall const& call, double work, double size) {
    tally_->launch(&Counts::products, 1, [&] {
      return Work{work * padded(call.m, call.n) * call.k, size * (call.m + call.n) * call.k,
                  size * call.m * call.n};
    });
  }

  Tally* tally_;
};

/// A team loads a strip of each factor.
Work measure(ProductLaunch const& launch, Bindings const& bindings) {
  auto const [rows, columns, inner] = launch.shape;
  double const terms = launch.terms.size;
  double const addends =
      std::ranges::count(entries(launch.sums, bindings), true, &ProductSum::has_addend);
  double const strips =
      rows * std::ceil(1.0 * columns / tile_side) + columns * std::ceil(1.0 * rows / tile_side);
  return {.multiply_adds = terms * padded(rows, columns) * round_up(inner, 8),
          .loaded = terms * strips * inner + addends * rows * columns,
          .stored = 1.0 * launch.sums.size * rows * columns,
          .reloaded = terms * (strips - rows - columns) * inner};
}

Work measure(SumLaunch const& launch, Bindings const& bindings) {
  auto const addressings = entries(launch.addressings, bindings);
  double whole = 1;
  for (auto const extent : entries(launch.extents, bindings)) whole *= extent;
  // Of a packed result, the tiles across the diagonal load all their positions.
  double const extent = addressings.front().pair_extent;
  double const stored = extent == 0 ? whole : whole * (extent - 1) / (2 * extent);
  double const visited =
      extent == 0 ? whole
                  : std::min(whole, whole * (extent + (1 << launch.bits[0])) / (2 * extent));
  Work work{.stored = stored * launch.results.size};
  std::vector<std::pair<Number const*, double>> tensors;
  for (auto const& operand : entries(launch.operands, bindings)) {
    auto const& addressing = addressings[operand.addressing];
    // Memory moves in sectors of two numbers.
    work.loaded += (addressing.contiguous_bit < 0 ? 2 : 1) * visited;
    tensors.emplace_back(bindings.at(0, operand.place),
                         addressing.pair_extent == 0 ? whole : whole / 2);
  }
  std::ranges::sort(tensors);
  tensors.erase(std::unique(tensors.begin(), tensors.end()), tensors.end());
  for (auto const& [tensor, size] : tensors) work.distinct += size;
  for (auto const& group : entries(launch.groups, bindings)) {
    double const returns = std::floor((std::max(group.operands, 1U) - 1.0) / operands_in_scratch);
    work.loaded += returns * stored;
    work.stored += returns * stored;
  }
  return work;
}

Work measure(TraceLaunch const& launch, Bindings const& bindings) {
  Work work{.loaded = 1.0 * launch.operands.size * launch.elements,
            .stored = 1.0 * launch.slices * launch.cells.size};
  for (auto const& tile : entries(launch.tiles, bindings)) {
    work.multiply_adds += padded(tile.lefts * tile.folds, tile.rights * tile.folds) *
                          launch.slices *
                          round_up(1.0 * launch.elements / launch.slices / tile.folds, 8);
  }
  std::vector<Number const*> tensors;
  for (auto const& place : entries(launch.operands, bindings))
    tensors.push_back(bindings.at(0, place));
  work.distinct = count_distinct(std::move(tensors)) * launch.elements;
  return work;
}

Work measure(ConversionLaunch const& launch) {
  using Symmetry = tensor::Conversion::Symmetry;
  double const block = 1.0 * launch.rows * launch.columns;
  auto const size = [&](ConversionLaunch::Raw const& raw) {
    return launch.spins * launch.spins * block / (raw.single_precision ? 2 : 1);
  };
  double const distinct =
      size(launch.own) + (launch.mirror.data == launch.own.data ? 0 : size(launch.mirror));
  Work work{
      .loaded = size(launch.own) + (launch.symmetry == Symmetry::adjoint ? size(launch.mirror) : 0),
      .distinct = distinct};
  // Comparisons with a neighbour look beyond the tile's first column, and above the last row.
  if (launch.symmetry != Symmetry::antisymmetric)
    work.loaded += distinct * ((launch.spins == 1 ? 1.0 / 32 : 1.0 / 8) + 1.0 / launch.rows);
  for (int b = 0; b < launch.spins * launch.spins; ++b)
    work.stored += launch.blocks[b].result != nullptr ? block : 0;
  return work;
}

class CountingLauncher final : public Launcher {
 public:
  explicit CountingLauncher(Tally& tally) : tally_(&tally) {}

  void launch(ProductLaunch const& products, Bindings const& bindings) override {
    tally_->launch(&Counts::products, bindings.lanes, [&] { return measure(products, bindings); });
  }

  void launch(SumLaunch const& sums, Bindings const& bindings) override {
    tally_->launch(&Counts::sums, bindings.lanes, [&] { return measure(sums, bindings); });
  }

  void launch(TraceLaunch const& traces, Bindings const& bindings, Number* /*partial_sums*/,
              Complex* /*results*/) override {
    double const parts = 1.0 * traces.slices * traces.cells.size;
    tally_->launch(&Counts::traces, bindings.lanes, [&] { return measure(traces, bindings); });
    tally_->launch(&Counts::traces, bindings.lanes,
                   [&] { return Work{.loaded = parts, .distinct = parts}; });
    tally_->change([&](Counts& counts) {
      counts.link_bytes += number_bytes * bindings.lanes * traces.cells.size;
    });
  }

  void launch(ConversionLaunch const& conversion) override {
    tally_->launch(&Counts::conversions, 1, [&] { return measure(conversion); });
    std::fill_n(conversion.surveys, conversion.teams, tensor::Survey{.norm = 1, .mirror_norm = 1});
  }

  /// The time of a site program is not modelled.
  void fill_site_columns(SiteSums const& /*work*/, std::size_t /*first*/,
                         std::size_t /*sites*/) override {
    tally_->change([](Counts& counts) { ++counts.launches; });
  }

 private:
  Tally* tally_;
};

class CountingVendor final : public Vendor {
 public:
  CountingVendor(Card const& card, Counts& counts) : tally_(card, counts) {}

  [[nodiscard]] std::string name() const override { return "a GPU that only counts"; }
  [[nodiscard]] std::string address() const override { return "0"; }
  [[nodiscard]] int index() const override { return 0; }
  [[nodiscard]] std::size_t free_bytes() const override { return tally_.card().memory_bytes; }

  /// Tensors are never touched, so they take no pages.
  Storage allocate(std::size_t bytes) override {
    tally_.change([](Counts& counts) { ++counts.allocations; });
    return host_->allocate(bytes);
  }

  /// Its pages are there from the start, as pinned ones are. That is a cost of starting, so
  /// another thread bears it.
  Storage allocate_pinned(std::size_t bytes) override {
    auto storage = allocate(bytes);
    std::jthread([&] { std::memset(storage.get(), 0, bytes); }).join();
    return storage;
  }

  std::unique_ptr<Stream> make_stream() override {
    tally_.change([](Counts& counts) { ++counts.streams; });
    return std::make_unique<CountingStream>(tally_);
  }

  std::unique_ptr<Launcher> make_launcher(Stream& /*stream*/) override {
    return std::make_unique<CountingLauncher>(tally_);
  }

 private:
  Tally tally_;
  std::unique_ptr<Device> host_ = make_host_device({});
};
}  // namespace

std::unique_ptr<Vendor> make_counting_vendor(Card const& card, Counts& counts) {
  return std::make_unique<CountingVendor>(card, counts);
}

std::unique_ptr<Device> make_counting_device(Card const& card, Counts& counts) {
  return make_gpu_device(make_counting_vendor(card, counts), card.host_cores);
}
}  // namespace quarkloom::support
