// operators/request.hpp: the quantum numbers that a user asks for, and their spelling.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "deck/deck.hpp"

namespace quarkloom::operators {
/// Messages name the options in the comments.
struct Request {
  std::vector<std::string> products;          // --hadrons, each like "pi,pi"
  std::vector<std::filesystem::path> tables;  // --table
  std::optional<int> twice_isospin;  // --isospin; needed with an irrep if there is a choice
  std::optional<int> twice_third;    // --i3; the highest by default
  physics::Momentum momentum{};      // --momentum
  std::string irrep;                 // --irrep
  int row = 1;                       // --row
  std::optional<int> max_p2;         // --max-p2; by default the total momentum's, or 1 at rest
  deck::SingleHadrons singles;       // --single, --derivatives and --no-hybrids
  std::optional<int> g_parity;       // --g-parity
};

/// "0,0,-1"
[[nodiscard]] std::optional<physics::Momentum> parse_momentum(std::string_view text);

/// "3/2" or "1".
[[nodiscard]] std::string half_integer(int twice);

/// "3o2" for 3/2, and for -3/2.
[[nodiscard]] std::string half_integer_in_name(int twice);

/// The parts between commas, without the spaces round them.
[[nodiscard]] std::vector<std::string> split_at_commas(std::string_view text);
}  // namespace quarkloom::operators
