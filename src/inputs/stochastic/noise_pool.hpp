// inputs/stochastic/noise_pool.hpp: the noises that some lines of one quark share, on one
// configuration.
#pragma once
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "inputs/stochastic/noise_file.hpp"
#include "inputs/times.hpp"

namespace quarkloom::inputs {
class NoisePool {
 public:
  /// Opens each noise. Throws InputError if one is faulty, or if they differ in their meaning.
  explicit NoisePool(PoolNeeds needs);

  [[nodiscard]] PoolNeeds const& needs() const { return needs_; }
  [[nodiscard]] NoiseFile const& first() const { return noises_.front().file; }
  [[nodiscard]] physics::SolutionShape shape() const;

  /// Adds a problem for each solution that is missing or faulty.
  void open_needed(Times const& times, Problems& problems);

  /// Noises by their hash, with their places.
  using KnownNoises = std::map<std::uint64_t, std::string>;

  /// Precedes convert(). Adds a problem for a noise whose modulus is not 1, that is known already
  /// in the part that the run uses, or that its solutions were not solved for.
  void read_noises(std::size_t vectors, KnownNoises& known, Problems& problems);

  /// As the members of Inputs.
  void read(DilutedRequest const& request, std::size_t vectors, std::span<Complex> staging) const;
  void convert(DilutedRequest const& request, std::size_t vectors, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* device) const;
  void add_fingerprints(provenance::Fingerprints& all) const;

 private:
  struct Solution {
    std::unique_ptr<files::ComplexArray> values;
    mutable std::atomic<std::uint64_t> hash;  // 0 until it has been read
  };

  struct Noise {
    int number;
    NoiseFile file;
    std::vector<Complex> values;
    std::map<std::pair<int, int>, Solution> solutions;  // by time projector and sink time

    [[nodiscard]] std::span<Complex const> slice(int time) const;
  };

  /// The noise, sink time and place of the first solution with each hash.
  struct Seen {
    std::mutex mutex;
    std::map<std::uint64_t, std::tuple<Noise const*, int, std::string>> solutions;
  };

  [[nodiscard]] Solution const& solution_for(DilutedRequest const& request) const;
  void compare_with(KnownNoises& known, Noise const& noise, std::size_t vectors) const;
  void check_pairing(Noise const& noise) const;
  void check(DilutedRequest const& request, std::span<Complex const> values,
             std::size_t vectors) const;
  /// Each writes row `spin` of the rotation. A solution's columns begin with that spin projector.
  void rotate_solution(physics::SpinMatrix const& rotation, int spin, std::size_t projector,
                       std::span<Complex const> values, std::span<Complex> block) const;
  void dilute_noise(physics::SpinMatrix const& rotation, int spin, DilutedRequest const& request,
                    std::size_t columns, std::span<Complex> block) const;
  void write_block(DilutedRequest const& request, int number, std::size_t columns,
                   std::span<Complex const> values, std::span<Complex> block) const;

  PoolNeeds needs_;
  std::vector<Noise> noises_;
  std::set<int> noise_times_;                           // where lines start
  std::map<std::pair<int, int>, std::set<int>> kinds_;  // of the lines that use each solution
  std::unique_ptr<Seen> seen_ = std::make_unique<Seen>();
};
}  // namespace quarkloom::inputs
