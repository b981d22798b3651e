// formats/input_writer.hpp: writes input files that fit in memory, for samples and tests.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "physics/boundary.hpp"
#include "physics/dilution.hpp"
#include "physics/operator.hpp"
#include "physics/spin.hpp"

namespace quarkloom::formats {
struct PerambulatorData {
  physics::Geometry geometry;
  physics::GammaBasis basis = physics::GammaBasis::dirac_pauli;  // that of the values
  /// By source time: [dt, sink spin, source spin, sink vector, source vector], with 1 to nt rows.
  std::map<int, std::vector<Complex>> sources;
  std::string eigenvectors_id;  // not stored if empty
};

struct ElementalData {
  int nt = 0;
  int vectors = 0;
  std::map<physics::Elemental, std::vector<Complex>> elementals;  // [t, i, j] or [t, i, j, k]
  std::string eigenvectors_id;                                    // not stored if empty
  bool declares_derivatives = false;
};

struct InsertedData {
  struct Rows {
    std::vector<int> times;
    std::vector<Complex> values;  // [row, spin, spin, vector, vector]
  };

  physics::Geometry geometry;
  physics::GammaBasis basis = physics::GammaBasis::dirac_pauli;
  std::map<std::string, Rows> lines;  // by inserted_path()
  std::string eigenvectors_id;        // not stored if empty
};

struct SolutionData {
  physics::Geometry geometry;
  physics::GammaBasis basis = physics::GammaBasis::dirac_pauli;
  physics::Dilution dilution;
  std::map<int, std::vector<Complex>> noises;  // [t, spin, vector]
  /// By noise, time projector and sink time: [sink spin, spin projector, sink vector, vector
  /// projector].
  std::map<std::array<int, 3>, std::vector<Complex>> solutions;
  std::string eigenvectors_id;  // not stored if empty
};

/// These store the values as they are, in double precision, and treat folders and existing files as
/// write_output() does. They throw std::invalid_argument if an array's size does not fit.
void write_perambulators(std::filesystem::path const& path, PerambulatorData const& data,
                         bool overwrite = false);
void write_inserted(std::filesystem::path const& path, InsertedData const& data,
                    bool overwrite = false);
void write_solutions(std::filesystem::path const& path, SolutionData const& data,
                     bool overwrite = false);
void write_elementals(std::filesystem::path const& path, ElementalData const& data,
                      bool overwrite = false);
}  // namespace quarkloom::formats
