// Values of options, and the names of datasets.
#include "core/bytes.hpp"
#include "core/duration.hpp"
#include "deck/integers.hpp"
#include "formats/own_layout.hpp"
#include "fuzz/target.hpp"
#include "operators/request.hpp"
#include "study/selection.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  (void)parse_bytes(text);
  (void)parse_duration(text);
  (void)study::parse_selection(text);
  (void)deck::parse_half_integer(text);
  (void)operators::parse_momentum(text);
  (void)formats::parse_source(std::string(text));
  (void)formats::parse_momentum(std::string(text));
}
