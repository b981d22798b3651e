// inputs/perambulator_file.hpp: one quark's perambulators on one configuration, in any format.
#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/stores.hpp"
#include "inputs/blank_rows.hpp"
#include "inputs/inputs.hpp"
#include "inputs/line_gaps.hpp"
#include "inputs/spin_rotation.hpp"
#include "inputs/times.hpp"

namespace quarkloom::inputs {
class PerambulatorFile {
 public:
  /// Opens the file and reads its attributes. Throws InputError with every fault in those.
  explicit PerambulatorFile(QuarkNeeds quark);

  [[nodiscard]] QuarkNeeds const& quark() const { return quark_; }
  [[nodiscard]] int nt() const { return found_.nt; }
  [[nodiscard]] physics::Boundary boundary() const { return found_.boundary; }
  [[nodiscard]] physics::GammaBasis basis() const { return found_.basis; }
  [[nodiscard]] std::string const& eigenvectors_id() const { return found_.eigenvectors_id; }

  /// The source times in the file, sorted.
  [[nodiscard]] std::vector<int> const& source_times() const { return found_.source_times; }

  /// Opens a source time, checks its type and shape, and keeps it open. Throws InputError.
  files::ComplexArray const& open_source(int t0);

  /// Opens the source times that the quark's lines need, and adds a problem for all that is amiss.
  void open_needed(Times const& times, Problems& problems);

  [[nodiscard]] std::map<int, std::unique_ptr<files::ComplexArray>> const& opened() const {
    return opened_;
  }

  /// As Inputs::read() and Inputs::convert(). `staging` holds exactly 16 vectors^2 values.
  void read(LineRequest const& line, std::size_t vectors, std::span<Complex> staging) const;
  void convert(LineRequest const& line, std::size_t vectors, std::span<Complex> staging,
               std::span<Complex* const> blocks, tensor::Converter* device) const;

 private:
  /// Returns whether the values are plainly sound, so that the host's checks would pass them.
  bool convert_on(tensor::Converter& device, LineRequest const& line, std::size_t vectors,
                  std::span<Complex const> raw, std::span<Complex* const> blocks) const;
  void report_missing(std::vector<int> const& missing, Times const& times,
                      Problems& problems) const;

  QuarkNeeds quark_;
  std::unique_ptr<formats::PerambulatorStore> store_;
  formats::PerambulatorStore::Description found_;
  SpinRotation rotation_, reflection_;
  LineGaps gaps_;
  mutable BlankRows blank_rows_{"row"};  // only read() touches this
  std::map<int, std::unique_ptr<files::ComplexArray>> opened_;
};
}  // namespace quarkloom::inputs
