#include "support/propagator_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdf5/metadata.hpp"

namespace quarkloom::support {
namespace {
using hdf5::check;
using hdf5::Handle;

Handle site_type(hid_t real) {
  std::array<hsize_t, 2> const colours{3, 3};
  std::array<hsize_t, 2> const spins{4, 4};
  Handle const matrix(
      H5Tarray_create2(hdf5::make_complex_type(real, "r", "i").id(), 2, colours.data()));
  return Handle(H5Tarray_create2(matrix.id(), 2, spins.data()));
}
}  // namespace

std::string chroma_record(std::array<int, 4> source, int time_sign) {
  return fmt::format(
      "<Propagator><boundary>1 1 1 {}</boundary><j_decay>3</j_decay><t_srce>{}</t_srce>"
      "<quarkSpinType>FULL</quarkSpinType></Propagator>",
      time_sign, fmt::join(source, " "));
}

void write_propagator(std::filesystem::path const& path, PropagatorData const& data) {
  Handle const file(std::filesystem::exists(path)
                        ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                        : H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
  std::array<hsize_t, 4> shape{};
  std::ranges::reverse_copy(data.extents, shape.begin());
  Handle const space(H5Screate_simple(4, shape.data(), nullptr));
  shape[0] = 1;
  Handle const slice(H5Screate_simple(4, shape.data(), nullptr));
  Handle const linking(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(linking.id(), 1));
  Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_chunk(creation.id(), 4, shape.data()));
  Handle const dataset(
      H5Dcreate2(file.id(), data.dataset.c_str(),
                 site_type(data.single_precision ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE).id(),
                 space.id(), linking.id(), creation.id(), H5P_DEFAULT));
  if (!data.record_xml.empty()) hdf5::write_fixed_attribute(dataset, "record_xml", data.record_xml);
  for (int time = 0; time < data.extents[3]; ++time) {
    auto const values = data.slice(time);
    if (values.empty()) continue;
    std::array<hsize_t, 4> const start{static_cast<hsize_t>(time)};
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, shape.data(),
                              nullptr));
    check(H5Dwrite(dataset.id(), site_type(H5T_NATIVE_DOUBLE).id(), slice.id(), space.id(),
                   H5P_DEFAULT, values.data()));
  }
}
}  // namespace quarkloom::support
