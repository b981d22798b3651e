#include "inputs/input_paths.hpp"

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

fs::path elemental_file(fs::path const& path, formats::Layout const& layout,
                        physics::Elemental const& elemental) {
  auto const file_in = layout.format->elementals.file_in;
  return file_in != nullptr ? file_in(path, elemental.momentum) : path;
}

std::vector<fs::path> input_paths(Needs const& needs) {
  std::vector<fs::path> paths;
  for (auto const& quark : needs.quarks) {
    if (quark.lines.empty()) continue;
    for (auto& path : files_of(quark, needs)) paths.push_back(std::move(path));
  }
  bool const has_fields = needs.elementals_layout.format->elementals.file_in != nullptr;
  bool main_file = !needs.baryons_path;
  bool baryon_file = false;
  for (auto const& [elemental, place, vouched] : needs.elementals) {
    if (elemental.rank == 3) {
      baryon_file = true;
    } else if (has_fields) {
      paths.push_back(elemental_file(needs.elementals_path, needs.elementals_layout, elemental));
    } else {
      main_file = true;
    }
  }
  if (main_file && !has_fields) paths.push_back(needs.elementals_path);
  if (baryon_file && needs.baryons_path) paths.push_back(*needs.baryons_path);
  for (auto const& lines : needs.inserted) paths.push_back(lines.path);
  return paths;
}
}  // namespace quarkloom::inputs
