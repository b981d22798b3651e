#include "results/checkpoint.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  // With a right checksum in place of its own, or nothing else would be looked at.
  text.remove_prefix(std::min<std::size_t>(text.size(), 32));
  (void)results::read_checkpoint(file_with((Digest() << text).hex().append(text)));
}
