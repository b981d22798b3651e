#include "comm/job.hpp"

#include <algorithm>
#include <utility>

#include "comm/launcher.hpp"
#include "core/machine.hpp"

namespace quarkloom::comm {
namespace {
class SingleJob final : public Job {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] std::string node() const override { return {}; }

  std::vector<std::string> gather(std::string const& message,
                                  std::function<void()> const& /*meanwhile*/) override {
    return {message};
  }
  void make_counters(std::size_t count) override { counters_.assign(count, 0); }
  std::int64_t add(std::size_t counter, std::int64_t amount) override {
    return std::exchange(counters_.at(counter), counters_.at(counter) + amount);
  }
  void serve() override {}

 private:
  std::vector<std::int64_t> counters_;
};
}  // namespace

std::unique_ptr<Job> make_single_job() { return std::make_unique<SingleJob>(); }

#ifdef QUARKLOOM_MPI
bool has_mpi() { return true; }

// Starting MPI without a launcher is slow, and fails outright on some login nodes.
std::unique_ptr<Job> join_job() { return is_launched() ? make_mpi_job() : make_single_job(); }
#else
bool has_mpi() { return false; }

std::unique_ptr<Job> join_job() { return make_single_job(); }
#endif

Neighbours neighbours(Job& job, std::string const& key) {
  std::string const own = job.node() + '\n' + key;
  auto const all = job.gather(own);
  return {static_cast<int>(std::count(all.begin(), all.begin() + job.rank(), own)),
          static_cast<int>(std::ranges::count(all, own))};
}

int share_of_cores(Job& job) {
  auto const [turn, sharers] = neighbours(job, affinity_mask());
  return std::max(1, (available_cores() + sharers - 1 - turn) / sharers);
}
}  // namespace quarkloom::comm
