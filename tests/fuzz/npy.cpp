#include "files/npy.hpp"

#include "files/complex_array.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  auto const file = files::NpyFile::open(file_with(text));
  std::vector<Complex> values(files::volume(file.shape()));
  file.read(0, values);
}
