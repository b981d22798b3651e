#include "formats/elemental_draft.hpp"

#include "formats/own_layout.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
using hdf5::check;
using hdf5::Handle;

// Several times what HDF5 takes to describe them.
constexpr std::size_t room_for_attributes = 65536;
constexpr std::size_t room_for_a_dataset = 4096;

std::size_t allocate(Handle const& file, physics::Elemental const& elemental, std::size_t nt,
                     std::size_t vectors) {
  std::vector<std::size_t> shape(elemental.rank + 1, vectors);
  shape[0] = nt;
  std::vector<std::string> axes{"t", "i", "j", "k"};
  axes.resize(shape.size());

  Handle const linking(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(linking.id(), 1));
  Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(creation.id(), false));
  check(H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY));
  check(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
  Handle const dataset(H5Dcreate2(file.id(), elemental_path(elemental).c_str(),
                                  hdf5::make_complex_type(H5T_NATIVE_DOUBLE, "r", "i").id(),
                                  hdf5::make_space(shape).id(), linking.id(), creation.id(),
                                  H5P_DEFAULT));
  hdf5::label_axes(dataset, axes);
  haddr_t const offset = H5Dget_offset(dataset.id());
  if (offset == HADDR_UNDEF) hdf5::throw_last_error();
  return offset;
}
}  // namespace

std::vector<std::size_t> draft_elementals(files::PendingFile const& file,
                                          std::span<physics::Elemental const> elementals,
                                          std::size_t nt, std::size_t vectors) {
  std::size_t bytes = room_for_attributes;
  for (auto const& elemental : elementals) {
    bytes += room_for_a_dataset +
             sizeof(Complex) * nt * vectors * vectors * (elemental.rank == 3 ? vectors : 1);
  }
  std::vector<std::size_t> offsets;
  hdf5::extend_file(file, bytes, [&](Handle const& root) {
    write_format(root, elemental_format);
    for (auto const& each : elementals) offsets.push_back(allocate(root, each, nt, vectors));
  });
  return offsets;
}

void stamp_elementals(files::PendingFile const& file, ElementalOrigin const& origin) {
  hdf5::extend_file(file, room_for_attributes, [&](Handle const& root) {
    hdf5::write_fixed_attribute(root, "eigenvectors_id", origin.eigenvectors_id);
    if (!origin.smearing) return;
    hdf5::write_fixed_attribute(root, "derivatives", derivative_convention);
    hdf5::write_attribute(root, "stout_steps", origin.smearing->steps);
    hdf5::write_attribute(root, "stout_rho", origin.smearing->rho);
    for (std::size_t axis = 0; axis < origin.lattice.size(); ++axis)
      hdf5::write_attribute(root, extent_attributes.at(axis), origin.lattice.at(axis));
  });
}
}  // namespace quarkloom::formats
