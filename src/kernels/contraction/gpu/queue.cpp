#include "kernels/contraction/gpu/queue.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "kernels/contraction/gpu/encoding.hpp"

namespace quarkloom::kernels {
namespace {
using tensor::Access;

constexpr std::size_t list_alignment = 256;
constexpr std::size_t slab_bytes = std::size_t{16} << 20U;
constexpr std::size_t values_per_team = 2048;  // of a conversion

std::size_t aligned(std::size_t bytes) {
  return (bytes + list_alignment - 1) / list_alignment * list_alignment;
}

/// Device memory for lists that serve once, with a pinned twin to send them from.
class Outbox {
 public:
  Outbox(Vendor& vendor, Stream& stream) : vendor_(&vendor), stream_(&stream) {}

  /// Makes room for two lists of `bytes` in all. May wait for the stream.
  void reserve(std::size_t bytes) {
    bytes += 2 * list_alignment;
    if (used_ + bytes <= capacity_) return;
    stream_->synchronise();
    used_ = 0;
    if (bytes <= capacity_) return;
    capacity_ = std::max(std::bit_ceil(bytes), std::size_t{1} << 16U);
    device_ = vendor_->allocate(capacity_);
    host_ = vendor_->allocate_pinned(capacity_);
  }

  template <class T>
  T const* send(std::span<T const> list) {
    Copy const copy{device_.get() + used_, host_.get() + used_, list.size_bytes()};
    if (!list.empty()) {
      std::memcpy(host_.get() + used_, list.data(), copy.bytes);
      stream_->send(copy);
    }
    used_ += aligned(copy.bytes);
    return reinterpret_cast<T const*>(copy.to);
  }

  /// Once the stream is idle.
  void clear() { used_ = 0; }

 private:
  Vendor* vendor_;
  Stream* stream_;
  Storage device_, host_;
  std::size_t capacity_ = 0, used_ = 0;
};

struct GpuRecording final : Recording {
  Launches launches;
  std::shared_ptr<std::byte> lists;
  std::size_t tables = 0;
};

/// For a batch that is not recorded, each tensor is a table.
std::vector<Complex*> tensors_of(Steps const& batch) {
  std::vector<Complex*> all;
  for (auto const& step : batch.steps) all.push_back(step.result);
  for (auto const& addend : batch.addends) all.push_back(const_cast<Complex*>(addend.operand));
  for (auto const& product : batch.products)
    all.insert(all.end(),
               {const_cast<Complex*>(product.left), const_cast<Complex*>(product.right)});
  return all;
}

class GpuQueue final : public Queue {
 public:
  GpuQueue(Vendor& vendor, ListStore& store)
      : vendor_(&vendor),
        store_(&store),
        stream_(vendor.make_stream()),
        outbox_(vendor, *stream_),
        launcher_(vendor.make_launcher(*stream_)) {}

  void enter() override { stream_->enter(); }

  void reserve(Room const& room) override {
    outbox_.reserve(room.tables * sizeof(Complex*));
    reserve_partial_sums(most_partial_sums(room.traces, room.lanes));
    reserve_raw(room.raw_values);
  }

  void run(Steps const& batch, Share /*whole*/) override {
    auto const tables = tensors_of(batch);
    run_once(encode(batch, tables), tables, nullptr);
  }

  void run(Traces const& traces) override {
    if (traces.tables.empty()) return;
    std::span const tables(const_cast<Complex* const*>(traces.operands.data()),
                           traces.operands.size());
    run_once(encode(traces, tables), tables, traces.tables.front().results);
  }

  std::unique_ptr<Recording> record(Steps const& steps, std::span<Complex* const> tables) override {
    return keep(encode(steps, tables), tables.size());
  }

  std::unique_ptr<Recording> record(Traces const& traces,
                                    std::span<Complex* const> tables) override {
    return keep(encode(traces, tables), tables.size());
  }

  void replay(Recording const& recording, std::span<Complex* const> tables,
              Complex* results) override {
    auto const& own = dynamic_cast<GpuRecording const&>(recording);
    outbox_.reserve(tables.size_bytes());
    launch(own.launches,
           {own.lists.get(), outbox_.send(tables), std::uint32_t(own.tables),
            std::uint32_t(tables.size() / own.tables)},
           results);
  }

  void run(SiteSums const& work) override {
    for (std::size_t first = 0; first < work.slab.sites; first += work.chunk) {
      std::size_t const sites = std::min(work.chunk, work.slab.sites - first);
      launcher_->fill_site_columns(work, first, sites);
      int const rows = int(2 * work.code.columns);
      stream_->multiply({Access::transposed, Access::plain, rows, int(work.phase_count), int(sites),
                         int(work.chunk), int(work.phase_stride), rows, 1.0,
                         work.accumulate || first > 0 ? 1.0 : 0.0},
                        work.scratch, work.phases + first, work.sums);
    }
    is_busy_ = true;
  }

