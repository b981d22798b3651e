// kernels/kmeans/warp_lock.hpp: a critical section for threads that may run in lock step.
#pragma once
#include "kernels/back_end/back_end.hpp"

namespace quarkloom::kernels {
/// Runs `section` once on each thread, under that thread's lock.
///
/// In lock step, a thread that leaves a loop waits there for the rest of its warp. If it held a
/// lock by then, they would spin for ever. So the section is inside the loop, and all leave
/// together by a vote, which also keeps the compiler from moving the section out.
///
/// Masks say which threads take part. A real thread sees only its own bit; a test passes a whole
/// warp.
template <class Threads, class Section>
QUARKLOOM_BODY void with_lock(Threads& threads, Section const& section) {
  for (unsigned waiting = threads.all(); threads.any(waiting);) {
    unsigned const holding = threads.try_lock(waiting);
    if (holding != 0) {
      threads.fence();
      section();
      threads.fence();
      threads.unlock(holding);
    }
    waiting &= ~holding;
  }
}
}  // namespace quarkloom::kernels
