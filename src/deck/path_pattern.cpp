#include "deck/path_pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "deck/entries.hpp"
#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
namespace fs = std::filesystem;

constexpr auto shell_remedy = "write the path out, or link the folder beside the deck";

/// The digits that {name}, {name:d}, {name:04} or {name:04d} pads to. Nothing for any other field.
std::optional<int> padded_width(std::string_view field, std::string const& name) {
  if (field == '{' + name + '}' || field == '{' + name + ":d}") return 0;
  std::string const opening = '{' + name + ":0";
  if (!field.starts_with(opening) || !field.ends_with('}')) return std::nullopt;
  field.remove_prefix(opening.size());
  field.remove_suffix(field.ends_with("d}") ? 2 : 1);
  if (!std::ranges::all_of(field, is_digit)) return std::nullopt;
  auto const width = to_integer(field);
  return width && *width <= limits::config_digits ? width : std::nullopt;
}

struct Expansion {
  std::string text;
  bool has_config = false, has_stream = false;
  std::string_view bad_field;              // the first one, where the text stops
  std::optional<std::string> before_time;  // if there is a {t0}; then `text` is what follows it
  std::size_t time_width = 0;
  std::map<std::string, std::string_view>
      left;  // the fields that stay in the text, for a reader to fill
};

Expansion expand(std::string_view pattern, Config const& config) {
  Expansion result;
  while (!pattern.empty()) {
    char const c = pattern.front();
    if (c != '{' && c != '}') {
      result.text += c;
      pattern.remove_prefix(1);
    } else if (pattern.starts_with("{{") || pattern.starts_with("}}")) {
      result.text += c;
      pattern.remove_prefix(2);
    } else {
      auto const field = pattern.substr(0, std::min(pattern.find('}'), pattern.size()) + 1);
      if (auto const width = padded_width(field, "cfg")) {
        result.text += fmt::format("{:0{}d}", config.number, std::max(*width, 1));
        result.has_config = true;
      } else if (field == "{stream}") {
        result.text += config.stream;
        result.has_stream = true;
      } else if (auto const digits = padded_width(field, "t0"); digits && !result.before_time) {
        result.before_time = std::exchange(result.text, {});
        result.time_width = *digits;
      } else if (padded_width(field, "noise") || padded_width(field, "t") || field == "{p}") {
        result.text += field;
        result.left.emplace(field.substr(1, field.find_first_of(":}") - 1), field);
      } else {
        return {.bad_field = field};
      }
      pattern.remove_prefix(field.size());
    }
  }
  return result;
}

std::string formats_with_file_per_source() {
  std::vector<std::string_view> names;
  for (auto const* format : formats::all_formats()) {
    if (format->perambulators.path != PathKind::file) names.push_back(format->name);
  }
  return fmt::format("{}", fmt::join(names, " or "));
}

