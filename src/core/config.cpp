#include "core/config.hpp"

#include <vector>

#include "core/text.hpp"

namespace quarkloom {
namespace {
std::string prefix_of(Config const& config) {
  return config.stream.empty() ? "" : printable(config.stream) + '/';
}
}  // namespace

std::string name_of(Config const& config) {
  return prefix_of(config) + std::to_string(config.number);
}

std::string list_configs(std::span<Config const> configs) {
  std::string text;
  for (auto first = configs.begin(), end = first; first != configs.end(); first = end) {
    std::vector<int> numbers;
    for (; end != configs.end() && end->stream == first->stream; ++end)
      numbers.push_back(end->number);
    text += (text.empty() ? "" : "; ") + prefix_of(*first) + list_integers(numbers);
  }
  return text;
}

std::string join_configs(std::span<Config const> configs, std::string_view separator) {
  std::string text;
  for (auto const& config : configs)
    text.append(text.empty() ? "" : separator).append(name_of(config));
  return text;
}
}  // namespace quarkloom
