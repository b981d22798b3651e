// campaign/campaign.hpp: the ranks work through the configurations that are unfinished.
#pragma once
#include <chrono>
#include <vector>

#include "campaign/compile.hpp"
#include "campaign/report.hpp"
#include "campaign/status.hpp"
#include "campaign/stop_monitor.hpp"
#include "comm/job.hpp"

namespace quarkloom::campaign {
struct Campaign {
  study::Study const& study;
  CampaignStatus const& status;
  std::vector<Task> const& tasks;                // of each stage
  std::vector<study::Compiled> const& compiled;  // likewise, for all its quantities
  study::Options const& options;
  std::chrono::steady_clock::time_point start;
};

/// Collective. Adds what all ranks did to `report`. A configuration with bad input is reported on
/// the console and left; any other failure stops every rank, and is thrown once all have saved
/// their work.
void carry_out(Campaign const& campaign, comm::Job& job, kernels::Device& device,
               Console const& console, Report& report);
}  // namespace quarkloom::campaign
