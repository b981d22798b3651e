// results/config_json.hpp: in a report, a configuration is its number, or "r0/17" in a stream.
#pragma once
#include "core/config.hpp"

namespace quarkloom {
template <class Json>
void to_json(Json& json, Config const& config) {
  json = config.stream.empty() ? Json(config.number) : Json(name_of(config));
}
}  // namespace quarkloom
