// kernels/contraction/gpu/teams.hpp: what the kernels that run in teams have in common.
#pragma once
#include <Kokkos_Core.hpp>

#include "kernels/contraction/gpu/lists.hpp"

namespace quarkloom::kernels {
using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;

template <class Entry>
using ListView = Kokkos::View<Entry const*, ExecutionSpace::memory_space, Unmanaged>;

template <class Entry>
ListView<Entry> view_of(List<Entry> const& list, Bindings const& bindings) {
  return ListView<Entry>(list.in(bindings.lists), list.size);
}

template <class Entry>
using ScratchView = Kokkos::View<Entry*, ExecutionSpace::scratch_memory_space, Unmanaged>;

/// Before version 4, Kokkos aligns scratch views to 8 bytes only.
template <class Entry>
KOKKOS_FORCEINLINE_FUNCTION ScratchView<Entry> take_scratch(Team const& team, int count) {
  void* const start =
      team.team_scratch(0).get_shmem_aligned(count * sizeof(Entry), alignof(Number));
  return ScratchView<Entry>(static_cast<Entry*>(in_scratch_memory(start)), count);
}

template <class Entry>
constexpr std::size_t bytes_of_scratch(int count) {
  return count * sizeof(Entry) + alignof(Number);
}

template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_team(Team const& team, int count, Body const& body) {
  Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), body);
}

template <class Integer>
KOKKOS_FORCEINLINE_FUNCTION constexpr Integer lesser(Integer a, Integer b) {
  return a < b ? a : b;
}

template <class Integer>
KOKKOS_FORCEINLINE_FUNCTION constexpr Integer count_parts(Integer total, Integer part) {
  return (total + part - 1) / part;
}

KOKKOS_FORCEINLINE_FUNCTION Number operator+(Number a, Number b) {
  return {a.re + b.re, a.im + b.im};
}
KOKKOS_FORCEINLINE_FUNCTION Number operator-(Number a, Number b) {
  return {a.re - b.re, a.im - b.im};
}
KOKKOS_FORCEINLINE_FUNCTION Number operator*(double a, Number b) { return {a * b.re, a * b.im}; }
KOKKOS_FORCEINLINE_FUNCTION Number operator*(Number a, Number b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
KOKKOS_FORCEINLINE_FUNCTION bool operator==(Number a, Number b) {
  return a.re == b.re && a.im == b.im;
}
KOKKOS_FORCEINLINE_FUNCTION Number conjugate_if(bool conjugate, Number a) {
  return {a.re, negate_if(conjugate, a.im)};
}

/// Number `at` of values in a file's precision.
KOKKOS_FORCEINLINE_FUNCTION Number load_raw(std::byte const* data, bool single_precision,
                                            Offset at) {
  struct alignas(8) Single {
    float re, im;
  };
  if (!single_precision) return reinterpret_cast<Number const*>(data)[at];
  Single const value = reinterpret_cast<Single const*>(data)[at];
  return {value.re, value.im};
}
}  // namespace quarkloom::kernels
