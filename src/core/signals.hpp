// core/signals.hpp: the signals by which a batch system or a user asks a run to stop.
#pragma once
#include <array>
#include <csignal>
#include <filesystem>

namespace quarkloom {
inline constexpr int status_work_left = 75;

enum class OnStopSignal : unsigned char {
  exit,  // at once, with status_work_left, since there is nothing to save yet
  note,  // for stop_was_signalled()
};

/// Handles SIGTERM, SIGUSR1 and SIGINT from now on.
void handle_stop_signals(OnStopSignal response);

[[nodiscard]] bool stop_was_signalled();

/// For long work that has nothing to save: throws std::runtime_error once a stop was signalled.
void throw_if_stopped();

/// From now on a write past `ulimit -f` fails like one to a full disk, where SIGXFSZ would kill.
void survive_file_size_limit();

/// While this lives, the usual signals that end a process remove the file first. One at a time.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::filesystem::path path);
  RemoveOnSignal(RemoveOnSignal const&) = delete;
  RemoveOnSignal& operator=(RemoveOnSignal const&) = delete;
  ~RemoveOnSignal();

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGPIPE, SIGXCPU, SIGXFSZ};

  std::filesystem::path path_;
  std::array<struct sigaction, signals.size()> before_{};
};
}  // namespace quarkloom
