#include "formats/chroma_record.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  (void)formats::parse_chroma_record(std::string(text), "fuzz");
}
