#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "files/faults.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "hdf5/storage.hpp"
#include "results/data_set.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using hdf5::Handle;

constexpr double most_values = 1e8;

std::vector<std::string> datasets_in(Handle const& file) {
  std::vector<std::string> names;
  auto const add = [](hid_t root, char const* name, H5L_info_t const*, void* data) -> herr_t {
    hid_t const dataset = H5Dopen2(root, name, H5P_DEFAULT);
    if (dataset < 0) return 0;
    static_cast<std::vector<std::string>*>(data)->emplace_back(name);
    return H5Dclose(dataset);
  };
  hdf5::check(H5Lvisit(file.id(), H5_INDEX_NAME, H5_ITER_INC, add, &names));
  return names;
}

void read_samples(Handle const& file, fs::path const& path, std::string const& name,
                  Samples& samples) {
  std::string const place = place_in(path, name);
  Handle const dataset = hdf5::open_dataset(file, name);
  auto const shape = hdf5::shape_of(dataset);
  if (shape.size() != 2 || shape[0] == 0 || shape[1] == 0 ||
      1.0 * shape[0] * shape[1] > most_values) {
    throw InputError(Problem{
        place, fmt::format("the shape is {}", describe_shape(shape)),
        fmt::format("store it as [sample, separation], with 1 to {:.0f} values", most_values)});
  }
  std::vector<int> rows(shape[0]);
  std::iota(rows.begin(), rows.end(), 0);
  if (auto const missing = hdf5::unwritten_rows(dataset, rows); !missing.empty()) {
    throw InputError(Problem{place, "these rows were never written: " + list_integers(missing),
                             files::unfinished_remedy});
  }
  std::vector<Complex> values;
  Handle const type(H5Dget_type(dataset.id()));
  H5T_class_t const kind = H5Tget_class(type.id());
  if (kind == H5T_COMPOUND || hdf5::native_complex_type(type)) {
    values = hdf5::ComplexDataset::open(file, path, name).read_all();
  } else if (kind == H5T_FLOAT || kind == H5T_INTEGER) {
    auto const reals = hdf5::read_reals(file, name);
    values.assign(reals.begin(), reals.end());
  } else {
    throw InputError(
        Problem{place, "the values are not numbers", "store them as real or complex numbers"});
  }
  auto const bad =
      std::ranges::find_if_not(values, [](Complex z) { return std::isfinite(std::norm(z)); });
  if (bad != values.end())
    throw InputError(
        files::not_finite(place, "row", static_cast<int>((bad - values.begin()) / shape[1])));
  samples.append(values, shape[1], place);
}
}  // namespace

void read_hdf5_data_set(fs::path const& path, DataSetOptions const& options, DataSet& set) {
  Handle const file = hdf5::open_file(path);
  hdf5::reading(path.string(), [&] {
    for (auto const& key : datasets_in(file)) {
      Samples& samples = set[key];
      if (!options.wants(key)) continue;
      samples.read([&] {
        hdf5::reading(path.string(), [&] { read_samples(file, path, "/" + key, samples); });
      });
    }
  });
}
}  // namespace quarkloom::results
