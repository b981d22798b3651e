// comm/together.hpp: lets all ranks fail as one, so that none waits for another for ever.
#pragma once
#include <exception>
#include <functional>

#include "comm/job.hpp"

namespace quarkloom::comm {
/// Collective. If any rank has an error, every rank throws that of the lowest: as an InputError,
/// a std::bad_alloc or a std::system_error if it was one, and otherwise as a std::runtime_error.
void agree_on(Job& job, std::exception_ptr const& error,
              std::function<void()> const& meanwhile = {});

/// Collective. Runs `step`, which must not be collective itself, and agrees on its outcome.
void together(Job& job, std::function<void()> const& step);
}  // namespace quarkloom::comm
