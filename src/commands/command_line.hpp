// commands/command_line.hpp: the subcommands, and the kinds of option that they have in common.
#pragma once
#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>
#include <string>

#include "comm/job.hpp"
#include "core/error.hpp"
#include "study/options.hpp"

namespace quarkloom::commands {
inline constexpr int status_failure = 1;
inline constexpr int status_bad_input = 2;

// Each is defined in its own folder.
void add_run_command(CLI::App& app, comm::Job& job, int& status);
void add_plan_command(CLI::App& app, comm::Job& job);
void add_inspect_command(CLI::App& app, comm::Job& job);
void add_collect_command(CLI::App& app, comm::Job& job);
void add_analyze_command(CLI::App& app, comm::Job& job);
void add_elementals_command(CLI::App& app, comm::Job& job);
void add_operators_command(CLI::App& app, comm::Job& job);
void add_sample_command(CLI::App& app, comm::Job& job);

struct DeckArguments {
  std::string path;
  study::Options options;
};

/// A subcommand with the options that `run` and `plan` share.
CLI::App& add_deck_command(CLI::App& app, std::string const& name, std::string const& help,
                           DeckArguments& arguments);

/// CLI11 by itself would read 010 as octal.
[[nodiscard]] CLI::Validator decimal();

template <class Integer>
CLI::Option* add_integer(CLI::App& command, std::string const& name, Integer& value,
                         std::string const& help) {
  return command.add_option(name, value, help)->transform(decimal())->type_name("N");
}

void add_threads(CLI::App& command, std::optional<int>& threads);

void add_weights(CLI::App& command, std::filesystem::path& path);

/// The help ends with it.
void add_example(CLI::App& command, std::string const& arguments);

/// A message for the first word that `app` did not know, or nothing if it knew all.
[[nodiscard]] std::optional<Problem> find_mistyped(CLI::App const& app);

/// An option whose text `parse` turns into a value, or into nothing.
template <class Value, class Parse>
CLI::Option* add_parsed(CLI::App& command, std::string const& name, std::optional<Value>& value,
                        Parse parse, std::string const& remedy, std::string const& help) {
  auto const store = [=, &value](std::string const& text) {
    value = parse(text);
    if (!value) throw InputError(Problem{name, "cannot read '" + text + "'", remedy});
  };
  return command.add_option_function<std::string>(name, store, help);
}

inline void add_file(CLI::App& command, std::string const& name, std::filesystem::path& path,
                     std::string const& help) {
  command
      .add_option_function<std::string>(
          name, [&path](std::string const& text) { path = text; }, help)
      ->type_name("FILE");
}

}  // namespace quarkloom::commands
