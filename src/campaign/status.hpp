// campaign/status.hpp: the state of every configuration, found before any work.
#pragma once
#include <vector>

#include "comm/job.hpp"
#include "schedule/passes.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
enum class Purpose : std::uint8_t { plan, run, overwrite };

struct CampaignStatus {
  struct Unfinished {
    Config config;
    study::Times times;
    study::Times needed;                    // those whose inputs are opened
    std::vector<schedule::TimePair> saved;  // sorted
    std::vector<schedule::TimePair>
        partial;              // likewise; an earlier output has all but some quantities
    std::size_t lacking = 0;  // which of the lists below those are
  };

  std::vector<std::vector<std::size_t>> lacking;
  study::Lattice lattice;
  std::vector<Unfinished> unfinished;
  std::size_t finished = 0;
  std::size_t damaged_checkpoints = 0;
  std::vector<Config> in_doubt;  // see campaign/sampled_record.hpp
  std::vector<Config> bad;
  Problems problems;  // of those
};

/// Collective; the ranks share out the configurations. A plan looks at the inputs alone, and reads
/// no tensor. Throws InputError if every configuration is bad, if one conflicts with finished work,
/// or if a plan meets any fault.
[[nodiscard]] CampaignStatus find_status(study::Study const& study, Purpose purpose,
                                         comm::Job& job);
}  // namespace quarkloom::campaign
