// exec/command_queue.hpp: the commands that are issued but not finished, and who may do which.
// Thread-safe.
#pragma once
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "exec/command.hpp"
#include "exec/throttle.hpp"

namespace quarkloom::exec {
/// Thrown to the issuer when the run ends early.
struct Abandoned : std::exception {};

class CommandQueue {
 public:
  struct Task {
    memory::Ticket ticket = 0;
    Command const* command = nullptr;
    int part = 0;
    int buffer = 0;  // of a read: which one holds the raw values
  };

  CommandQueue(std::size_t slots, int workers, int buffers, Throttle throttle);

  [[nodiscard]] std::span<Command> commands() { return commands_; }

  // For the issuer.
  Command& open();
  void submit();
  void close();

  /// For a reader: reports the read `done`, if any, and waits for the next. Empty at the end, and
  /// without a command if a few milliseconds pass first.
  std::optional<Task> next_read(std::optional<Task> const& done);

  /// Likewise for a worker, who waits for as long as it takes. The oldest ready command goes first.
  std::optional<Task> next_task(std::optional<Task> const& done, int worker);

  /// Ends the run. The first failure is the one that rethrow() throws.
  void fail(std::exception_ptr error);

  /// Ends the run without a failure.
  void abandon();

  // Once all threads have ended.
  void rethrow() const;
  [[nodiscard]] Stalls const& stalls() const { return all_stalls_; }
  [[nodiscard]] Throttle const& throttle() const { return throttle_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Ticket = memory::Ticket;

  struct Slot {
    int unmet = 0;  // the dependency counter
    int parts_started = 0, parts_done = 0;
    int buffer = 0;
    bool is_unread = false, is_done = false;
    std::vector<Ticket> on_done;     // commands that wait for this one
    std::vector<Ticket> on_retired;  // commands that wait for this and all before it
  };

  Slot& slot(Ticket ticket) { return slots_[ticket % slots_.size()]; }
  Command& command(Ticket ticket) { return commands_[ticket % commands_.size()]; }
  [[nodiscard]] bool is_over() const { return is_abandoned_ || (is_closed_ && oldest_ == next_); }
  [[nodiscard]] bool has_task() const;
  [[nodiscard]] bool may_read() const;
  double& cause_of_idling();
  void meet(Ticket ticket);
  void complete(Task const& task);
  void wake();

  std::mutex mutex_;
  std::condition_variable for_workers_, for_readers_, for_issuer_;
  std::vector<Command> commands_;
  std::vector<Slot> slots_;
  Ticket oldest_ = 1, next_ = 1, next_read_ = 1;
  std::vector<Ticket> ready_;  // a heap
  std::vector<int> free_buffers_;
  int buffers_in_use_ = 0;
  int unread_ = 0;  // reads that are issued but not started
  int idle_workers_ = 0;
  bool is_closed_ = false, is_abandoned_ = false, issuer_waits_ = false;
  std::exception_ptr error_;

  Throttle throttle_;
  std::vector<Clock::time_point> since_;  // when each worker took its task
  Stalls recent_stalls_, all_stalls_;
};
}  // namespace quarkloom::exec
