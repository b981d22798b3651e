// formats/grid_group.hpp: metadata as Grid's HDF5 writer stores it.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "hdf5/hdf5.hpp"

namespace quarkloom::formats {
/// A missing or malformed group or value is an InputError.
class GridGroup {
 public:
  GridGroup(hdf5::Handle const& file, std::filesystem::path const& path, std::string const& name);

  [[nodiscard]] std::string const& place() const { return place_; }
  [[nodiscard]] int integer(std::string const& name) const;
  [[nodiscard]] std::string text(std::string const& name) const;

  /// A few numbers, which are an attribute or a dataset as the writer's threshold has it.
  [[nodiscard]] std::vector<double> numbers(std::string const& name, std::size_t count) const;

  /// The strings of a group that is itself a list.
  [[nodiscard]] std::vector<std::string> items() const;

 private:
  [[noreturn]] void refuse(std::string const& name) const;

  std::string place_, name_;
  hdf5::Handle group_;
};
}  // namespace quarkloom::formats
