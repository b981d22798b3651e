// What `operators` prints, as the tests need it.
#pragma once
#include <sstream>
#include <string>
#include <vector>

#include "commands/operators/operators.hpp"

namespace quarkloom::operators {
inline std::string printed(Request const& request) {
  std::ostringstream out;
  std::ostringstream ignored;
  commands::print(request, out, ignored);
  return out.str();
}

inline std::vector<std::string> operator_names(std::string const& yaml) {
  std::vector<std::string> names;
  for (auto at = yaml.find("# p^2 ="); at != std::string::npos; at = yaml.find("# p^2 =", at)) {
    at = yaml.find('\n', at) + 3;
    names.push_back(yaml.substr(at, yaml.find(':', at) - at));
  }
  return names;
}
}  // namespace quarkloom::operators
