#include "core/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace quarkloom {
namespace {
std::atomic<bool> was_signalled = false;

void note(int /*signal*/) { was_signalled = true; }
void leave(int /*signal*/) { _exit(status_work_left); }
}  // namespace

void handle_stop_signals(OnStopSignal response) {
  struct sigaction action{};
  action.sa_handler = response == OnStopSignal::exit ? leave : note;
  action.sa_flags = SA_RESTART;
  for (int const signal : {SIGTERM, SIGUSR1, SIGINT}) sigaction(signal, &action, nullptr);
}

bool stop_was_signalled() { return was_signalled; }

// A child would inherit SIG_IGN, and might then succeed with a truncated file.
void survive_file_size_limit() {
  std::signal(SIGXFSZ, [](int /*signal*/) {});
}
}  // namespace quarkloom
