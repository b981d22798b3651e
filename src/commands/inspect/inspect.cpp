#include "commands/inspect/inspect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "commands/inspect/inspect_results.hpp"
#include "core/text.hpp"
#include "formats/chroma_propagator.hpp"
#include "formats/gauge/gauge_file.hpp"
#include "formats/own_layout.hpp"
#include "formats/stores.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "inputs/elemental_file.hpp"
#include "inputs/inserted_file.hpp"
#include "inputs/perambulator_file.hpp"
#include "inputs/stochastic/noise_file.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

std::string describe_id(std::string const& id) {
  return id.empty() ? "" : formats::field("eigenvectors id", printable(id));
}

std::string describe_perambulators(fs::path const& path) {
  inputs::PerambulatorFile file(inputs::QuarkNeeds{.path = path});
  std::string text = fmt::format("{}: perambulators\n", printable(path.string()));
  text += formats::field("nt", file.nt());
  text += formats::field("time boundary", name_of(file.boundary()));
  text += formats::field("gamma basis", name_of(file.basis()));
  text += describe_id(file.eigenvectors_id());
  std::map<std::string, std::vector<int>> alike;
  for (int const t0 : file.source_times()) {
    auto const& dataset = file.open_source(t0);
    alike[fmt::format("{} rows, {} vectors, {}", dataset.shape()[0], dataset.shape().back(),
                      formats::describe_storage(dataset))]
        .push_back(t0);
  }
  for (auto const& [kind, times] : alike) {
    text += formats::field("source times", fmt::format("{}: {}", list_integers(times), kind));
  }
  return text;
}

std::string describe_elementals(fs::path const& path) {
  constexpr std::size_t momenta_shown = 33;  // all with p^2 <= 4
  inputs::ElementalFile const file(path, {});
  std::string text = fmt::format("{}: elementals\n", printable(path.string()));
  text += describe_id(file.eigenvectors_id());
  for (int const rank : {2, 3}) {
    for (auto const& [name, momenta] : file.contents(rank)) {
      std::map<std::string, std::vector<physics::Momentum>> alike;
      for (auto const& p : momenta) {
        auto const dataset = file.open_dataset({rank, name, p});
        alike[fmt::format("nt {}, {} vectors, {}", dataset->shape()[0], dataset->shape().back(),
                          formats::describe_storage(*dataset))]
            .push_back(p);
      }
      for (auto const& [kind, members] : alike) {
        text += formats::field(
            fmt::format("{} {}", rank == 2 ? "meson" : "baryon", printable(name)), kind);
        text += formats::field("  momenta", list_momenta(members, momenta_shown));
      }
    }
  }
  return text;
}

std::string describe_eigenvectors(hdf5::Handle const& file, fs::path const& path) {
  formats::check_version(file, path, formats::eigenvector_format);
  auto const dataset = hdf5::ComplexDataset::open(file, path, "/eigenvectors");
  auto const& shape = dataset.shape();
  dataset.require_shape(shape.size() == 6 && shape[5] == 3, "[nt, vectors, z, y, x, 3]");
  return fmt::format("{}: eigenvectors\n", printable(path.string())) +
         formats::field("nt", shape[0]) +
         formats::field("lattice x, y, z",
                        fmt::format("{}, {}, {}", shape[4], shape[3], shape[2])) +
         formats::field("vectors",
                        fmt::format("{}, {}", shape[1], formats::describe_storage(dataset))) +
         describe_id(formats::read_eigenvectors_id(file, path));
}

std::string describe_inserted(hdf5::Handle const& file, fs::path const& path) {
  inputs::InsertedFile lines(path, "");
  std::string text = fmt::format("{}: inserted lines\n", printable(path.string())) +
                     formats::field("nt", formats::read_nt(file, path)) +
                     formats::field("time boundary", name_of(formats::read_boundary(file, path))) +
                     formats::field("gamma basis", name_of(formats::read_basis(file, path))) +
                     describe_id(lines.eigenvectors_id());
  auto const children = [&](std::string const& group) {
    return hdf5::reading(path.string(), [&] { return hdf5::children(file, "/inserted/" + group); });
  };
  std::vector<std::string> groups{""};
  for (int depth = 0; depth < 3; ++depth) {
    for (auto const& group : std::exchange(groups, {})) {
      for (auto const& name : children(group)) groups.push_back(group + name + '/');
    }
  }
  for (auto const& group : groups) {
    auto const pairs = children(group);
    auto const* const first =
        pairs.empty() ? nullptr : lines.open("/inserted/" + group + pairs.front());
    if (first == nullptr) continue;
    text += formats::field(
        "line", fmt::format("{}: {} vectors; {}", printable(group.substr(0, group.size() - 1)),
                            first->values.shape().back(), list_words(pairs)));
  }
  return text;
}

std::string describe_noises(hdf5::Handle const& file, fs::path const& path) {
  std::string text = fmt::format("{}: noises and their solutions\n", printable(path.string()));
  bool is_first = true;
  for (auto const& name :
       hdf5::reading(path.string(), [&] { return hdf5::children(file, "/noise"); })) {
    int number = -1;
    if (name.starts_with("r_")) std::from_chars(&name[2], name.data() + name.size(), number);
    if (number < 0) continue;
    inputs::NoiseFile const noise({.number = number, .solutions = path});
    if (auto const& found = noise.description(); std::exchange(is_first, false)) {
      text += formats::field("nt", found.nt) +
              formats::field("time boundary", name_of(found.boundary)) +
              formats::field("gamma basis", found.basis) +
              formats::field("dilution", name_of(found.dilution)) +
              describe_id(found.eigenvectors_id);
    }
    text +=
        formats::field("noise", fmt::format("{}: {} vectors, source times {}", number,
                                            noise.vectors(), list_integers(noise.source_times())));
  }
  return text;
}

std::string describe_gauge_field(fs::path const& path) {
  auto const file = formats::open_gauge_file(path);
  return fmt::format("{}: gauge field\n", printable(path.string())) +
         formats::field("lattice", fmt::format("{}", fmt::join(file.lattice, " x "))) +
         formats::field("nt", file.nt);
}
}  // namespace

void inspect(fs::path const& path, std::ostream& out, bool values) {
  for (auto const* format : formats::all_formats()) {
    if (format->recognises == nullptr || !format->recognises(path)) continue;
    out << format->describe(path);
    return;
  }
  if (formats::has_gauge_header(path)) {
    out << describe_gauge_field(path);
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
  if (has("/inserted")) text += describe_inserted(file, path);
  if (has("/noise")) text += describe_noises(file, path);
  if (has("/eigenvectors")) text += describe_eigenvectors(file, path);
  if (text.empty()) text = formats::describe_propagators(file, path);
  if (text.empty()) {
    throw InputError(Problem{
        path.string(),
        "the file has none of /perambulator, /meson, /baryon, /eigenvectors and /correlators",
        "name an input or an output of quarkloom, laid out as docs/files.md or docs/formats.md "
        "describes"});
  }
  out << text;
}
}  // namespace quarkloom::commands
