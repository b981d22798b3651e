// driver/feed.hpp: one configuration's open files, of whichever kind a study has.
#pragma once
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "driver/study.hpp"
#include "exec/executor.hpp"
#include "io/file_watch.hpp"
#include "io/output.hpp"
#include "point/site_summer.hpp"

namespace quarkloom::driver {
/// All that was decided about a study before its work.
struct Compiled {
  exec::Program program;
  point::Slicing slicing;  // of a point-to-all study
};

struct Machine {
  Compiled const& compiled;
  kernels::Device& device;
  exec::Executor& executor;
};

/// What the files say of their lattice.
struct Lattice {
  io::Geometry geometry;
  point::Triple box{};  // only propagators have one

  bool operator==(Lattice const&) const = default;
};

/// The files that a study reads.
[[nodiscard]] std::vector<std::filesystem::path> input_paths(Study const& study, int config);

class Feed : public exec::Loader {
 public:
  /// Adds every fault in the files' metadata to `problems`. If there is one, the feed is of no use.
  [[nodiscard]] static std::unique_ptr<Feed> open(Study const& study, int config,
                                                  Problems& problems);

  /// Throws InputError if the files have changed for the worse since a survey found `lattice`.
  [[nodiscard]] static std::unique_ptr<Feed> reopen(Study const& study, int config,
                                                    Lattice const& lattice);

  [[nodiscard]] virtual Lattice lattice() const = 0;

  /// The time slice that the study's times count from.
  [[nodiscard]] virtual int time_origin() const { return 0; }

  /// Adds the configuration and its lattice to a deck's identity.
  [[nodiscard]] virtual io::Identity identify(io::Identity deck) const = 0;

  /// The hashes of every value that compute() has used so far, without origins and stamps.
  [[nodiscard]] virtual io::Fingerprints fingerprints() const = 0;

  /// As Executor::run().
  virtual exec::Outcome compute(Machine const& machine, std::span<schedule::TimePair const> pairs,
                                exec::Receiver const& receiver,
                                exec::Heartbeat const& heartbeat) = 0;

  /// Throws InputError if a file has been written to since it was opened.
  void require_unchanged() const;

 protected:
  Feed(Study const& study, int config);

 private:
  std::vector<io::FileWatch> watches_;
};
}  // namespace quarkloom::driver
