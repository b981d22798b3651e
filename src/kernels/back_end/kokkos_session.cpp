#include "kernels/back_end/kokkos_session.hpp"

#include <Kokkos_Core.hpp>
#include <array>
#include <future>
#include <string>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif
#include "kernels/back_end/back_end.hpp"

namespace quarkloom::kernels {
namespace {
std::mutex kokkos_mutex;

/// Arguments are the one way to choose a GPU that every version of Kokkos has.
struct Session {
  explicit Session(int gpu) {
    std::string program = "quarkloom";
    std::string option = "--kokkos-device-id=" + std::to_string(gpu);
    // An OpenMP Kokkos would advise OMP_PROC_BIND, which confines our own workers to one core.
    std::string quiet = "--kokkos-disable-warnings";
    std::array<char*, 4> arguments{program.data(), option.data(), quiet.data(), nullptr};
    int count = 3;
#ifdef KOKKOS_ENABLE_OPENMP
    // Kokkos keeps this thread's limit for good, and that may have been lowered for the BLAS.
    int const own_limit = omp_get_max_threads();
    omp_set_num_threads(std::async(std::launch::async, omp_get_max_threads).get());
#endif
    Kokkos::initialize(count, arguments.data());
#ifdef KOKKOS_ENABLE_OPENMP
    omp_set_num_threads(own_limit);
#endif
  }
  Session(Session const&) = delete;
  Session& operator=(Session const&) = delete;
  ~Session() { finalize_kokkos(); }
};
}  // namespace

std::unique_lock<std::mutex> use_kokkos(int gpu) {
  std::unique_lock lock(kokkos_mutex);
  static Session const session(gpu);
  return lock;
}

void finalize_kokkos() {
  std::scoped_lock const lock(kokkos_mutex);
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

bool kokkos_has_gpu() { return gpu_is_present(); }

bool kokkos_can_start() {
  return std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace> ||
         gpu_is_present();
}
}  // namespace quarkloom::kernels
