// results/operator_records.hpp: the labels that outputs and ensembles share.
#pragma once
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "hdf5/hdf5.hpp"
#include "results/output.hpp"

namespace quarkloom::results {
/// These store a list for each member, under `group`. One-point functions are left to the caller.
void write_operators(hdf5::Handle const& file, std::string const& group,
                     std::vector<OperatorRecord> const& operators);
/// All of a correlator but its name and values.
void write_correlator_labels(hdf5::Handle const& file, std::string const& group,
                             CorrelatorRecord const& correlator);
[[nodiscard]] CorrelatorRecord read_correlator_labels(hdf5::Handle const& file,
                                                      std::string const& group, std::string name);
void add_correlator_labels(Digest& digest, CorrelatorRecord const& correlator);

void write_identity(hdf5::Handle const& file, std::string const& group,
                    provenance::Identity const& identity);

/// Throws hdf5::Error if the lists do not fit together.
[[nodiscard]] std::vector<OperatorRecord> read_operators(hdf5::Handle const& file,
                                                         std::string const& group, bool has_traits);
[[nodiscard]] provenance::Identity read_identity(hdf5::Handle const& file,
                                                 std::string const& group);

/// Sets the attributes `backward` and `thermal` of a correlator's group.
void write_time_dependence(hdf5::Handle const& file, std::string const& group,
                           TimeDependence dependence);

/// "backward: meson, thermal: none", in the words of those attributes.
[[nodiscard]] std::string describe(TimeDependence dependence);

void add_traits(Digest& digest, physics::Traits const& traits);
}  // namespace quarkloom::results
