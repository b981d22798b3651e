// core/signals.hpp: the signals by which a batch system or a user asks a run to stop.
#pragma once

namespace quarkloom {
inline constexpr int status_work_left = 75;

enum class OnStopSignal : unsigned char {
  exit,  // at once, with status_work_left, since there is nothing to save yet
  note,  // for stop_was_signalled()
};

/// Handles SIGTERM, SIGUSR1 and SIGINT from now on.
void handle_stop_signals(OnStopSignal response);

[[nodiscard]] bool stop_was_signalled();

/// From now on a write past `ulimit -f` fails like one to a full disk, where SIGXFSZ would kill.
void survive_file_size_limit();
}  // namespace quarkloom
