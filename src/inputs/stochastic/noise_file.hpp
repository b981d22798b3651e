// inputs/stochastic/noise_file.hpp: one noise and its solutions, in any format. All failures are
// InputErrors.
#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "formats/stores.hpp"

namespace quarkloom::inputs {
void require_fit(physics::Dilution const& dilution, int nt, int vectors, std::string const& place);

class NoiseFile {
 public:
  /// Checks that the schemes fit the noise, and the deck if it states any.
  explicit NoiseFile(formats::NoisePaths const& paths);

  [[nodiscard]] formats::NoiseStore::Description const& description() const { return description_; }
  [[nodiscard]] formats::NoiseStore const& store() const { return *store_; }
  [[nodiscard]] files::ComplexArray const& noise() const { return *noise_; }
  [[nodiscard]] int vectors() const { return static_cast<int>(noise_->shape().back()); }
  [[nodiscard]] int projector_of(int time) const {
    return description_.dilution.time.projector_of(time, description_.nt);
  }

  /// Those whose projector has solutions.
  [[nodiscard]] std::vector<int> source_times() const;

  /// [t, spin, vector].
  [[nodiscard]] std::vector<Complex> read_noise() const;

  /// Checks its shape, and that it was written. Null if there is none.
  [[nodiscard]] std::unique_ptr<files::ComplexArray> open_solution(int projector, int time) const;

  /// Of values in double precision, and all that the file says of their meaning.
  [[nodiscard]] std::uint64_t hash(std::span<Complex const> values) const;

 private:
  std::unique_ptr<formats::NoiseStore> store_;
  formats::NoiseStore::Description description_;
  std::unique_ptr<files::ComplexArray> noise_;
  std::uint64_t seed_ = 0;
};

/// The first `vectors` rows of a solution, in double precision. Any thread may call this.
void read_solution(files::ComplexArray const& solution, std::size_t vectors,
                   std::span<Complex> values);
}  // namespace quarkloom::inputs
