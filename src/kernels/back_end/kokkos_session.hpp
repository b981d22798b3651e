// kernels/back_end/kokkos_session.hpp: starts Kokkos once, and makes its users take turns.
#pragma once
#include <mutex>

namespace quarkloom::kernels {
/// Hold the lock over every call into Kokkos: it keeps unguarded tables of its instances and
/// kernels, and on a CPU all teams' scratch memory is one global buffer. On a GPU a launch returns
/// at once, so taking turns costs little.
/// The first call starts Kokkos on that GPU, until finalize_kokkos() or the end of the process.
[[nodiscard]] std::unique_lock<std::mutex> use_kokkos(int gpu = 0);

/// Ends Kokkos if it was started. It cannot be used again.
void finalize_kokkos();

/// Whether Kokkos's default execution space is a GPU, and this node has one.
[[nodiscard]] bool kokkos_has_gpu();

/// False in a CUDA build on a node without a GPU, where starting Kokkos would abort.
[[nodiscard]] bool kokkos_can_start();
}  // namespace quarkloom::kernels
