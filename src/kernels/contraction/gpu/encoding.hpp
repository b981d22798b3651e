// kernels/contraction/gpu/encoding.hpp: turns one lane of a batch into lists and launches.
#pragma once
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "kernels/contraction/gpu/lists.hpp"

namespace quarkloom::kernels {
struct Launches {
  std::vector<SumLaunch> sums;
  std::optional<ProductLaunch> products;
  std::optional<TraceLaunch> traces;
};

class Encoding {
 public:
  /// Each tensor of the batch must lie in one of the tables.
  explicit Encoding(std::span<Complex* const> tables);

  [[nodiscard]] Place place_of(Complex const* tensor) const;

  template <class Entry>
  List<Entry> add(std::vector<Entry> const& entries) {
    auto const bytes = std::as_bytes(std::span(entries));
    lists.resize((lists.size() + alignof(Number) - 1) / alignof(Number) * alignof(Number));
    List<Entry> const list{lists.size(), static_cast<std::uint32_t>(entries.size())};
    lists.insert(lists.end(), bytes.begin(), bytes.end());
    return list;
  }

  std::vector<std::byte> lists;
  Launches launches;

 private:
  std::vector<std::pair<Complex const*, std::uint32_t>> tables_;  // sorted
};

[[nodiscard]] Encoding encode(Steps const& steps, std::span<Complex* const> tables);
[[nodiscard]] Encoding encode(Traces const& traces, std::span<Complex* const> tables);

/// Adds the launches for the steps without products.
void encode_sums(Steps const& steps, Encoding& encoding);

/// The most partial sums of a batch with this many traces, over all its lanes.
[[nodiscard]] std::size_t most_partial_sums(std::size_t traces, std::size_t lanes);
}  // namespace quarkloom::kernels
