#include <algorithm>
#include <array>

#include "formats/format.hpp"

namespace quarkloom::formats {
Format const& hadrons_format();
Format const& easy_distillation_format();
Format const& chroma_format();
Format const& slaph_format();

std::span<Format const* const> all_formats() {
  static std::array const table{
      &own_format(),    &hadrons_format(), &easy_distillation_format(),
      &chroma_format(), &slaph_format(),
  };
  return table;
}

Format const* find_format(std::string_view name) {
  auto const all = all_formats();
  auto const found = std::ranges::find(all, name, &Format::name);
  return found == all.end() ? nullptr : *found;
}
}  // namespace quarkloom::formats
