// kernels/back_end/back_end.hpp: all that differs between a build for CPUs and one for GPUs.
//
// No other source names a GPU compiler's macros. A further back end needs its
// branches here, and a Vendor (kernels/contraction/gpu/vendor.hpp).
#pragma once
#include <cstddef>
#include <cstring>

#include "core/vector_units.hpp"

// nvcc lacks GCC's vector types, even in host code.
#ifdef __CUDACC__
#define QUARKLOOM_HAS_VECTOR_TYPES 0
#undef QUARKLOOM_FOR_EACH_VECTOR_UNIT
#define QUARKLOOM_FOR_EACH_VECTOR_UNIT
#define QUARKLOOM_BODY __host__ __device__ __forceinline__
#define QUARKLOOM_UNROLL _Pragma("unroll")
#define QUARKLOOM_KEEP_LOOP _Pragma("unroll 1")
#else
#define QUARKLOOM_HAS_VECTOR_TYPES 1
#define QUARKLOOM_BODY [[gnu::always_inline]] inline
#define QUARKLOOM_UNROLL
#define QUARKLOOM_KEEP_LOOP
#endif

// Whether this pass of the compiler makes code for the GPU.
#ifdef __CUDA_ARCH__
#define QUARKLOOM_ON_DEVICE 1
#define QUARKLOOM_GENERATION __CUDA_ARCH__
#else
#define QUARKLOOM_ON_DEVICE 0
#define QUARKLOOM_GENERATION 0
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

/// Flips a bit, and so leaves a GPU's arithmetic units to the products.
QUARKLOOM_BODY double negate_if(bool negate, double x) {
#if QUARKLOOM_ON_DEVICE
  return __hiloint2double(__double2hiint(x) ^ (int(negate) << 31), __double2loint(x));
#else
  return negate ? -x : x;
#endif
}

/// Tells the compiler that an address is in a team's scratch memory, which has faster instructions
/// and shorter addresses. Kokkos's arithmetic on it hides that.
QUARKLOOM_BODY void* in_scratch_memory(void* address) {
#if QUARKLOOM_ON_DEVICE
  return __cvta_shared_to_generic(__cvta_generic_to_shared(address));
#else
  return address;
#endif
}

/// Starts to copy 16 bytes into a team's scratch memory, or zeros unless `is_wanted`. They are
/// there once the thread has awaited its copies.
QUARKLOOM_BODY void start_copy(void* to, void const* from, bool is_wanted) {
#if QUARKLOOM_GENERATION >= 800
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                   unsigned(__cvta_generic_to_shared(to))),
               "l"(from), "r"(is_wanted ? 16 : 0));
#elif QUARKLOOM_ON_DEVICE
  *static_cast<double2*>(to) = is_wanted ? *static_cast<double2 const*>(from) : double2{};
#else
  is_wanted ? std::memcpy(to, from, 16) : std::memset(to, 0, 16);
#endif
}

QUARKLOOM_BODY void await_copies() {
#if QUARKLOOM_GENERATION >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

inline constexpr bool has_tensor_cores = QUARKLOOM_GENERATION >= 800;

/// Adds to a thread's four entries of a block of 16 x 8; see gpu/tile_product.hpp. With tensor
/// cores a warp calls this together, and thread 4 g + t brings inner index t of the rows g and g +
/// 8 and of column g. Without, a thread brings one inner index of its own two rows and two columns.
QUARKLOOM_BODY void add_block_product(double* sums, double upper, double lower, double column,
                                      [[maybe_unused]] double next_column) {
#if QUARKLOOM_GENERATION >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(upper), "d"(lower), "d"(column));
#elif QUARKLOOM_GENERATION >= 800
  for (int half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
                 : "d"(half == 0 ? upper : lower), "d"(column));
  }
#else
  sums[0] += upper * column;
  sums[1] += upper * next_column;
  sums[2] += lower * column;
  sums[3] += lower * next_column;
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
