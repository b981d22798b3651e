// commands/operators/operators.hpp: the command `operators`, from quantum numbers to a deck's
// definitions.
#pragma once
#include <ostream>

#include "operators/request.hpp"

namespace quarkloom::commands {
/// The operators as YAML or, without an irrep, the number in each channel. Throws InputError before
/// it prints anything.
void print(operators::Request const& request, std::ostream& out, std::ostream& remarks);
}  // namespace quarkloom::commands
