#include "fuzz/target.hpp"
#include "operators/table.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  operators::Table const table({file_with(text)});
}
