// files/complex_array.hpp: an array of complex numbers in any file, read one row of its first axis
// at a time.
#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "files/gaps.hpp"

namespace quarkloom::files {
/// The first half of `values` holds as many pairs of floats as it has room for pairs of doubles.
void widen_in_place(std::span<Complex> values);

/// The number of values in an array of this shape.
[[nodiscard]] std::size_t volume(std::span<std::size_t const> shape);

/// Stores `bytes` from the value with this index on.
using ReadValues = std::function<void(std::size_t first, std::span<std::byte> bytes)>;

/// The readers of other programs' files present their data with the axes of ours, so that one set
/// of checks serves all. Failures are InputErrors that name the place.
class ComplexArray {
 public:
  ComplexArray(ComplexArray const&) = delete;
  ComplexArray& operator=(ComplexArray const&) = delete;
  virtual ~ComplexArray() = default;

  [[nodiscard]] std::string const& place() const { return place_; }
  [[nodiscard]] std::vector<std::size_t> const& shape() const { return shape_; }
  [[nodiscard]] bool single_precision() const { return single_precision_; }
  [[nodiscard]] Fill fill() const { return fill_; }
  [[nodiscard]] std::size_t value_bytes() const {
    return sizeof(Complex) / (single_precision_ ? 2 : 1);
  }

  /// Throws with the actual shape and `wanted`, unless `fits` and no extent is zero or absurd.
  void require_shape(bool fits, std::string const& wanted) const;

  /// Those of `rows` that lack storage, which HDF5 would read as zeros without complaint.
  [[nodiscard]] virtual std::vector<int> unwritten(std::vector<int> const& rows) const = 0;

  /// Reads the leading `extents` of the other axes of one row, in the file's precision. They
  /// are packed row-major from the start of `values`, value_bytes() each. Any thread may
  /// call this, and several at once.
  virtual void read_raw(int row, std::span<std::size_t const> extents,
                        std::span<Complex> values) const = 0;

  /// As read_raw(), but may skip a checksum that covers far more than the row.
  virtual void peek(int row, std::span<std::size_t const> extents,
                    std::span<Complex> values) const {
    read_raw(row, extents, values);
  }

  /// One of the values that read_raw() stored.
  [[nodiscard]] Complex value_at(std::span<Complex const> raw, std::size_t index) const;

  /// Turns what read_raw() stored into doubles. Does not call HDF5.
  void widen(std::span<Complex> values) const;

 protected:
  ComplexArray(std::string place, std::vector<std::size_t> shape, bool single_precision,
               Fill fill = {});
  ComplexArray(ComplexArray&&) = default;
  ComplexArray& operator=(ComplexArray&&) = default;

  /// read_raw() for an array that lies in its file in one piece, row-major.
  void read_in_place(ReadValues const& read, int row, std::span<std::size_t const> extents,
                     std::span<Complex> values) const;

 private:
  std::string place_;
  std::vector<std::size_t> shape_;
  bool single_precision_;
  Fill fill_;
};
}  // namespace quarkloom::files