bool check_pattern(YamlEntry const& entry, Deck const& deck, PathKind kind, Faults& faults) {
  auto const& pattern = entry.value->text;
  auto const refuse = [&](std::string const& cause, std::string remedy) {
    faults.add(entry.line, fmt::format("the path {} {}", quote(pattern), cause), std::move(remedy));
    return false;
  };
  if (pattern.size() > limits::path_length) {
    return refuse(fmt::format("is longer than the limit of {} bytes", limits::path_length),
                  "shorten it");
  }
  if (std::ranges::any_of(pattern, [](unsigned char c) { return c < ' '; })) {
    return refuse("holds a line break or another control character",
                  "write it on one line, with / between folders");
  }
  auto expansion = expand(pattern, 0);
  for (auto const& [name, field] : expansion.left) {
    if (kind != (name == "noise" ? PathKind::file_or_one_per_noise : PathKind::file_per_slice))
      expansion.bad_field = field;
  }
  if (!expansion.bad_field.empty() &&
      pattern.find('$' + std::string(expansion.bad_field)) != std::string::npos)
    return refuse("holds a shell variable, which a deck does not expand", shell_remedy);
  if (!expansion.bad_field.empty()) {
    return refuse(fmt::format("has the unknown field {}", quote(expansion.bad_field)),
                  fmt::format("write {{cfg}}, or {{cfg:04d}} to pad with zeros to at most {} "
                              "digits; double a brace that is part of the name",
                              limits::config_digits));
  }
  if (kind == PathKind::file_per_source && !expansion.before_time) {
    return refuse("has no {t0}, but this format has a file for each source time",
                  "write it like \"stem.{cfg}/iDT_{t0}.{cfg}.h5\"");
  }
  if (kind == PathKind::file_per_slice && !expansion.left.contains("t"))
    return refuse("has no {t}, but this format has a file for each time slice",
                  "write it like \"eigenvectors.{cfg:04d}.{t:03d}\"");
  if (kind != PathKind::file_per_source && kind != PathKind::file_or_one_per_source &&
      expansion.before_time) {
    return refuse("holds {t0}", "use that only for perambulators with the format " +
                                    formats_with_file_per_source());
  }
  auto const name = fs::path(pattern).filename();
  if (kind != PathKind::folder && (name.empty() || name == "." || name == "..")) {
    return refuse("names a folder", "add the name of the file");
  }
  if (expansion.has_stream && !deck.has_streams)
    return refuse("holds {stream}, but the deck has no streams",
                  "write streams in place of configs, or spell the name out");
  auto const& configs = deck.configs.values;
  auto const differ_in = [&](auto part) {
    return std::ranges::adjacent_find(configs, std::not_equal_to{}, part) != configs.end();
  };
  if (differ_in(&Config::stream) && !expansion.has_stream)
    return refuse("has no {stream}, but there are several streams",
                  "put {stream} where the stream's name goes");
  if (differ_in(&Config::number) && !expansion.has_config) {
    return refuse(fmt::format("has no {{cfg}}, but there are {} configurations", configs.size()),
                  "put {cfg} where the configuration number goes");
  }
  return true;
}

/// One spelling for all the paths that lead to a file, which need not exist.
std::string resolved(fs::path const& path) {
  std::error_code error;
  auto const absolute = fs::absolute(path, error);
  auto const canonical = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : canonical;
}

/// What `output` would replace, if anything.
std::optional<std::string> find_overlap(PathPattern const& output, Deck const& deck) {
  std::unordered_map<std::string, Config> config_of_output;
  for (auto const& config : deck.configs.values) {
    auto const [other, is_new] = config_of_output.emplace(resolved(output.at(config)), config);
    if (!is_new) return fmt::format("the output of configuration {}", name_of(other->second));
  }
  if (config_of_output.contains(resolved(deck.path))) return "the deck itself";
  for (auto const& path : deck.included) {
    if (config_of_output.contains(resolved(path))) return "the included file " + path.string();
  }

  for (auto const& config : deck.configs.values) {
    for (auto const& [path, place] : named_inputs(deck, config, output.at(config))) {
      if (config_of_output.contains(resolved(path))) {
        return fmt::format("the input {} named at {}", path.string(), place);
      }
    }
  }
  return std::nullopt;
}

std::vector<int> numbers_in(std::string_view text) {
  std::vector<int> numbers;
  for (auto const* next = text.begin(); next != text.end();) {
    auto const* const first = std::find_if(next, text.end(), is_digit);
    next = std::find_if_not(first, text.end(), is_digit);
    if (auto const number = to_integer({first, next})) numbers.push_back(*number);
  }
  return numbers;
}
}  // namespace

std::optional<NumberedPath> PathPattern::per_source(Config const& config) const {
  auto const expansion = expand(pattern, config);
  if (!expansion.before_time) return std::nullopt;
  return NumberedPath{folder / *expansion.before_time, expansion.text, expansion.time_width};
}

