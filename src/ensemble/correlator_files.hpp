// ensemble/correlator_files.hpp: correlators over an ensemble, from whatever files hold them.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/three_point/matrix_elements.hpp"
#include "ensemble/products.hpp"
#include "results/data_set.hpp"
#include "results/ensemble.hpp"
#include "study/selection.hpp"

namespace quarkloom::ensemble {
/// Messages name the options in the comments.
struct AnalysisInput {
  /// Outputs of `run` and collected ensembles in any order, or data sets as HDF5 or text.
  std::vector<std::filesystem::path> files;
  /// --correlator: a name, or for a data set a key that may hold {sink} and {source}. It may be
  /// empty if the files hold only one.
  std::string correlator;
  std::vector<std::string> operators;  // --operators: fill the pattern, or pick a sub-matrix
  std::optional<int> first_time;       // --first-time: the separation of a data set's first column
  std::optional<int> period;           // --period
  study::Selection exclude;            // --exclude: a data set's samples count from 1
  bool subtract_vacuum = true;         // --no-vacuum-subtraction turns it off
  std::optional<int> hadrons;          // --hadrons: in each of a data set's states
  /// --backward: even, odd or other for all of a data set, or even or odd for each operator.
  std::vector<std::string> backward;
  std::optional<int> label_columns;           // --label-columns, before the values of a plain table
  std::filesystem::path weights;              // --weights; may be empty
  std::vector<std::filesystem::path> tables;  // --table: the user's hadrons
  /// --three-point: a data set's key, which may hold {T}, {sink} and {source}.
  std::string three_point;
  std::string sink,
      source;  // --sink and --source: its two-point functions, as --correlator would name them
};

/// A two-point function that gives states of one end of a three-point function.
struct TwoPointChoice {
  std::string correlator;
  std::vector<std::string> operators;  // the part of it, or none for all

  auto operator<=>(TwoPointChoice const&) const = default;
};

/// Reads each file once, however many correlators are then loaded. All throw InputError.
class CorrelatorFiles {
 public:
  /// Only the `correlators` can be loaded, or all if there are none.
  CorrelatorFiles(AnalysisInput input, std::vector<std::string> const& correlators);

  /// Of the two-point functions in the files, or a data set's keys.
  [[nodiscard]] std::vector<std::string> const& names() const { return names_; }

  /// Configurations come by stream, in ascending order.
  /// Any `operators` take the place of --operators.
  [[nodiscard]] analysis::Data load(
      std::string const& correlator,
      std::optional<std::vector<std::string>> const& operators = {}) const;

  [[nodiscard]] std::vector<std::string> const& three_point_names() const {
    return three_point_names_;
  }
  [[nodiscard]] analysis::ThreePointData load_three_point(std::string const& correlator) const;

  /// For the sinks or the sources of a three-point function. Adds the operators that have none to
  /// `lacking`.
  [[nodiscard]] std::vector<TwoPointChoice> two_point_functions(
      analysis::ThreePointData const& data, physics::Side side,
      std::vector<std::string>& lacking) const;
  /// Of an operator, if the files record it.
  [[nodiscard]] std::optional<physics::Momentum> momentum(std::string const& name) const;

  /// The correlators of one hadron, of any species that one of `correlators` has in a product.
  [[nodiscard]] std::vector<std::string> singles_for(
      std::vector<std::string> const& correlators) const;

 private:
  AnalysisInput input_;
  std::variant<results::Ensemble, results::DataSet> content_;
  std::vector<std::string> names_, three_point_names_;
  Species species_;
};
}  // namespace quarkloom::ensemble
