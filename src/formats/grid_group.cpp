#include "formats/grid_group.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
using hdf5::check;
using hdf5::Handle;

constexpr char const* unknown_variant =
    "this variant of the format is not supported; docs/formats.md describes those that are";

Handle open_group(Handle const& file, std::string const& name, std::string const& place) {
  return hdf5::reading(place, [&] {
    if (!hdf5::exists(file, name))
      throw InputError(Problem{place, "the group is missing", unknown_variant});
    return Handle(H5Gopen2(file.id(), name.c_str(), H5P_DEFAULT));
  });
}
}  // namespace

GridGroup::GridGroup(Handle const& file, std::filesystem::path const& path, std::string const& name)
    : place_(place_in(path, name)),
      name_(name.substr(name.rfind('/') + 1)),
      group_(open_group(file, name, place_)) {}

void GridGroup::refuse(std::string const& name) const {
  throw InputError(
      Problem{place_, name + " is missing or has another type or size", unknown_variant});
}

int GridGroup::integer(std::string const& name) const {
  auto const value =
      hdf5::reading(place_, [&] { return hdf5::integer_attribute(group_, name.c_str()); });
  if (!value) refuse(name);
  return *value;
}

std::string GridGroup::text(std::string const& name) const {
  auto const value =
      hdf5::reading(place_, [&] { return hdf5::string_attribute(group_, name.c_str()); });
  if (!value) refuse(name);
  return *value;
}

std::vector<double> GridGroup::numbers(std::string const& name, std::size_t count) const {
  std::vector<double> values(count);
  auto const require_count = [&](hid_t space) {
    if (std::cmp_not_equal(H5Sget_simple_extent_npoints(Handle(space).id()), count)) refuse(name);
  };
  hdf5::reading(place_, [&] {
    if (hdf5::has_attribute(group_, name.c_str())) {
      Handle const attribute(H5Aopen(group_.id(), name.c_str(), H5P_DEFAULT));
      require_count(H5Aget_space(attribute.id()));
      check(H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, values.data()));
      return;
    }
    if (!hdf5::exists(group_, name)) refuse(name);
    Handle const dataset = hdf5::open_dataset(group_, name);
    require_count(H5Dget_space(dataset.id()));
    check(H5Dread(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  });
  return values;
}

std::vector<std::string> GridGroup::items() const {
  std::vector<std::string> items;
  int const count = integer("_Grid_vector_size");
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): the count may be damaged
  for (int k = 0; k < count; ++k) items.push_back(text(fmt::format("{}_{}", name_, k)));
  return items;
}
}  // namespace quarkloom::formats
