#include "formats/chroma_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <pugixml.hpp>
#include <set>
#include <sstream>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace quarkloom::formats {
namespace {
using Words = std::vector<std::string>;

/// The distinct contents of the elements with this name. Config_info is the gauge field's own
/// record, and may describe the sea quarks.
std::set<Words> contents(pugi::xml_document const& xml, std::string const& name) {
  std::set<Words> found;
  auto const query = fmt::format("//{}[not(ancestor::Config_info)]", name);
  for (auto const& element : xml.select_nodes(query.c_str())) {
    std::istringstream text(element.node().text().get());
    found.emplace(std::istream_iterator<std::string>(text), std::istream_iterator<std::string>());
  }
  return found;
}

[[noreturn]] void refuse(std::string const& place, std::string const& name, Words const& words,
                         std::string const& remedy) {
  throw InputError(Problem{place,
                           printable(fmt::format("record_xml has the {} \"{:.60}\"", name,
                                                 fmt::format("{}", fmt::join(words, " ")))),
                           remedy});
}

/// Nothing if the element is missing, or occurs with different contents.
template <std::size_t count>
std::optional<std::array<int, count>> integers(pugi::xml_document const& xml,
                                               std::string const& name, std::string const& place,
                                               std::string const& remedy) {
  auto const all = contents(xml, name);
  if (all.size() != 1) return {};
  std::array<int, count> values{};
  std::istringstream text(fmt::format("{}", fmt::join(*all.begin(), " ")));
  for (int& value : values) text >> value;
  if (text.fail() || !text.eof()) refuse(place, name, *all.begin(), remedy);
  return values;
}
}  // namespace

ChromaRecord parse_chroma_record(std::string const& whole, std::string const& place) {
  pugi::xml_document xml;
  if (auto const parsed =
          xml.load_string(whole.c_str(), pugi::parse_default | pugi::parse_fragment);
      !parsed) {
    throw InputError(Problem{
        place,
        fmt::format("record_xml is malformed at byte {}: {}", parsed.offset, parsed.description()),
        "restore the attribute, or remove it and give the quark a source and a time_boundary"});
  }
  auto const require = [&](std::string const& name, std::string const& value, char const* remedy) {
    for (auto const& words : contents(xml, name)) {
      if (words != Words{value}) refuse(place, name, words, remedy);
    }
  };
  require("j_decay", "3", "use a propagator whose time is the fourth direction");
  require("quarkSpinType", "FULL", "use a propagator with all four source spins");
  if (Words const twisted{"TWISTED_FERMBC"}; contents(xml, "FermBC").contains(twisted)) {
    refuse(place, "FermBC", twisted, "use a propagator that is periodic in space");
  }
  if (!contents(xml, "SeqSource").empty()) {
    throw InputError(Problem{place, "record_xml describes a sequential propagator",
                             "use a propagator straight from the source"});
  }
  ChromaRecord record{integers<4>(xml, "t_srce", place, "use a propagator with a source x y z t")};
  if (auto const time =
          integers<1>(xml, "t_source", place, "use a propagator with one source time"))
    record.source_time = time->front();
  std::string const remedy =
      "use a propagator with the boundary 1 1 1 in space, and -1, 1 or 0 in time";
  if (auto const signs = integers<4>(xml, "boundary", place, remedy)) {
    auto const [x, y, z, t] = *signs;
    if (x != 1 || y != 1 || z != 1 || t < -1 || t > 1) {
      refuse(place, "boundary", *contents(xml, "boundary").begin(), remedy);
    }
    using enum physics::Boundary;
    record.boundary = std::array{antiperiodic, open, periodic}.at(t + 1);
  }
  return record;
}
}  // namespace quarkloom::formats
