#include "formats/xml_fields.hpp"

#include <pugixml.hpp>

namespace quarkloom::formats {
namespace {
struct FieldFinder final : pugi::xml_tree_walker {
  std::map<std::string, std::string> fields;

  bool for_each(pugi::xml_node& node) override {
    if (node.type() != pugi::node_element || fields.contains(node.name())) return true;
    std::string& text = fields[node.name()] = node.child_value();
    for (auto const& child : node.children()) {
      if (child.type() == pugi::node_element)
        text.append(text.empty() ? "" : " ").append(child.child_value());
    }
    return true;
  }
};
}  // namespace

std::map<std::string, std::string> xml_fields(std::string_view text) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  FieldFinder finder;
  document.traverse(finder);
  return finder.fields;
}
}  // namespace quarkloom::formats
