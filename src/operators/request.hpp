// operators/request.hpp: the quantum numbers that a user asks for, and their spelling.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "physics/operator.hpp"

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
};

/// "0,0,-1"
[[nodiscard]] std::optional<physics::Momentum> parse_momentum(std::string_view text);

/// "3/2" or "1".
[[nodiscard]] std::string half_integer(int twice);

/// The parts between commas, without the spaces round them.
[[nodiscard]] std::vector<std::string> split_at_commas(std::string_view text);
}  // namespace quarkloom::operators
