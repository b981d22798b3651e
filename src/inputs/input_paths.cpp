#include "inputs/input_paths.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formats/stores.hpp"
#include "inputs/times.hpp"

namespace quarkloom::inputs {
namespace {
namespace fs = std::filesystem;

std::vector<fs::path> files_of(QuarkNeeds const& quark, Needs const& needs) try {
  if (!quark.per_source) return {quark.path};
  auto const found = quark.layout.format->perambulators.open(paths_of(quark))->describe();
  Problems left_to_inputs;
  Times const times = check_times(needs, {found.nt, 0, found.boundary}, left_to_inputs);
  std::vector<fs::path> paths;
  for (auto const& [t0, rows] : needed_rows(quark, times, found.nt))
    paths.push_back(quark.per_source->at(t0));
  return paths;
} catch (InputError const&) {
  return {quark.path};
}
}  // namespace

std::vector<fs::path> elemental_files(fs::path const& path, formats::Layout const& layout,
                                      physics::Elemental const& elemental) {
  auto const& format = layout.format->elementals;
  if (format.files_of_slices != nullptr)
    return format.files_of_slices(path, layout, elemental.momentum);
  return {format.file_in != nullptr ? format.file_in(path, elemental.momentum) : path};
}

std::vector<fs::path> input_paths(Needs const& needs) {
  std::vector<fs::path> paths;
  for (auto const& quark : needs.quarks) {
    if (quark.lines.empty()) continue;
    for (auto& path : files_of(quark, needs)) paths.push_back(std::move(path));
  }
  for (auto const& [index, pool] : needs.pools) {
    for (auto const& noise : pool.noises)
      paths.insert(paths.end(), {noise.solutions, noise.random_vectors});
  }
  auto const& format = needs.elementals_layout.format->elementals;
  bool const has_fields = format.file_in != nullptr || format.files_of_slices != nullptr;
  bool main_file = !needs.baryons_path;
  bool baryon_file = false;
  for (auto const& [elemental, place, vouched] : needs.elementals) {
    if (elemental.rank == 3) {
      baryon_file = true;
    } else if (has_fields) {
      if (!needs.elementals_path.empty())
        std::ranges::move(
            elemental_files(needs.elementals_path, needs.elementals_layout, elemental),
            std::back_inserter(paths));
    } else {
      main_file = true;
    }
  }
  if (main_file && !has_fields) paths.push_back(needs.elementals_path);
  if (baryon_file && needs.baryons_path) paths.push_back(*needs.baryons_path);
  for (auto const& lines : needs.inserted) paths.push_back(lines.path);
  std::set<fs::path> seen{fs::path()};
  std::erase_if(paths, [&](fs::path const& path) { return !seen.insert(path).second; });
  return paths;
}
}  // namespace quarkloom::inputs
