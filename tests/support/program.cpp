#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "support/temporary_folder.hpp"

namespace quarkloom::support {
namespace {
std::string program() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../quarkloom";
}

Outcome spawn(std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  for (auto& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  TemporaryFolder const folder;
  auto const out = folder / "out";
  auto const err = folder / "err";
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  int const error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), argv[0]);

  int status = 0;
  if (waitpid(child, &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out),
          read_text(err)};
}

}  // namespace

Outcome run_program(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program());
  return spawn(arguments);
}

Outcome run_in_shell(std::string const& command, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"/bin/sh", "-c", command, program()});
  return spawn(arguments);
}

Correlators correlate(std::string const& deck_text, Data const& data,
                      std::vector<std::string> options) {
  TemporaryFolder const folder;
  auto const deck = parse_deck(deck_text, folder / "deck.yaml");
  auto const config = deck.configs.values.front();
  write_text(deck.path, deck_text);
  write_inputs(deck, data, config);

  options.insert(options.begin(), {"run", deck.path});
  auto const outcome = run_program(std::move(options));
  if (outcome.status != 0) {
    throw std::runtime_error("exit status " + std::to_string(outcome.status) + "\n" + outcome.err);
  }
  return read_correlators(deck.output.at(config));
}
}  // namespace quarkloom::support
