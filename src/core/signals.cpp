#include "core/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <stdexcept>
#include <utility>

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

namespace {
std::atomic<char const*> doomed = nullptr;

void remove_and_end(int signal) {
  unlink(doomed);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}
}  // namespace

RemoveOnSignal::RemoveOnSignal(std::filesystem::path path) : path_(std::move(path)) {
  doomed = path_.c_str();
  for (std::size_t k = 0; k < signals.size(); ++k) {
    sigaction(signals[k], nullptr, &before_[k]);
    // One that is ignored, as under nohup, stays so.
    if (before_[k].sa_handler == SIG_DFL) std::signal(signals[k], remove_and_end);
  }
}

RemoveOnSignal::~RemoveOnSignal() {
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k], &before_[k], nullptr);
}

void throw_if_stopped() {
  if (stop_was_signalled()) throw std::runtime_error("a signal stopped the work");
}
}  // namespace quarkloom