  tensor::Survey convert(tensor::Conversion const& conversion) override {
    bool const has_partner = conversion.symmetry == tensor::Conversion::Symmetry::adjoint &&
                             conversion.mirror.data != conversion.own.data;
    reserve_raw((has_partner ? 2 : 1) * conversion.size());
    auto const upload = [&](tensor::RawValues const& raw, std::size_t place) {
      std::size_t const bytes = conversion.size() * sizeof(Complex);
      std::byte* const to = raw_.get() + place * bytes;
      stream_->copy({to, reinterpret_cast<std::byte const*>(raw.data),
                     raw.single_precision ? bytes / 2 : bytes});
      return ConversionLaunch::Raw{to, raw.single_precision, number(raw.fill.value_or(0))};
    };
    std::span const surveys(reinterpret_cast<tensor::Survey*>(surveys_.get()),
                            std::min<std::size_t>(1 + conversion.size() / values_per_team,
                                                  ConversionLaunch::most_teams));
    auto const own = upload(conversion.own, 0);
    ConversionLaunch launch{conversion.symmetry,
                            own,
                            has_partner ? upload(conversion.mirror, 1) : own,
                            int(conversion.spins),
                            int(conversion.rows),
                            int(conversion.columns),
                            int(surveys.size()),
                            conversion.noise,
                            conversion.mirror_sign,
                            surveys.data()};
    for (std::size_t b = 0; b < tensor::most_blocks; ++b) {
      auto const& sum = conversion.sums.at(b);
      launch.blocks[b] = {.result = reinterpret_cast<Number*>(conversion.results.at(b)),
                          .terms = int(sum.terms)};
      std::ranges::copy(sum.weights, launch.blocks[b].weights);
      std::ranges::copy(sum.blocks, launch.blocks[b].blocks);
    }
    launcher_->launch(launch);
    is_busy_ = true;
    wait();
    tensor::Survey total;
    for (auto const& [norm, mirror_norm, miss, oddities] : surveys) {
      total = {total.norm + norm, total.mirror_norm + mirror_norm, total.miss + miss,
               total.oddities + oddities};
    }
    return total;
  }

  void copy(std::span<Copy const> copies) override {
    for (auto const& copy : copies) stream_->copy(copy);
    is_busy_ = is_busy_ || !copies.empty();
  }

  void wait() override {
    if (is_busy_) stream_->synchronise();
    is_busy_ = false;
    outbox_.clear();
  }

 private:
  void reserve_partial_sums(std::size_t count) {
    if (count <= partial_sum_count_) return;
    stream_->synchronise();
    partial_sums_ = vendor_->allocate(count * sizeof(Number));
    partial_sum_count_ = count;
  }

  void reserve_raw(std::size_t values) {
    if (values <= raw_count_) return;
    raw_ = vendor_->allocate(values * sizeof(Complex));
    surveys_ = vendor_->allocate_pinned(ConversionLaunch::most_teams * sizeof(tensor::Survey));
    raw_count_ = values;
  }

  std::unique_ptr<Recording> keep(Encoding const& encoding, std::size_t tables) {
    auto recording = std::make_unique<GpuRecording>();
    recording->lists = store_->take(encoding.lists.size());
    if (!recording->lists) return nullptr;
    recording->launches = encoding.launches;
    recording->tables = tables;
    if (!encoding.lists.empty())
      stream_->send({recording->lists.get(), encoding.lists.data(), encoding.lists.size()});
    stream_->synchronise();
    return recording;
  }

  void run_once(Encoding const& encoding, std::span<Complex* const> tables, Complex* results) {
    outbox_.reserve(encoding.lists.size() + tables.size_bytes());
    launch(encoding.launches,
           {outbox_.send(std::span(encoding.lists)), outbox_.send(tables),
            std::uint32_t(tables.size()), 1},
           results);
  }

  void launch(Launches const& launches, Bindings const& bindings, Complex* results) {
    is_busy_ = true;
    for (auto const& sums : launches.sums) launcher_->launch(sums, bindings);
    if (launches.products) launcher_->launch(*launches.products, bindings);
    if (auto const& traces = launches.traces) {
      reserve_partial_sums(std::size_t{bindings.lanes} * traces->slices * traces->cells.size);
      launcher_->launch(*traces, bindings, reinterpret_cast<Number*>(partial_sums_.get()), results);
    }
  }

  Vendor* vendor_;
  ListStore* store_;
  std::unique_ptr<Stream> stream_;
  Outbox outbox_;
  std::unique_ptr<Launcher> launcher_;
  Storage partial_sums_, raw_, surveys_;
  std::size_t partial_sum_count_ = 0, raw_count_ = 0;
  bool is_busy_ = false;
};
}  // namespace

std::shared_ptr<std::byte> ListStore::take(std::size_t bytes) {
  bytes = aligned(bytes);
  std::scoped_lock const lock(mutex_);
  std::erase_if(slabs_, [](Slab const& slab) { return slab.start.expired(); });
  std::size_t held = 0;
  for (auto& slab : slabs_) {
    held += slab.bytes;
    auto start = slab.start.lock();
    if (start && slab.used + bytes <= slab.bytes)
      return {start, start.get() + std::exchange(slab.used, slab.used + bytes)};
  }
  std::size_t const size = std::max(bytes, slab_bytes);
  if (held + size > capacity_) return nullptr;
  std::shared_ptr<std::byte> start = vendor_->allocate(size);
  slabs_.push_back({start, size, bytes});
  return start;
}

std::unique_ptr<Queue> make_gpu_queue(Vendor& vendor, ListStore& store) {
  return std::make_unique<GpuQueue>(vendor, store);
}
}  // namespace quarkloom::kernels
