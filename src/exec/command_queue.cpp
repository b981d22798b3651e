#include "exec/command_queue.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace quarkloom::exec {
namespace {
constexpr double seconds_per_observation = 0.004;  // for each worker

constexpr std::chrono::milliseconds readers_patience{10};

double seconds(std::chrono::steady_clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}
}  // namespace

CommandQueue::CommandQueue(std::size_t slots, int workers, int buffers, Throttle throttle)
    : commands_(slots),
      slots_(slots),
      free_buffers_(buffers),
      throttle_(throttle),
      since_(workers) {
  for (auto& each : slots_) {
    each.on_done.reserve(slots);
    each.on_retired.reserve(slots);
  }
  ready_.reserve(slots);
  std::iota(free_buffers_.rbegin(), free_buffers_.rend(), 0);
}

bool CommandQueue::has_task() const {
  return !ready_.empty() && ready_.front() < oldest_ + throttle_.setting().in_flight;
}

bool CommandQueue::may_read() const {
  return unread_ > 0 && !free_buffers_.empty() && buffers_in_use_ < throttle_.setting().prefetch;
}

void CommandQueue::wake() {
  if (is_over()) {
    for (auto* threads : {&for_workers_, &for_readers_, &for_issuer_}) threads->notify_all();
    return;
  }
  if (idle_workers_ > 0 && has_task()) for_workers_.notify_one();
  if (may_read()) for_readers_.notify_one();
  // The issuer refills in bursts, so that it seldom takes a core from a worker.
  if (issuer_waits_ && 4 * (next_ - oldest_) <= 3 * slots_.size()) for_issuer_.notify_one();
}

Command& CommandQueue::open() {
  std::unique_lock lock(mutex_);
  issuer_waits_ = true;
  for_issuer_.wait(lock, [&] { return is_abandoned_ || next_ - oldest_ < slots_.size(); });
  issuer_waits_ = false;
  if (is_abandoned_) throw Abandoned();
  return command(next_);
}

void CommandQueue::submit() {
  std::scoped_lock const lock(mutex_);
  Ticket const ticket = next_++;
  Slot& own = slot(ticket);
  own.unmet = 1;
  own.parts_started = own.parts_done = 0;
  own.is_done = false;
  auto const wait_in = [&](std::vector<Ticket>& list) {
    if (!list.empty() && list.back() == ticket) return;
    list.push_back(ticket);
    ++own.unmet;
  };
  auto const& waits = command(ticket).waits;
  if (waits.all_until >= oldest_) wait_in(slot(waits.all_until).on_retired);
  for (Ticket const other : waits.each) {
    if (other >= oldest_ && other > waits.all_until && !slot(other).is_done)
      wait_in(slot(other).on_done);
  }
  own.is_unread = command(ticket).kind == Command::Kind::read;
  if (own.is_unread) {
    ++unread_;
  } else {
    meet(ticket);
  }
  wake();
}

void CommandQueue::close() {
  std::scoped_lock const lock(mutex_);
  is_closed_ = true;
  wake();
}

void CommandQueue::fail(std::exception_ptr error) {
  std::scoped_lock const lock(mutex_);
  if (!is_abandoned_) error_ = std::move(error);
  is_abandoned_ = true;
  wake();
}

void CommandQueue::abandon() { fail(nullptr); }

void CommandQueue::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

void CommandQueue::meet(Ticket ticket) {
  if (--slot(ticket).unmet > 0) return;
  ready_.push_back(ticket);
  std::ranges::push_heap(ready_, std::greater{});
}

std::optional<CommandQueue::Task> CommandQueue::next_read(std::optional<Task> const& done) {
  std::unique_lock lock(mutex_);
  if (done && done->command != nullptr) {
    slot(done->ticket).is_unread = false;
    meet(done->ticket);
  }
  wake();
  if (!for_readers_.wait_for(lock, readers_patience, [&] { return is_over() || may_read(); }))
    return Task{};
  if (is_over()) return {};
  next_read_ = std::max(next_read_, oldest_);
  while (command(next_read_).kind != Command::Kind::read) ++next_read_;
  Ticket const ticket = next_read_++;
  --unread_;
  ++buffers_in_use_;
  slot(ticket).buffer = free_buffers_.back();
  free_buffers_.pop_back();
  wake();
  return Task{ticket, &command(ticket), 0, slot(ticket).buffer};
}

void CommandQueue::complete(Task const& task) {
  Slot& own = slot(task.ticket);
  if (++own.parts_done < task.command->parts) return;
  own.is_done = true;
  if (task.command->kind == Command::Kind::read) {
    free_buffers_.push_back(own.buffer);
    --buffers_in_use_;
  }
  for (Ticket const other : own.on_done) meet(other);
  own.on_done.clear();
  for (; oldest_ < next_ && slot(oldest_).is_done; ++oldest_) {
    for (Ticket const other : slot(oldest_).on_retired) meet(other);
    slot(oldest_).on_retired.clear();
  }
}

double& CommandQueue::cause_of_idling() {
  Ticket const end = std::min(next_, oldest_ + throttle_.setting().in_flight);
  for (Ticket ticket = oldest_; ticket < end; ++ticket) {
    if (slot(ticket).is_unread) return recent_stalls_.unread;
  }
  return ready_.empty() ? recent_stalls_.dependent : recent_stalls_.held_back;
}

std::optional<CommandQueue::Task> CommandQueue::next_task(std::optional<Task> const& done,
                                                          int worker) {
  auto now = Clock::now();
  std::unique_lock lock(mutex_);
  if (done) {
    recent_stalls_.working += seconds(now - since_[worker]);
    recent_stalls_.cost += done->command->cost / done->command->parts;
    complete(*done);
  }
  if (recent_stalls_.total() >= seconds_per_observation * since_.size()) {
    throttle_.observe(recent_stalls_);
    all_stalls_ += std::exchange(recent_stalls_, {});
  }
  while (!is_over() && !has_task()) {
    wake();
    double& cause = cause_of_idling();
    ++idle_workers_;
    for_workers_.wait(lock);
    --idle_workers_;
    auto const before = std::exchange(now, Clock::now());
    cause += seconds(now - before);
  }
  if (is_over()) {
    all_stalls_ += std::exchange(recent_stalls_, {});
    wake();
    return {};
  }
  Ticket const ticket = ready_.front();
  Task const task{ticket, &command(ticket), slot(ticket).parts_started++, slot(ticket).buffer};
  if (task.part + 1 == task.command->parts) {
    std::ranges::pop_heap(ready_, std::greater{});
    ready_.pop_back();
  }
  wake();
  since_[worker] = now;
  return task;
}
}  // namespace quarkloom::exec
