#include "formats/chroma_propagator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "files/input_file.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "hdf5/storage.hpp"

namespace quarkloom::formats {
namespace {
using hdf5::check;
using hdf5::Handle;

constexpr std::array<std::size_t, 4> site_axes{4, 4, 3, 3};
constexpr std::size_t largest_extent = 1024;
constexpr std::size_t chunk_cache_bytes = std::size_t{256} << 20U;

/// The axes of a site may belong to the dataspace or to nested array types.
std::optional<Handle> memory_type_of(Handle const& dataset) {
  auto axes = hdf5::shape_of(dataset);
  std::vector<std::vector<hsize_t>> arrays;
  Handle type(H5Dget_type(dataset.id()));
  while (H5Tget_class(type.id()) == H5T_ARRAY) {
    auto& extents = arrays.emplace_back(check(H5Tget_array_ndims(type.id())));
    check(H5Tget_array_dims2(type.id(), extents.data()));
    axes.insert(axes.end(), extents.begin(), extents.end());
    type = Handle(H5Tget_super(type.id()));
  }
  if (axes.size() != 8 || hdf5::shape_of(dataset).size() < 4 ||
      !std::ranges::equal(std::span(axes).last(4), site_axes)) {
    return {};
  }
  auto result = hdf5::native_complex_type(type);
  for (; result && !arrays.empty(); arrays.pop_back()) {
    result = Handle(H5Tarray_create2(result->id(), arrays.back().size(), arrays.back().data()));
  }
  return result;
}

std::optional<Handle> open_if_dataset(Handle const& file, std::string const& name) {
  Handle object(H5Oopen(file.id(), name.c_str(), H5P_DEFAULT));
  if (H5Iget_type(object.id()) != H5I_DATASET) return {};
  return object;
}

/// A compressed chunk would be unpacked again for each plane without a cache. Any other is read
/// straight into place only without one.
Handle open_for_planes(Handle const& file, std::string const& name) {
  Handle const creation(H5Dget_create_plist(hdf5::open_dataset(file, name).id()));
  Handle const access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access.id(), 100'003,
                           H5Pget_nfilters(creation.id()) > 0 ? chunk_cache_bytes : 0, 1));
  return Handle(H5Dopen2(file.id(), name.c_str(), access.id()));
}

[[noreturn]] void refuse_choice(Handle const& file, std::string const& place,
                                std::string const& cause) {
  auto const names = list_propagators(file);
  throw InputError(Problem{
      place, cause,
      names.empty() ? "name a file with a LatticePropagator: [t, z, y, x] of [4][4][3][3] complex "
                      "numbers. Half propagators, stored as fermion fields, are not supported"
                    : "set the quark's dataset to one of " + list_words(names)});
}
}  // namespace

