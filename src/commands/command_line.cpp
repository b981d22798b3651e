#include "commands/command_line.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "deck/integers.hpp"

namespace quarkloom::commands {
namespace {
void add_size(CLI::App& command, std::string const& name, std::optional<std::size_t>& size,
              std::string const& help) {
  add_parsed(command, name, size, parse_bytes,
             "write a size such as 512MiB, 8GB, 1.5GiB or plain bytes", help)
      ->type_name("SIZE");
}
}  // namespace

CLI::App& add_deck_command(CLI::App& app, std::string const& name, std::string const& help,
                           DeckArguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  study::Options& options = arguments.options;
  command.add_option("deck", arguments.path, "The YAML deck")->required();
  add_parsed(command, "--configs", options.configs, study::parse_selection,
             "write numbers and ranges, such as 1000,1020 or 1000:1100",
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

void add_threads(CLI::App& command, std::optional<int>& threads) {
  constexpr int most_threads = 1024;
  add_integer(command, "--threads", threads,
              "Threads of a rank (default: one for each core granted)")
      ->check(CLI::Range(1, most_threads));
}
}  // namespace quarkloom::commands
