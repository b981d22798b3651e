#include "hdf5/metadata.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace quarkloom::hdf5 {
namespace {
Handle variable_string_type(H5T_cset_t encoding = H5T_CSET_UTF8) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), H5T_VARIABLE));
  check(H5Tset_cset(type.id(), encoding));
  return type;
}

/// Strings of variable length live in heaps that have no checksum, and a damaged one crashes HDF5.
Handle fixed_string_type(std::size_t length) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), std::max<std::size_t>(length, 1)));
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
  return type;
}

/// Copies and frees a string that HDF5 allocated. It leaves an unset string null.
std::string take_string(char* text) {
  std::string copy = text == nullptr ? "" : text;
  H5free_memory(text);
  return copy;
}

std::vector<char const*> pointers_to(std::vector<std::string> const& strings) {
  std::vector<char const*> pointers;
  pointers.reserve(strings.size());
  for (auto const& text : strings) pointers.push_back(text.c_str());
  return pointers;
}

std::optional<Handle> open_values(Handle const& object, char const* name, std::size_t count = 1) {
  if (!has_attribute(object, name)) return std::nullopt;
  Handle attribute(H5Aopen(object.id(), name, H5P_DEFAULT));
  Handle const space(H5Aget_space(attribute.id()));
  if (std::cmp_not_equal(H5Sget_simple_extent_npoints(space.id()), count)) return std::nullopt;
  return attribute;
}

void create_attribute(Handle const& object, char const* name, hid_t type,
                      std::vector<std::size_t> const& shape, void const* values) {
  Handle const attribute(
      H5Acreate2(object.id(), name, type, make_space(shape).id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, values));
}

template <class Value>
std::vector<Value> read_all(Handle const& dataset, hid_t type) {
  Handle const space(H5Dget_space(dataset.id()));
  std::vector<Value> values(check(H5Sget_simple_extent_npoints(space.id())) * H5Tget_size(type) /
                            sizeof(Value));
  if (!values.empty()) {
    check(H5Dread(dataset.id(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }
  return values;
}
}  // namespace

bool has_attribute(Handle const& object, char const* name) {
  return check(H5Aexists(object.id(), name)) > 0;
}

std::optional<std::vector<int>> integers_attribute(Handle const& object, char const* name,
                                                   std::size_t count) {
  auto const attribute = open_values(object, name, count);
  if (!attribute || count == 0) return std::nullopt;
  H5T_class_t const kind = H5Tget_class(Handle(H5Aget_type(attribute->id())).id());
  if (kind != H5T_INTEGER && kind != H5T_FLOAT) return std::nullopt;
  // HDF5 would clamp or round on the way to an int.
  std::vector<double> values(count);
  check(H5Aread(attribute->id(), H5T_NATIVE_DOUBLE, values.data()));
  for (double const value : values) {
    if (value != std::trunc(value) || std::abs(value) > std::numeric_limits<int>::max())
      return std::nullopt;
  }
  return std::vector<int>(values.begin(), values.end());
}

std::optional<int> integer_attribute(Handle const& object, char const* name) {
  auto const values = integers_attribute(object, name, 1);
  return values ? std::optional(values->front()) : std::nullopt;
}

std::optional<std::string> string_attribute(Handle const& object, char const* name) {
  auto const attribute = open_values(object, name);
  if (!attribute) return std::nullopt;
  Handle const type(H5Aget_type(attribute->id()));
  if (H5Tget_class(type.id()) != H5T_STRING) return std::nullopt;
  std::string text;
  if (check(H5Tis_variable_str(type.id())) > 0) {
    char* allocated = nullptr;
    Handle const in_memory = variable_string_type(H5Tget_cset(type.id()));
    check(H5Aread(attribute->id(), in_memory.id(), static_cast<void*>(&allocated)));
    text = take_string(allocated);
  } else {
    text.resize(H5Tget_size(type.id()) + 1);
    check(H5Aread(attribute->id(), type.id(), text.data()));
    text.resize(text.find('\0'));
  }
  // Fortran pads with spaces, and a script may have copied its strings.
  text.resize(text.find_last_not_of(' ') + 1);
  return text;
}

void write_attribute(Handle const& object, char const* name, int value) {
  create_attribute(object, name, H5T_NATIVE_INT, {}, &value);
}

void write_attribute(Handle const& object, char const* name, std::vector<int> const& values) {
  create_attribute(object, name, H5T_NATIVE_INT, {values.size()}, values.data());
}

void write_attribute(Handle const& object, char const* name, double value) {
  create_attribute(object, name, H5T_NATIVE_DOUBLE, {}, &value);
}

void write_attribute(Handle const& object, char const* name, std::string const& value) {
  char const* const text = value.c_str();
  create_attribute(object, name, variable_string_type().id(), {}, static_cast<void const*>(&text));
}

void write_fixed_attribute(Handle const& object, char const* name, std::string const& value) {
  create_attribute(object, name, fixed_string_type(value.size()).id(), {}, value.c_str());
}

void label_axes(Handle const& dataset, std::vector<std::string> const& labels) {
  create_attribute(dataset, "DIMENSION_LABELS", variable_string_type(H5T_CSET_ASCII).id(),
                   {labels.size()}, static_cast<void const*>(pointers_to(labels).data()));
}

Handle write_dataset(Handle const& file, std::string const& path, Handle const& type,
                     std::vector<std::size_t> const& shape, void const* values) {
  Handle const linking(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(linking.id(), 1));
  // Without time stamps, equal results give equal files.
  Handle const creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(creation.id(), false));
  Handle const space = make_space(shape);
  Handle dataset(H5Dcreate2(file.id(), path.c_str(), type.id(), space.id(), linking.id(),
                            creation.id(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(space.id()) > 0) {
    check(H5Dwrite(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  }
  return dataset;
}

void write_text(Handle const& file, std::string const& path, std::string const& text) {
  write_dataset(file, path, fixed_string_type(text.size()), {}, text.c_str());
}

void write_list(Handle const& file, std::string const& path, std::vector<std::string> const& list) {
  std::size_t length = 1;
  for (auto const& text : list) length = std::max(length, text.size());
  std::vector<char> padded(list.size() * length);
  for (std::size_t k = 0; k < list.size(); ++k) list[k].copy(&padded[k * length], length);
  write_dataset(file, path, fixed_string_type(length), {list.size()}, padded.data());
}

void write_list(Handle const& file, std::string const& path, std::vector<int> const& list) {
  write_dataset(file, path, Handle(H5Tcopy(H5T_NATIVE_INT)), {list.size()}, list.data());
}

std::vector<std::string> read_strings(Handle const& file, std::string const& path) {
  Handle const dataset = open_dataset(file, path);
  std::size_t const length = H5Tget_size(Handle(H5Dget_type(dataset.id())).id());
  auto const padded = read_all<char>(dataset, fixed_string_type(length).id());
  std::vector<std::string> strings;
  for (std::size_t start = 0; start < padded.size(); start += length) {
    strings.emplace_back(&padded[start], strnlen(&padded[start], length));
  }
  return strings;
}

std::vector<int> read_integers(Handle const& file, std::string const& path) {
  return read_all<int>(open_dataset(file, path), H5T_NATIVE_INT);
}

std::vector<double> read_reals(Handle const& file, std::string const& path) {
  return read_all<double>(open_dataset(file, path), H5T_NATIVE_DOUBLE);
}
}  // namespace quarkloom::hdf5
