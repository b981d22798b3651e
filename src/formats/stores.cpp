#include "formats/stores.hpp"

#include <numeric>

#include "core/text.hpp"

namespace quarkloom::formats {
PerambulatorStore::Description describe_files(PerambulatorPaths const& quark, int nt) {
  auto const& files = quark.per_source.value();
  PerambulatorStore::Description description{
      .nt = nt, .boundary = quark.layout.boundary, .place = files.before + "{t0}" + files.after};
  for (int t0 = 0; t0 < nt; ++t0) {
    std::error_code ignored;
    if (std::filesystem::exists(files.at(t0), ignored)) description.source_times.push_back(t0);
  }
  return description;
}

std::string describe_storage(files::ComplexArray const& array) {
  std::string const precision = array.single_precision() ? "single precision" : "double precision";
  std::vector<int> rows(array.shape()[0]);
  std::iota(rows.begin(), rows.end(), 0);
  auto const unwritten = array.unwritten(rows);
  return precision + (unwritten.empty() ? "" : ", never written: rows " + list_integers(unwritten));
}

}  // namespace quarkloom::formats
