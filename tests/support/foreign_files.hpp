// Writes one data set as other programs would. Nothing here shares code with the readers.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hdf5/hdf5.hpp"
#include "support/data.hpp"
#include "support/npy.hpp"

namespace quarkloom::support {
/// A mistake that a writer makes on purpose, to show that it would be noticed.
enum class Slip : std::uint8_t { none, momentum_sign, index_order, sink_time };

struct HadronsStyle {
  hid_t part = H5T_NATIVE_DOUBLE;  // of perambulators; meson fields are in single precision
  bool compressed = false;         // as h5repack may leave them
  std::string spin_operator = "Identity";
  Slip slip = Slip::none;
};

/// Writes light.1/iDT_<t0>.1.h5 and rho-rho.1/<operator>_p<px>_<py>_<pz>.h5.
void write_hadrons(std::filesystem::path const& folder, Data const& data,
                   HadronsStyle const& style = {});

/// These replace a value of Grid's metadata in an existing file.
void set_grid_text(std::filesystem::path const& path, char const* group, char const* name,
                   std::string const& text);
void set_grid_integer(std::filesystem::path const& path, char const* group, char const* name,
                      int value);

/// Writes 1.peram, 1.t<t0>.peram, and 1.meson with up to two derivatives and these momenta. The
/// data's elementals named Dy and Dzx are stored, and all other derivatives are 7.
void write_easy_distillation(std::filesystem::path const& folder, Data const& data,
                             std::vector<physics::Momentum> const& momenta,
                             NpyStyle const& style = {}, Slip slip = Slip::none);
}  // namespace quarkloom::support
