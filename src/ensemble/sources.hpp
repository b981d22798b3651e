// ensemble/sources.hpp: the two halves of CorrelatorFiles, and what they share.
#pragma once
#include "ensemble/correlator_files.hpp"

namespace quarkloom::ensemble {
/// `names` are those of all correlators or keys, as CorrelatorFiles::names() gives them.
[[nodiscard]] analysis::Data load_from(results::Ensemble const& ensemble,
                                       std::vector<std::string> const& names,
                                       AnalysisInput const& input);
[[nodiscard]] analysis::Data load_from(results::DataSet const& set,
                                       std::vector<std::string> const& names,
                                       AnalysisInput const& input);

/// Checks --three-point, and lets --sink and --source stand for each other.
void complete_three_point(AnalysisInput& input);

/// A key's pattern, with these for {sink} and {source}.
[[nodiscard]] std::string filled(std::string_view pattern, std::string const& sink,
                                 std::string const& source);

/// All keys, with the samples of those that the `correlators` can mean, or of all.
[[nodiscard]] results::DataSet read_data_sets(AnalysisInput const& input,
                                              std::vector<std::string> const& correlators);

/// Fills in a data set's separations and time model, from the options and a table's header.
void set_times(AnalysisInput const& input, results::Samples const& samples, analysis::Data& data);

/// Those of --weights, or else any that the files record for data.configs. CorrelatorFiles applies
/// them.
void set_weights(AnalysisInput const& input, std::vector<double> recorded, analysis::Data& data);

/// The one of `names` that --correlator gives, or the only one. Throws InputError otherwise.
[[nodiscard]] std::string choose_correlator(AnalysisInput const& input,
                                            std::vector<std::string> const& names);

/// Those of `configs` that --exclude leaves. Throws InputError if it names others, or leaves none.
[[nodiscard]] std::vector<Config> kept_configs(AnalysisInput const& input,
                                               std::vector<Config> configs);
}  // namespace quarkloom::ensemble
