#include "results/data_set.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  results::DataSet set;
  results::read_text_data_set(file_with(text), {}, set);
}
