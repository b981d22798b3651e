// study/study_inputs.hpp: one configuration's open files, for all stages of a study.
#pragma once
#include <map>
#include <memory>

#include "study/study.hpp"

namespace quarkloom::study {
class StudyInputs {
 public:
  /// As Method::open().
  StudyInputs(Study const& study, Config const& config, Times const& times, Problems& problems);

  /// Throws InputError if the files have changed for the worse since they were found to have
  /// `lattice`.
  StudyInputs(Study const& study, Config const& config, Times const& times, Lattice const& lattice);

  [[nodiscard]] ConfigInputs& of(int stage) const { return *stages_.at(stage); }

  /// Any tells the lattice, the time origin and the identity.
  [[nodiscard]] ConfigInputs const& first() const { return *stages_.begin()->second; }

  /// Throws InputError if a file has been written to since it was opened.
  [[nodiscard]] provenance::Fingerprints fingerprints() const;

 private:
  void open(Study const& study, Config const& config, Times const& times, Problems& problems);

  std::map<int, std::unique_ptr<ConfigInputs>> stages_;
};

/// Each once.
[[nodiscard]] std::vector<std::filesystem::path> input_paths(Study const& study,
                                                             Config const& config,
                                                             Times const& times);
}  // namespace quarkloom::study