std::vector<NamedInput> named_inputs(Deck const& deck, Config const& config,
                                     fs::path const& suspect) {
  std::vector<NamedInput> inputs;
  auto const add = [&](PathPattern const& input) {
    if (input.pattern.empty()) return;
    inputs.push_back({input.at(config), input.place});
    for (int const number : expand(input.pattern, config).left.empty()
                                ? std::vector<int>{}
                                : numbers_in(resolved(suspect)))
      inputs.push_back(
          {with_field(with_field(input.at(config), "noise", number), "t", number), input.place});
    if (auto const files = input.per_source(config)) {
      for (int const t0 : numbers_in(resolved(suspect)))
        inputs.push_back({files->at(t0), input.place});
    }
  };
  add(deck.elementals);
  if (auto const names_a_file = deck.elementals_layout.format->elementals.names_a_file;
      !inputs.empty() && names_a_file != nullptr) {
    std::string const name = fs::path(resolved(suspect)).filename();
    if (names_a_file(name))
      inputs.push_back({deck.elementals.at(config) / name, deck.elementals.place});
  }
  if (deck.baryon_elementals) add(*deck.baryon_elementals);
  for (auto const& quark : deck.quarks) {
    add(quark.perambulators);
    add(quark.propagator.file);
  }
  for (auto const& pool : deck.pools) {
    add(pool.solutions);
    add(pool.random_vectors);
  }
  for (auto const& lines : deck.inserted) {
    add(lines.perambulators);
    add(lines.propagator.file);
  }
  return inputs;
}

fs::path PathPattern::at(Config const& config) const {
  if (auto const files = per_source(config)) return files->at(0);
  return pattern.empty() ? fs::path() : folder / expand(pattern, config).text;
}

std::vector<Problem> find_shell_words(Deck const& deck) {
  std::vector<PathPattern> paths{deck.elementals, deck.baryon_elementals.value_or(PathPattern{}),
                                 deck.output};
  for (auto const& quark : deck.quarks)
    paths.insert(paths.end(), {quark.perambulators, quark.propagator.file});
  for (auto const& lines : deck.inserted)
    paths.insert(paths.end(), {lines.perambulators, lines.propagator.file});
  for (auto const& pool : deck.pools)
    paths.insert(paths.end(), {pool.solutions, pool.random_vectors});
  std::vector<Problem> found;
  for (auto const& [folder, pattern, place] : paths) {
    auto const dollar = std::ranges::adjacent_find(
        pattern, [](char a, char b) { return a == '$' && (is_name_character(b) || b == '{'); });
    if (dollar == pattern.end() && !pattern.starts_with("~/")) continue;
    std::string const word =
        dollar == pattern.end()
            ? "~"
            : std::string(dollar, std::find_if_not(dollar + 1, pattern.end(), is_name_character));
    found.push_back(
        {place,
         fmt::format("{} in the path {} is taken as it is written, and not as a shell would", word,
                     quote(pattern)),
         shell_remedy});
  }
  return found;
}

PathPattern read_path(YamlEntry const& entry, Deck const& deck, Faults& faults, PathKind kind) {
  PathPattern path{.folder = deck.path.parent_path(), .place = faults.place(entry.line)};
  if (expect(entry, Node::Kind::scalar, "\"folder/name_{cfg}.h5\", with the quotes", faults) &&
      check_pattern(entry, deck, kind, faults)) {
    path.pattern = entry.value->text;
  }
  return path;
}

PathPattern read_output(YamlEntry const& entry, Deck const& deck, Faults& faults) {
  auto output = read_path(entry, deck, faults);
  if (output.pattern.empty()) return output;
  if (auto const overlap = find_overlap(output, deck)) {
    faults.add(entry.line,
               fmt::format("the output {} would replace {}", quote(output.pattern), *overlap),
               "give the output a name of its own");
    output.pattern.clear();
  }
  return output;
}
}  // namespace quarkloom::deck
