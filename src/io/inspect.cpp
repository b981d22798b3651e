#include "io/inspect.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <string>
#include <string_view>

#include "io/complex_dataset.hpp"
#include "io/easy_distillation.hpp"
#include "io/elemental_file.hpp"
#include "io/hadrons.hpp"
#include "io/inspect_results.hpp"
#include "io/layout.hpp"
#include "io/npy.hpp"
#include "io/perambulator_file.hpp"
#include "io/propagator_dataset.hpp"
#include "io/text.hpp"

namespace quarkloom::io {
namespace {
namespace fs = std::filesystem;

/// "double precision", and a warning if rows lack storage.
std::string describe_storage(ComplexArray const& dataset) {
  std::string const precision =
      dataset.single_precision() ? "single precision" : "double precision";
  std::vector<int> rows(dataset.shape()[0]);
  std::iota(rows.begin(), rows.end(), 0);
  auto const unwritten = dataset.unwritten(rows);
  return precision + (unwritten.empty() ? "" : ", never written: rows " + list_integers(unwritten));
}

std::string describe_id(std::string const& id) {
  return id.empty() ? "" : field("eigenvectors id", printable(id));
}

std::string describe_perambulators(fs::path const& path) {
  PerambulatorFile file(QuarkNeeds{.path = path});
  std::string text = fmt::format("{}: perambulators\n", printable(path.string()));
  text += field("nt", file.nt());
  text += field("time boundary", name_of(file.boundary()));
  text += field("gamma basis", name_of(file.basis()));
  text += describe_id(file.eigenvectors_id());
  std::map<std::string, std::vector<int>> alike;
  for (int const t0 : file.source_times()) {
    auto const& dataset = file.open_source(t0);
    alike[fmt::format("{} rows, {} vectors, {}", dataset.shape()[0], dataset.shape().back(),
                      describe_storage(dataset))]
        .push_back(t0);
  }
  for (auto const& [kind, times] : alike) {
    text += field("source times", fmt::format("{}: {}", list_integers(times), kind));
  }
  return text;
}

std::string describe_elementals(fs::path const& path) {
  constexpr std::size_t momenta_shown = 33;  // all with p^2 <= 4
  ElementalFile const file(path, {});
  std::string text = fmt::format("{}: elementals\n", printable(path.string()));
  text += describe_id(file.eigenvectors_id());
  for (int const rank : {2, 3}) {
    for (auto const& [name, momenta] : file.contents(rank)) {
      std::map<std::string, std::vector<physics::Momentum>> alike;
      for (auto const& p : momenta) {
        auto const dataset = file.open_dataset({rank, name, p});
        alike[fmt::format("nt {}, {} vectors, {}", dataset->shape()[0], dataset->shape().back(),
                          describe_storage(*dataset))]
            .push_back(p);
      }
      for (auto const& [kind, members] : alike) {
        text += field(fmt::format("{} {}", rank == 2 ? "meson" : "baryon", printable(name)), kind);
        text += field("  momenta", list_momenta(members, momenta_shown));
      }
    }
  }
  return text;
}

std::string describe_eigenvectors(hdf5::Handle const& file, fs::path const& path) {
  check_version(file, path, eigenvector_format);
  auto const dataset = ComplexDataset::open(file, path, "/eigenvectors");
  auto const& shape = dataset.shape();
  dataset.require_shape(shape.size() == 6 && shape[5] == 3, "[nt, vectors, z, y, x, 3]");
  return fmt::format("{}: eigenvectors\n", printable(path.string())) + field("nt", shape[0]) +
         field("lattice x, y, z", fmt::format("{}, {}, {}", shape[4], shape[3], shape[2])) +
         field("vectors", fmt::format("{}, {}", shape[1], describe_storage(dataset))) +
         describe_id(read_eigenvectors_id(file, path));
}

std::string describe_hadrons_perambulator(fs::path const& path) {
  auto const [source_time, rows] = hadrons::open_perambulator(path, {});
  return fmt::format("{}: perambulators of Hadrons, in exact distillation\n",
                     printable(path.string())) +
         field("nt", rows->shape()[0]) + field("source time", source_time) +
         field("vectors", fmt::format("{}, {}", rows->shape().back(), describe_storage(*rows)));
}

std::string describe_meson_field(fs::path const& path) {
  auto const [spin_operator, p, slices] = hadrons::open_meson_field(path, {});
  return fmt::format("{}: rho-rho meson field of Hadrons, in exact distillation\n",
                     printable(path.string())) +
         field("nt", slices->shape()[0]) + field("operator", printable(spin_operator)) +
         field("momentum", fmt::format("{} in Hadrons, which is {} in a deck",
                                       list_momenta({reversed(p)}), list_momenta({p}))) +
         field("vectors", fmt::format("{}, {}", slices->shape().back(), describe_storage(*slices)));
}

std::string describe_npy(fs::path const& path) {
  auto const file = NpyFile::open(path);
  std::string text = fmt::format("{}: NumPy array\n", printable(path.string()));
  text += field("shape", fmt::format("{}, {} precision", describe_shape(file.shape()),
                                     file.single_precision() ? "single" : "double"));
  for (auto const& kind : easy_distillation::interpretations(file.shape()))
    text += field("could be", "EasyDistillation's " + kind);
  return text;
}

}  // namespace

void inspect(fs::path const& path, std::ostream& out, bool values) {
  if (is_npy(path)) {
    out << describe_npy(path);
    return;
  }
  hdf5::Handle const file = hdf5::open_file(path);
  auto const has = [&](char const* name) {
    return hdf5::reading(path.string(), [&] { return hdf5::exists(file, name); });
  };
  if (inspect_results(file, path, out, values)) return;
  // One file may hold several kinds of input.
  std::string text;
  if (has("/perambulator")) text += describe_perambulators(path);
  if (has("/meson") || has("/baryon")) text += describe_elementals(path);
  if (has("/eigenvectors")) text += describe_eigenvectors(file, path);
  if (has(hadrons::perambulator_dataset)) text += describe_hadrons_perambulator(path);
  if (has(hadrons::meson_field_group)) text += describe_meson_field(path);
  if (text.empty()) text = describe_propagators(file, path);
  if (text.empty()) {
    throw InputError(Problem{
        path.string(),
        "the file has none of /perambulator, /meson, /baryon, /eigenvectors and /correlators",
        "name an input or an output of quarkloom, laid out as docs/files.md or docs/formats.md "
        "describes"});
  }
  out << text;
}
}  // namespace quarkloom::io
