#include "driver/needed_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "driver/needs.hpp"
#include "io/text.hpp"

namespace quarkloom::driver {
namespace {
constexpr std::size_t momenta_in_a_line = 8;

std::string describe_elementals(std::vector<physics::Elemental> const& elementals) {
  std::map<std::pair<int, std::string>, std::map<int, std::vector<physics::Momentum>>> shells;
  for (auto const& [rank, name, p] : elementals)
    shells[{rank, name}][physics::squared(p)].push_back(p);
  std::string text = "Elementals\n";
  for (auto const& [kind, by_square] : shells) {
    text += fmt::format("  {} {}, with p^2 up to {}\n", kind.first == 2 ? "meson" : "baryon",
                        kind.second, by_square.rbegin()->first);
    for (auto const& [square, momenta] : by_square) {
      for (auto first = momenta.begin(); first != momenta.end();) {
        auto const end = first + std::min<std::ptrdiff_t>(momenta_in_a_line, momenta.end() - first);
        text += fmt::format("    {}\n", io::list_momenta({first, end}));
        first = end;
      }
    }
  }
  return text;
}
}  // namespace

std::string describe_needs(Study const& study) {
  if (study.deck().point_to_all) return {};
  std::string text = describe_elementals(study.elementals()) + "Perambulators\n";
  for (auto const& quark : needs_of(study, study.configs().front()).quarks) {
    bool const from_sink =
        std::ranges::count(quark.lines, physics::Side::sink, &io::LineEnds::from) > 0;
    text += fmt::format("  {}: {}\n", quark.name,
                        quark.lines.empty() ? "not needed"
                        : from_sink         ? "from the source times and from every sink time"
                                            : "from the source times");
  }
  return text;
}
}  // namespace quarkloom::driver
