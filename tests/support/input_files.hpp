// Small valid inputs that a test alters, and ways to store them as other programs would.
#pragma once
#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "formats/input_writer.hpp"
#include "hdf5/hdf5.hpp"
#include "inputs/inputs.hpp"
#include "support/correlators.hpp"
#include "support/failures.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::support {
using Values = std::vector<Complex>;
using physics::Side;
using support::largest_difference;

[[nodiscard]] Values random_values(std::size_t count, unsigned seed);

/// The n x n blocks of left * tau * right.
[[nodiscard]] Values sandwich(physics::SpinMatrix const& left, Values const& tau,
                              physics::SpinMatrix const& right);

/// The adjoint of a matrix made of `blocks` x `blocks` blocks of n x n.
[[nodiscard]] Values adjoint_of(Values const& matrix, std::size_t blocks, std::size_t n);

/// Row `index` of an array with `rows` of them.
[[nodiscard]] Values row_of(Values const& values, std::size_t rows, std::size_t index);

/// What read() and convert() give: all 16 blocks of a line, or the one of an elemental. Fails the
/// test unless a GPU comes to the same values, or to the same refusal.
[[nodiscard]] Values fetch(inputs::Inputs const& inputs, inputs::Request const& request,
                           std::size_t block_size);

[[nodiscard]] inputs::ElementalNeeds need(int rank, char const* name, physics::Momentum momentum,
                                          char const* place);

template <class... Parts>
auto says(Parts const&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

struct Storage {
  hid_t part = H5T_NATIVE_DOUBLE;
  char const* real = "r";
  char const* imaginary = "i";
  std::vector<hsize_t> chunk;  // contiguous if empty, and otherwise compressed too
  std::optional<hsize_t> rows_written;
  std::optional<Complex> fill;
};

/// Opens a file for changes.
class Editor {
 public:
  explicit Editor(std::filesystem::path const& path);

  [[nodiscard]] hdf5::Handle const& file() const { return file_; }
  void remove(std::string const& name) const;
  void remove_attribute(char const* name) const;
  void set_attribute(char const* name, hid_t type, std::vector<std::size_t> const& shape,
                     void const* value) const;
  void set_attribute(char const* name, int value) const;
  void set_attribute(char const* name, std::string const& value) const;  // of fixed length
  void store(std::string const& name, Values const& values, std::vector<std::size_t> const& shape,
             Storage const& storage = {}) const;

 private:
  hdf5::Handle file_;
};

/// One g5-hermitian quark with every source time, and the elementals named below.
class InputFiles : public testing::Test {
 protected:
  // More than one tile of the transposing loops and one strip of the spin rotation, and ragged.
  static constexpr std::size_t n = 19;
  static constexpr int nt = 4;
  enum Index : std::uint8_t { at_rest, moving, opposite, derivative, baryon, other_baryon };

  InputFiles();

  void write() const;
  [[nodiscard]] Values& elemental(Index index);
  [[nodiscard]] Values line(int t0, int row) const;

  /// The constructor's report, or "" if it finds nothing. HDF5 must stay silent meanwhile.
  [[nodiscard]] std::string report() const;

  /// These open the files anew, and throw InputError if there is a fault.
  [[nodiscard]] Values fetch_line(int to, int from) const;
  [[nodiscard]] Values fetch_elemental(Index index, int time) const;
  void check_hermiticity() const;

  TemporaryFolder folder;
  std::filesystem::path light = folder / "light.h5";
  std::filesystem::path phi = folder / "elementals.h5";
  formats::PerambulatorData perambulators;
  formats::ElementalData elementals;
  inputs::Needs needs;
};
}  // namespace quarkloom::support
