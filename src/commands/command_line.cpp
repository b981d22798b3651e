#include "commands/command_line.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "deck/integers.hpp"
#include "deck/names.hpp"

namespace quarkloom::commands {
namespace {
void add_size(CLI::App& command, std::string const& name, std::optional<std::size_t>& size,
              std::string const& help) {
  add_parsed(command, name, size, parse_bytes,
             "write a size such as 512MiB, 8G, 1.5GB or plain bytes", help)
      ->type_name("SIZE");
}
}  // namespace

CLI::App& add_deck_command(CLI::App& app, std::string const& name, std::string const& help,
                           DeckArguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  study::Options& options = arguments.options;
  command.add_option("deck", arguments.path, "The YAML deck")->required();
  add_parsed(command, "--configs", options.configs, study::parse_selection,
             "write numbers and ranges, such as 1000,1020, 1000:1100 or r0/17",
             "Only these of the deck's configurations")
      ->type_name("LIST");
  add_size(command, "--memory", options.memory,
           "The most memory for a rank's tensors (default: most of what is free)");
  add_size(command, "--host-memory", options.host_memory,
           "The most host memory for a rank (default: most of what is free)");
  auto const& names = memory::policy_names;
  auto const store_policy = [&](std::string const& text) {
    options.policy = static_cast<memory::Policy>(std::ranges::find(names, text) - names.begin());
  };
  command
      .add_option_function<std::string>("--policy", store_policy,
                                        "What to evict (default: lookahead)")
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
  add_threads(command, options.threads);
  add_file(command, "--report", options.report, "Write the costs as JSON");
  return command;
}

CLI::Validator decimal() {
  return {[](std::string& text) -> std::string {
            auto const number = deck::to_integer(text);
            if (!number) return "cannot read '" + text + "'; write a decimal integer";
            text = std::to_string(*number);
            return {};
          },
          ""};
}

void add_weights(CLI::App& command, std::filesystem::path& path) {
  add_file(command, "--weights", path,
           "Reweight: each line holds a configuration and its weight, after any stream");
}

void add_example(CLI::App& command, std::string const& arguments) {
  command.footer("Example:\n  quarkloom " + command.get_name() + ' ' + arguments);
}

std::optional<Problem> find_mistyped(CLI::App const& app) {
  auto const chosen = app.get_subcommands();
  auto words = app.remaining(true);
  // An unknown option's value is left over too, and may come first.
  std::ranges::stable_partition(
      words, [&](std::string const& word) { return !chosen.empty() && word.starts_with('-'); });
  if (words.empty() || (!chosen.empty() && !words.front().starts_with('-'))) return {};
  std::string const word = words.front().substr(0, words.front().find('='));
  CLI::App const& command = chosen.empty() ? app : *chosen.front();
  std::vector<std::string> names;
  for (auto const* each : command.get_subcommands({})) names.push_back(each->get_name());
  for (auto const* option : command.get_options()) {
    for (auto const& name : option->get_lnames()) names.push_back("--" + name);
  }
  std::string const place = chosen.empty() ? "quarkloom" : "quarkloom " + command.get_name();
  auto const longer = std::ranges::find_if(
      names, [&](auto const& name) { return word.size() > 3 && name.starts_with(word); });
  return Problem{place,
                 "there is no " + std::string(word.starts_with('-') ? "option " : "command ") +
                     deck::quote(word),
                 deck::suggest(longer != names.end() ? *longer : word, {names.begin(), names.end()},
                               "see `" + place + " --help`")};
}

void add_threads(CLI::App& command, std::optional<int>& threads) {
  constexpr int most_threads = 1024;
  add_integer(command, "--threads", threads,
              "Threads of a rank (default: one for each core granted)")
      ->check(CLI::Range(1, most_threads));
}
}  // namespace quarkloom::commands