std::vector<std::string> list_propagators(Handle const& file) {
  std::vector<std::string> names;
  auto const collect = [](hid_t, char const* name, H5L_info_t const* link, void* data) -> herr_t {
    if (link->type == H5L_TYPE_HARD)
      static_cast<std::vector<std::string>*>(data)->push_back(std::string("/") + name);
    return 0;
  };
  check(H5Lvisit(file.id(), H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  std::erase_if(names, [&](std::string const& name) {
    auto const dataset = open_if_dataset(file, name);
    return !dataset || !memory_type_of(*dataset);
  });
  return names;
}

PropagatorDataset PropagatorDataset::open(Handle const& file, std::filesystem::path const& path,
                                          std::string name) {
  return hdf5::reading(path.string(), [&] {
    if (name.empty()) {
      auto const names = list_propagators(file);
      if (names.size() != 1) {
        refuse_choice(file, path.string(), fmt::format("this holds {} propagators", names.size()));
      }
      name = names.front();
    }
    std::string const place = place_in(path, name);
    if (!hdf5::exists(file, name)) refuse_choice(file, place, "there is no such dataset");
    auto dataset = open_if_dataset(file, name);
    auto type = dataset ? memory_type_of(*dataset) : std::nullopt;
    if (!type) refuse_choice(file, place, "this is not a whole propagator");
    dataset.reset();
    return PropagatorDataset(open_for_planes(file, name), std::move(*type), place);
  });
}

PropagatorDataset::PropagatorDataset(Handle dataset, Handle memory_type, std::string place)
    : dataset_(std::move(dataset)),
      memory_type_(std::move(memory_type)),
      contiguous_(hdf5::find_contiguous(dataset_, memory_type_)),
      place_(std::move(place)),
      shape_(hdf5::shape_of(dataset_)) {
  std::size_t site_bytes = H5Tget_size(memory_type_.id());
  for (std::size_t axis = 4; axis < shape_.size(); ++axis) site_bytes *= shape_[axis];
  single_precision_ = site_bytes < site_numbers * sizeof(Complex);
  fill_ = hdf5::declared_fill(dataset_, memory_type_, single_precision_);
  for (std::size_t axis = 0; axis < 4; ++axis) {
    if (shape_[axis] == 0 || shape_[axis] > largest_extent) {
      throw InputError(Problem{place_, "the shape is " + describe_shape(shape_),
                               fmt::format("use extents from 1 to {}", largest_extent)});
    }
    extents_.at(3 - axis) = static_cast<int>(shape_[axis]);
  }
}

ChromaRecord PropagatorDataset::record() const {
  auto const xml =
      hdf5::reading(place_, [&] { return hdf5::string_attribute(dataset_, "record_xml"); });
  return parse_chroma_record(xml.value_or(""), place_);
}

std::vector<int> PropagatorDataset::unwritten(std::vector<int> const& times) const {
  return hdf5::reading(place_, [&] { return hdf5::unwritten_rows(dataset_, times); });
}

std::size_t PropagatorDataset::read(int time, std::array<int, 3> first, std::array<int, 3> count,
                                    std::byte* to) const {
  std::array<hsize_t, 8> start{static_cast<hsize_t>(time)};
  std::array<hsize_t, 8> size{1, 0, 0, 0, 4, 4, 3, 3};
  std::ranges::reverse_copy(first, start.begin() + 1);
  std::ranges::reverse_copy(count, size.begin() + 1);
  std::size_t const site_bytes = site_numbers * sizeof(Complex) / (single_precision_ ? 2 : 1);
  std::size_t const bytes = size[1] * size[2] * size[3] * site_bytes;
  if (contiguous_ && count[0] == extents_[0] && count[1] == extents_[1]) {
    std::size_t const sites = (start[0] * extents_[2] + start[1]) * size[2] * size[3];
    files::read_at(contiguous_->descriptor, place_, contiguous_->start + sites * site_bytes,
                   {to, bytes});
    return bytes;
  }
  hdf5::reading(place_, [&] {
    Handle const in_file(H5Dget_space(dataset_.id()));
    check(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, start.data(), nullptr, size.data(),
                              nullptr));
    Handle const in_memory(H5Screate_simple(static_cast<int>(shape_.size()), size.data(), nullptr));
    check(H5Dread(dataset_.id(), memory_type_.id(), in_memory.id(), in_file.id(), H5P_DEFAULT, to));
  });
  return bytes;
}

std::string describe_propagators(Handle const& file, std::filesystem::path const& path) {
  std::string text;
  for (auto const& name : hdf5::reading(path.string(), [&] { return list_propagators(file); })) {
    auto const dataset = PropagatorDataset::open(file, path, name);
    text +=
        fmt::format("  {}: {}, {} precision", printable(name), fmt::join(dataset.extents(), " x "),
                    dataset.single_precision() ? "single" : "double");
    try {
      auto const [source, boundary, source_time] = dataset.record();
      if (source) text += fmt::format(", source at ({})", fmt::join(*source, ", "));
      if (boundary) text += ", " + name_of(*boundary);
    } catch (InputError const& error) {
      text += ", unusable: " + error.problems().front().cause;
    }
    text += '\n';
  }
  return text.empty() ? "" : printable(path.string()) + ": point-to-all propagators\n" + text;
}
}  // namespace quarkloom::formats
