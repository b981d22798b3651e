#include "results/samples.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"
#include "results/target.hpp"

namespace quarkloom::results {
namespace {
void write_group(hdf5::Handle const& file, LevelSamples const& samples) {
  std::string const group = '/' + samples.correlator + '/';
  for (auto const& [name, rows] : samples.tables) {
    std::vector<double> values;
    for (auto const& row : rows) values.insert(values.end(), row.begin(), row.end());
    hdf5::label_axes(
        hdf5::write_dataset(file, group + name, hdf5::Handle(H5Tcopy(H5T_NATIVE_DOUBLE)),
                            {rows.size(), rows.front().size()}, values.data()),
        {"resample", samples.elements.empty() ? "level" : "element"});
  }
  if (!samples.elements.empty()) hdf5::write_list(file, group + "elements", samples.elements);
  hdf5::write_list(file, group + "upper_bound", samples.upper_bounds);
  if (auto const& p = samples.momentum)
    hdf5::write_list(file, group + "momentum", std::vector(p->begin(), p->end()));
}
}  // namespace

void write_samples(std::filesystem::path const& path, std::span<LevelSamples const> all,
                   std::string const& resampling, int bin_size) {
  Problems problems;
  check_target(path, FileKind::samples, true, "--samples", problems);
  for (auto const& samples : all) {
    auto const name = '/' + samples.correlator + '/';
    auto const lies_in = [&](LevelSamples const& other) {
      return samples.correlator.starts_with(other.correlator + '/');
    };
    if (name.find("//") == std::string::npos && name.find("/./") == std::string::npos &&
        std::ranges::none_of(all, lies_in))
      continue;
    problems.add({"--samples", printable(samples.correlator) + " cannot name a group of its own",
                  "rename that key, or leave it out with --correlator"});
  }
  problems.throw_if_any();
  hdf5::write_file(path, true, [&](hdf5::Handle const& file) {
    formats::write_format(file, samples_format);
    hdf5::write_attribute(file, "resampling", resampling);
    hdf5::write_attribute(file, "bin_size", bin_size);
    for (auto const& samples : all) write_group(file, samples);
  });
}
}  // namespace quarkloom::results
