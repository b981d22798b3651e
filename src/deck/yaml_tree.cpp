// The tree is built from yaml-cpp's events, because its own nodes hide repeated keys, further
// documents and the size that aliases expand to.
#include "deck/yaml_tree.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "core/bytes.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/yaml_syntax.hpp"

namespace quarkloom::deck {
namespace {
using Kind = Node::Kind;

int line_of(YAML::Mark const& mark) { return std::max(mark.line, 0) + 1; }

/// The size of a node with its aliases written out.
struct Extent {
  std::size_t nodes = 0;
  std::size_t bytes = 0;
  std::size_t depth = 0;
};

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Source const& source, Faults& faults) : source_(source), faults_(faults) {}

  [[nodiscard]] YamlEntry const& root() const { return root_; }

  void OnDocumentStart(YAML::Mark const& /*mark*/) override {
    root_ = {.value = std::make_shared<Node>()};
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(YAML::Mark const& mark, YAML::anchor_t anchor) override {
    open(Kind::null, mark, "", anchor);
    close();
  }

  void OnScalar(YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor,
                std::string const& value) override {
    if (tag != "?" && source_.has_unclosed_quote(mark.pos)) {
      faults_.abandon(line_of(mark), "a quote opens here and never closes",
                      "add the closing quote");
    }
    open(Kind::scalar, mark, tag, anchor).text = value;
    grow({.bytes = value.size()}, line_of(mark));
    close();
  }

  void OnAlias(YAML::Mark const& mark, YAML::anchor_t anchor) override {
    auto const found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      faults_.abandon(line_of(mark), "an alias is used inside the value that it stands for",
                      "write the value out");
    }
    grow(found->second.extent, line_of(mark));
    attach(found->second, line_of(mark));
  }

  void OnSequenceStart(YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Kind::list, mark, tag, anchor).in_brackets = style == YAML::EmitterStyle::Flow;
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Kind::map, mark, tag, anchor).in_brackets = style == YAML::EmitterStyle::Flow;
  }
  void OnMapEnd() override {
    merge(open_.back());
    close();
  }

 private:
  struct Finished {
    std::shared_ptr<Node const> node;
    Extent extent;
  };

  struct Unfinished {
    Node node;
    int line = 1;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Extent before;  // of the document, when this node opened
    std::size_t depth = 0;
    std::optional<YamlEntry> key;  // waits for its value
    std::map<std::string, std::size_t> index_of_key;
  };

  Node& open(Kind kind, YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor) {
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      faults_.abandon(line_of(mark), fmt::format("the YAML tag {} has no meaning here", quote(tag)),
                      "remove it, or put the value in quotes");
    }
    Extent const before = total_;
    grow({.nodes = 1, .depth = 1}, line_of(mark));
    open_.push_back({.node = {.kind = kind, .offset = static_cast<std::size_t>(mark.pos)},
                     .line = line_of(mark),
                     .anchor = anchor,
                     .before = before});
    return open_.back().node;
  }

  void close() {
    Unfinished last = std::move(open_.back());
    open_.pop_back();
    Finished const finished{.node = std::make_shared<Node>(std::move(last.node)),
                            .extent = {.nodes = total_.nodes - last.before.nodes,
                                       .bytes = total_.bytes - last.before.bytes,
                                       .depth = last.depth + 1}};
    if (last.anchor != YAML::NullAnchor) anchors_[last.anchor] = finished;
    attach(finished, last.line);
  }

  void grow(Extent const& extent, int line) {
    if (open_.size() + extent.depth > limits::yaml_depth) refuse_deep_nesting(line, faults_);
    total_.nodes += extent.nodes;
    total_.bytes += extent.bytes;
    if (total_.nodes > limits::yaml_nodes || total_.bytes > limits::deck_bytes) {
      faults_.abandon(line,
                      fmt::format("with its aliases written out, the deck exceeds the limit of {} "
                                  "keys and values or {}",
                                  limits::yaml_nodes, format_bytes(limits::deck_bytes)),
                      "use fewer aliases, or split the deck into several");
    }
  }

  void attach(Finished const& child, int line) {
    YamlEntry entry{.line = line, .value = child.node};
    if (open_.empty()) {
      root_ = std::move(entry);
      return;
    }
    auto& parent = open_.back();
    parent.depth = std::max(parent.depth, child.extent.depth);
    if (parent.node.kind == Kind::list) {
      parent.node.entries.push_back(std::move(entry));
    } else if (parent.key) {
      insert(parent, *parent.key, child.node);
      parent.key.reset();
    } else {
      parent.key = std::move(entry);
    }
  }

  void insert(Unfinished& map, YamlEntry const& key, std::shared_ptr<Node const> const& value) {
    if (key.value->kind != Kind::scalar) {
      faults_.add(key.line, "a key is missing or is not plain text",
                  "write name: value, with quotes around a name such as null or [a]");
      return;
    }
    auto const& name = key.value->text;
    auto const [known, is_new] = map.index_of_key.emplace(name, map.node.entries.size());
    if (is_new) {
      map.node.entries.push_back({.key = name, .line = key.line, .value = value});
      return;
    }
    // Commas inside [...] or {...} cut pip(0,0,0) into keys without values; see definitions.cpp.
    auto& first = map.node.entries[known->second];
    if (map.node.in_brackets && value->kind == Kind::null && first.value->kind == Kind::null)
      return;
    first.repeated = true;
    faults_.add(
        key.line,
        fmt::format("the key {} is repeated; it first appears on line {}", quote(name), first.line),
        "remove or rename one of them");
  }

  /// `<<: *defaults` adds the keys that the map does not set itself.
  static void merge(Unfinished& map) {
    auto& entries = map.node.entries;
    auto const marker = std::ranges::find(entries, "<<", &YamlEntry::key);
    if (marker == entries.end() || marker->value->kind != Kind::map) return;
    auto const defaults = marker->value;
    std::vector<YamlEntry> added;
    for (auto const& entry : defaults->entries) {
      if (!map.index_of_key.contains(entry.key)) added.push_back(entry);
    }
    entries.insert(entries.erase(marker), added.begin(), added.end());
  }

  Source const& source_;
  Faults& faults_;
  YamlEntry root_{.value = std::make_shared<Node>()};
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Finished> anchors_;
  Extent total_;
};
}  // namespace

YamlEntry read_yaml(Source const& source, Faults& faults) {
  check_open_brackets(source, faults);
  std::istringstream stream(source.text());
  TreeBuilder builder(source, faults);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    YamlEntry root = builder.root();
    // A closing "---" with nothing after it loses nothing.
    if (parser.HandleNextDocument(builder) &&
        (builder.root().value->kind != Kind::null || parser)) {
      faults.abandon(builder.root().line, "a second YAML document starts here",
                     "keep one deck in a file: remove the --- or ... above, or align this line "
                     "with the first key");
    }
    return root;
  } catch (YAML::Exception const& error) {
    refuse_syntax(source, line_of(error.mark), error.msg, faults);
  }
}
}  // namespace quarkloom::deck
