#include "kernels/back_end/kokkos_session.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

// Its header would bring nvcc to all of these tests.
namespace Kokkos {  // NOLINT(readability-identifier-naming)
bool is_initialized() noexcept;
}

namespace quarkloom::kernels::back_end_kokkos_session_tests {
namespace {
[[noreturn]] void start_and_finalize() {
  finalize_kokkos();
  use_kokkos().unlock();
  bool const was_started = Kokkos::is_initialized();
  finalize_kokkos();
  std::exit(was_started && !Kokkos::is_initialized() ? 0 : 1);
}

TEST(KokkosSession, CanEndBeforeTheProcessDoes) {
  if (!kokkos_can_start()) GTEST_SKIP() << "no GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(start_and_finalize(), testing::ExitedWithCode(0), "");
}
}  // namespace
}  // namespace quarkloom::kernels::back_end_kokkos_session_tests
