// comm/job.hpp: the processes of one run. Only the thread that made a Job may use it.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace quarkloom::comm {
class Job {
 public:
  Job() = default;
  Job(Job const&) = delete;
  Job& operator=(Job const&) = delete;
  virtual ~Job() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  [[nodiscard]] virtual std::string node() const = 0;

  /// Collective. Every rank's message, in order. Calls `meanwhile` while it waits for the others.
  virtual std::vector<std::string> gather(std::string const& message,
                                          std::function<void()> const& meanwhile = {}) = 0;

  /// Collective. Makes counters that all ranks share, set to zero.
  virtual void make_counters(std::size_t count) = 0;

  /// Adds to a counter, and returns what it was. The other ranks need not take part.
  virtual std::int64_t add(std::size_t counter, std::int64_t amount) = 0;

  /// To be called often. With an MPI that allows no second thread, rank 0 answers the others'
  /// add() only here and in collective calls.
  virtual void serve() = 0;
};

[[nodiscard]] bool has_mpi();

[[nodiscard]] std::unique_ptr<Job> make_single_job();

/// Exists in builds with MPI. Starts MPI, and its destructor ends it.
[[nodiscard]] std::unique_ptr<Job> make_mpi_job();

/// The ranks that a launcher started, or else this process alone. At most one in a process.
[[nodiscard]] std::unique_ptr<Job> join_job();

/// This rank's turn among those on its node that give the same key, and their number.
struct Neighbours {
  int turn = 0, count = 1;
};

/// Collective.
[[nodiscard]] Neighbours neighbours(Job& job, std::string const& key);

/// Collective. This rank's share of the cores that it has in common with others; at least 1.
[[nodiscard]] int share_of_cores(Job& job);
}  // namespace quarkloom::comm
