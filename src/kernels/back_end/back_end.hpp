// kernels/back_end/back_end.hpp: all that differs between a build for CPUs and one for GPUs.
//
// No other source names a GPU compiler's macros. A further back end needs its
// branches here, and a Vendor (kernels/contraction/vendor.hpp).
#pragma once
#include <cstddef>

// nvcc lacks GCC's vector types, even in host code.
#ifdef __CUDACC__
#define QUARKLOOM_HAS_VECTOR_TYPES 0
#define QUARKLOOM_BODY __host__ __device__ __forceinline__
// It also objects to GCC's pragmas, and to host-only packs in templates that a device could call.
#define QUARKLOOM_HOST_LOOPS _Pragma("nv_diag_suppress 1675, 20011")
#else
#define QUARKLOOM_HAS_VECTOR_TYPES 1
#define QUARKLOOM_BODY [[gnu::always_inline]] inline
#define QUARKLOOM_HOST_LOOPS
#endif

// Whether this pass of the compiler makes code for the GPU.
#ifdef __CUDA_ARCH__
#define QUARKLOOM_ON_DEVICE 1
#else
#define QUARKLOOM_ON_DEVICE 0
#endif

// One binary uses the widest vectors of whichever processor runs it. Sanitized builds cannot.
#if defined(__x86_64__) && QUARKLOOM_HAS_VECTOR_TYPES && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define QUARKLOOM_FOR_EACH_VECTOR_UNIT \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define QUARKLOOM_FOR_EACH_VECTOR_UNIT
#endif

namespace quarkloom::kernels {
using Offset = std::ptrdiff_t;

#ifdef QUARKLOOM_CUDA
inline constexpr bool is_cuda_build = true;
#else
inline constexpr bool is_cuda_build = false;
#endif

// Plain loops would keep sums in memory, and so would a pack wider than the registers.
#if QUARKLOOM_HAS_VECTOR_TYPES
using WidePack [[gnu::vector_size(64)]] = double;
using NarrowPack [[gnu::vector_size(32)]] = double;
#else
using WidePack = double;
using NarrowPack = double;
#endif

inline bool has_wide_registers() {
#if defined(__x86_64__) && QUARKLOOM_HAS_VECTOR_TYPES
  return __builtin_cpu_supports("avx512f") != 0;
#else
  return false;
#endif
}

/// The threads of the calling warp, which run in lock step. On a CPU a thread is alone.
QUARKLOOM_BODY unsigned threads_of_warp() {
#if QUARKLOOM_ON_DEVICE
  return __activemask();
#else
  return 1;
#endif
}

QUARKLOOM_BODY bool any_in_warp([[maybe_unused]] unsigned threads, bool own) {
#if QUARKLOOM_ON_DEVICE
  return __any_sync(threads, own) != 0;
#else
  return own;
#endif
}

#ifdef __CUDACC__
[[maybe_unused]] static bool gpu_is_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

/// The execution space that launches on a Vendor's stream.
template <class Space>
Space space_on(void* stream) {
  return Space(static_cast<cudaStream_t>(stream));
}
#else
[[maybe_unused]] static bool gpu_is_present() { return false; }

template <class Space>
Space space_on(void* /*stream*/) {
  return {};
}
#endif
}  // namespace quarkloom::kernels
