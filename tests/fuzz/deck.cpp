#include "deck/deck.hpp"
#include "fuzz/target.hpp"

void quarkloom::fuzz::parse(std::string_view text) {
  Problems problems;
  (void)deck::parse(std::string(text), "fuzz.yaml", problems);
}
