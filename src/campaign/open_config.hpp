// campaign/open_config.hpp: a configuration's inputs and results, as one rank finds them now.
#pragma once
#include <optional>

#include "campaign/result_store.hpp"
#include "campaign/status.hpp"
#include "study/study_inputs.hpp"

namespace quarkloom::campaign {
class OpenConfig {
 public:
  /// Throws InputError if they are no longer as the status found them.
  OpenConfig(study::Study const& study, CampaignStatus const& status, std::size_t index);
  OpenConfig(OpenConfig const&) = delete;
  OpenConfig& operator=(OpenConfig const&) = delete;

  [[nodiscard]] Config const& config() const { return work_->config; }
  [[nodiscard]] study::StudyInputs const& inputs() const { return inputs_; }
  [[nodiscard]] bool is_finished() const { return store_.is_finished(); }

  /// The quantities that an earlier output has need not be among the values.
  void save(results::PairValues values);

  /// Writes the output if these values, the checkpoints and the earlier output hold all the pairs,
  /// and otherwise saves them. Returns whether there is an output.
  bool complete(results::PairValues values);

 private:
  /// Throws InputError if a file has been written to meanwhile.
  [[nodiscard]] provenance::Fingerprints fingerprints() const;
  [[nodiscard]] std::vector<std::filesystem::path> input_paths() const;

  study::Study const* study_;
  CampaignStatus::Unfinished const* work_;
  Stamps stamps_;
  study::StudyInputs inputs_;
  ResultStore store_;
  std::optional<ResultStore::Existing> earlier_;
  std::optional<EarlierValues> earlier_values_;
};
}  // namespace quarkloom::campaign
