// kernels/contraction/teams.hpp: what the kernels that run in teams have in common.
#pragma once
#include <Kokkos_Core.hpp>

namespace quarkloom::kernels {
using Team = Kokkos::TeamPolicy<Kokkos::DefaultExecutionSpace>::member_type;

/// A complex number that moves in one access of 16 bytes.
struct alignas(16) Number {
  double re, im;

  KOKKOS_FORCEINLINE_FUNCTION void operator+=(Number const& other) {
    re += other.re;
    im += other.im;
  }
};

using ScratchNumbers = Kokkos::View<Number*, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                                    Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Before version 4, Kokkos aligns scratch views to 8 bytes only.
KOKKOS_FORCEINLINE_FUNCTION ScratchNumbers scratch_numbers(Team const& team, int count) {
  void* const start =
      team.team_scratch(0).get_shmem_aligned(count * sizeof(Number), alignof(Number));
  return ScratchNumbers(static_cast<Number*>(start), count);
}

constexpr std::size_t bytes_of_scratch(int count) { return (count + 1) * sizeof(Number); }
}  // namespace quarkloom::kernels
