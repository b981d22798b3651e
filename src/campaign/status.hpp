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
    int config = 0;
    std::vector<schedule::TimePair> saved;  // sorted
  };

  study::Lattice lattice;
  std::vector<Unfinished> unfinished;
  std::size_t finished = 0;
  std::size_t damaged_checkpoints = 0;
  std::vector<int> in_doubt;  // configurations; see campaign/sampled_record.hpp
  std::vector<int> bad;       // configurations
  Problems problems;          // of those
};

/// Collective; the ranks share out the configurations. A plan looks at the inputs alone, and reads
/// no tensor. Throws InputError if every configuration is bad, if one conflicts with finished work,
/// or if a plan meets any fault.
[[nodiscard]] CampaignStatus find_status(study::Study const& study, Purpose purpose,
                                         comm::Job& job);
}  // namespace quarkloom::campaign
