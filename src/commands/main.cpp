// The command line: options in, exit status out.
#include <algorithm>
#include <cerrno>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>

#include "campaign/version.hpp"
#include "commands/command_line.hpp"
#include "core/signals.hpp"
#include "kernels/back_end/kokkos_session.hpp"

namespace {
using namespace quarkloom;
using namespace quarkloom::commands;

char const* remedy_for(std::error_code code) {
  switch (code.value()) {
    case ENOSPC:
    case EDQUOT:
      return "  fix: make room on that disk or in your quota, and run the command again\n";
    case EFBIG:
      return "  fix: raise the limit on a file's size (ulimit -f), and run the command again\n";
    default:
      return "";
  }
}

/// Every rank meets the same errors, so all but one have a silent `errors`.
int run_command(int argc, char** argv, comm::Job& job, std::ostream& errors) try {
  CLI::App app("Lattice QCD contractions, from hadron operators to correlators", "quarkloom");
  app.set_version_flag("--version", "quarkloom " + campaign::version());
  app.require_subcommand(0, 1);
  int status = 0;
  add_run_command(app, job, status);
  add_plan_command(app, job);
  add_inspect_command(app, job);
  add_collect_command(app, job);
  add_elementals_command(app, job);
  add_operators_command(app, job);
  add_sample_command(app, job);
  add_analyze_command(app, job);
  app.footer(
      "`quarkloom help COMMAND` lists a command's options.\n\nExample:\n  quarkloom sample demo && "
      "quarkloom run demo/deck.yaml");
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (CLI::ParseError const& error) {
    if (auto const problem = find_mistyped(app);
        problem && (error.get_exit_code() != 0 || app.get_subcommands().empty()))
      throw InputError(*problem);
    return app.exit(error, job.rank() == 0 ? std::cout : errors, errors) == 0 ? 0
                                                                              : status_bad_input;
  }
  if (app.get_subcommands().empty()) {
    errors << app.help();
    return status_bad_input;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
} catch (InputError const& error) {
  errors << error.what() << '\n';
  return status_bad_input;
} catch (std::bad_alloc const&) {
  errors << "quarkloom: error: out of memory\n  fix: give it more, or split the correlators over "
            "several decks\n";
  return status_failure;
} catch (std::system_error const& error) {
  errors << "quarkloom: error: " << error.what() << '\n' << remedy_for(error.code());
  return status_failure;
} catch (std::exception const& error) {
  errors << "quarkloom: error: " << error.what() << '\n';
  return status_failure;
}
}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "run") handle_stop_signals(OnStopSignal::note);
  survive_file_size_limit();
  auto const job = comm::join_job();
  std::ostream silence(nullptr);
  int const status = run_command(argc, argv, *job, job->rank() == 0 ? std::cerr : silence);
  // Kokkos must end before MPI, which ends with `job`.
  kernels::finalize_kokkos();
  return status;
}
