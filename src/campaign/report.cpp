#include "campaign/report.hpp"

#include <nlohmann/json.hpp>

#include "results/config_json.hpp"

namespace quarkloom::campaign {
std::string to_json(Report const& report) {
  auto const& statistics = report.statistics;
  nlohmann::ordered_json json{{"format_version", 2},
                              {"diagrams", report.diagrams},
                              {"time_pairs", report.time_pairs},
                              {"flops", flops_per_multiply_add * statistics.multiply_adds},
                              {"peak_bytes", statistics.traffic.peak_bytes},
                              {"evictions", statistics.traffic.evictions},
                              {"bytes_to_device", statistics.traffic.bytes_to_device},
                              {"bytes_to_host", statistics.traffic.bytes_to_host},
                              {"host_bytes", statistics.host_bytes},
                              {"reads", statistics.reads},
                              {"recomputations", statistics.recomputations},
                              {"tiles", report.tiles}};
  if (report.multiply_adds_unshared) {
    json["flops_without_sharing"] = flops_per_multiply_add * *report.multiply_adds_unshared;
    json["input_bytes"] = report.input_bytes;
    json["output_bytes"] = report.output_bytes;
    json["node_hours"] = report.node_hours;
  }
  if (report.seconds) {
    json["seconds"] = *report.seconds;
    json["worker_seconds"] = {{"working", report.stalls.working},
                              {"held_back", report.stalls.held_back},
                              {"waiting_for_files", report.stalls.unread},
                              {"waiting_for_others", report.stalls.dependent}};
    json["in_flight"] = report.concurrency.in_flight;
    json["prefetch"] = report.concurrency.prefetch;
    json["configs"] = {{"finished_before", report.finished_before},
                       {"written", report.written},
                       {"bad", report.bad},
                       {"left", report.left}};
  }
  return json.dump(2) + '\n';
}
}  // namespace quarkloom::campaign
