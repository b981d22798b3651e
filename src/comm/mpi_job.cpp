// Every MPI call. The default error handler ends the job, so no status needs checking.
//
// Rank 0 holds the counters and answers requests for them, since one-sided calls do not work
// between nodes in every MPI. No call waits for another rank inside MPI: that would spin, and on
// rank 0 it would leave a request unanswered for whose sender it may be waiting.
#include "comm/job.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

namespace quarkloom::comm {
namespace {
constexpr int request_tag = 1;
constexpr int reply_tag = 2;

using Request = std::array<std::int64_t, 2>;  // a counter, and the amount to add

/// Pauses that grow, so that a short wait ends soon and a long one costs little.
class Backoff {
 public:
  void sleep() {
    std::this_thread::sleep_for(pause_);
    pause_ = std::min(pause_ * 3 / 2, std::chrono::microseconds(1000));
  }

 private:
  std::chrono::microseconds pause_{10};
};

class MpiJob final : public Job {
 public:
  MpiJob() {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &thread_support_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    int length = 0;
    MPI_Get_processor_name(node_.data(), &length);
    node_.resize(length);
  }
  MpiJob(MpiJob const&) = delete;
  MpiJob& operator=(MpiJob const&) = delete;

  ~MpiJob() override {
    barrier();
    server_ = {};
    MPI_Finalize();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] std::string node() const override { return node_; }

  std::vector<std::string> gather(std::string const& message,
                                  std::function<void()> const& meanwhile) override {
    int const length = static_cast<int>(message.size());
    std::vector<int> lengths(size_);
    wait(start(MPI_Iallgather, &length, 1, MPI_INT, lengths.data(), 1, MPI_INT), meanwhile);
    std::vector<int> starts(size_ + 1);
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    std::string all(starts.back(), '\0');
    wait(start(MPI_Iallgatherv, message.data(), length, MPI_CHAR, all.data(), lengths.data(),
               starts.data(), MPI_CHAR));
    std::vector<std::string> messages;
    messages.reserve(size_);
    for (int rank = 0; rank < size_; ++rank)
      messages.push_back(all.substr(starts[rank], lengths[rank]));
    return messages;
  }

  void make_counters(std::size_t count) override {
    barrier();  // until the old counters are out of use
    server_ = {};
    counters_.assign(rank_ == 0 ? count : 0, 0);
    // The calling thread can be held up for seconds by one file.
    if (rank_ == 0 && size_ > 1 && thread_support_ >= MPI_THREAD_SERIALIZED) {
      server_ = std::jthread([this](std::stop_token const& stop) {
        for (Backoff backoff; !stop.stop_requested(); backoff.sleep()) {
          if (answer_requests()) backoff = {};
        }
      });
    }
    barrier();
  }

  std::int64_t add(std::size_t counter, std::int64_t amount) override {
    Request const request{static_cast<std::int64_t>(counter), amount};
    if (rank_ == 0) {
      std::scoped_lock const lock(mutex_);
      return apply(request);
    }
    std::int64_t before = 0;
    auto const reply = start(MPI_Irecv, &before, 1, MPI_INT64_T, 0, reply_tag);
    wait(start(MPI_Isend, request.data(), 2, MPI_INT64_T, 0, request_tag));
    wait(reply);
    return before;
  }

  void serve() override { answer_requests(); }

 private:
  /// Starts a nonblocking call among all ranks.
  template <class Call, class... Arguments>
  MPI_Request start(Call call, Arguments... arguments) {
    std::scoped_lock const lock(mutex_);
    MPI_Request request = MPI_REQUEST_NULL;
    call(arguments..., MPI_COMM_WORLD, &request);
    return request;
  }

  bool is_done(MPI_Request& request) {
    std::scoped_lock const lock(mutex_);
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }

  void wait(MPI_Request request, std::function<void()> const& meanwhile = {}) {
    for (Backoff backoff; !is_done(request); backoff.sleep()) {
      answer_requests();
      if (meanwhile) meanwhile();
    }
  }

  void barrier() { wait(start(MPI_Ibarrier)); }

  std::int64_t apply(Request const& request) {
    auto& counter = counters_.at(request[0]);
    return std::exchange(counter, counter + request[1]);
  }

  /// Returns whether there was one. At most one for each rank, so that rank 0 gets its own turn.
  bool answer_requests() {
    if (rank_ != 0) return false;
    std::scoped_lock const lock(mutex_);
    for (int answered = 0; answered < size_; ++answered) {
      int has_arrived = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, request_tag, MPI_COMM_WORLD, &has_arrived, &status);
      if (has_arrived == 0) return answered > 0;
      Request request{};
      MPI_Recv(request.data(), 2, MPI_INT64_T, status.MPI_SOURCE, request_tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      // The sender has posted its receive already.
      std::int64_t const before = apply(request);
      MPI_Send(&before, 1, MPI_INT64_T, status.MPI_SOURCE, reply_tag, MPI_COMM_WORLD);
    }
    return true;
  }

  int rank_ = 0, size_ = 1, thread_support_ = MPI_THREAD_SINGLE;
  std::string node_ = std::string(MPI_MAX_PROCESSOR_NAME, '\0');
  std::mutex mutex_;  // over MPI and the counters
  std::vector<std::int64_t> counters_;
  std::jthread server_;
};
}  // namespace

std::unique_ptr<Job> make_mpi_job() { return std::make_unique<MpiJob>(); }
}  // namespace quarkloom::comm
