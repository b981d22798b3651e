#include "formats/gauge/gauge_file.hpp"

#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  auto const file = formats::open_gauge_file(file_with(text));
  std::vector<gauge::SiteLinks> links(file.slice_sites());
  std::vector<formats::Checksums> sums(file.nt);
  for (int time = 0; time < file.nt; ++time) sums[time] = file.read(time, links);
  if (file.verify) file.verify(sums);
}
