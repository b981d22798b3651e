#include "formats/eigenvector_file.hpp"
#include "formats/format.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  auto const* format = formats::find_format(text.starts_with('\0') ? "chroma" : "hadrons");
  auto const file = format->open_eigenvectors(file_with(text), {});
  std::vector<Complex> slice(file.shape.slice_size());
  std::vector<formats::Checksums> sums(file.shape.nt);
  for (int time = 0; time < file.shape.nt; ++time) sums[time] = file.read(time, slice, 1);
  if (file.verify) file.verify(sums);
}
