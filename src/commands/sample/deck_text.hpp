// commands/sample/deck_text.hpp: the deck that comes with a sample.
#pragma once
#include <string>

#include "commands/sample/settings.hpp"

namespace quarkloom::commands {
/// The pion, the rho and the nucleon, and whatever else the settings allow.
[[nodiscard]] std::string deck_text(Settings const& settings);
}  // namespace quarkloom::commands
