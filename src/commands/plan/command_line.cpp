#include <iostream>
#include <memory>

#include "campaign/compile.hpp"
#include "commands/command_line.hpp"
#include "commands/plan/plan.hpp"
#include "core/text.hpp"
#include "deck/integers.hpp"
#include "operators/request.hpp"

namespace quarkloom::commands {
namespace {
constexpr int largest_size = 100'000;
constexpr int largest_extent = 4096;

std::optional<std::array<int, 3>> parse_box(std::string const& text) {
  auto parts = operators::split_at_commas(text);
  if (parts.size() == 1) parts.resize(3, text);
  std::array<int, 3> box{};
  for (std::size_t axis = 0; axis < box.size() && parts.size() == box.size(); ++axis)
    box.at(axis) = deck::to_integer(parts[axis]).value_or(0);
  if (std::ranges::min(box) < 1 || std::ranges::max(box) > largest_extent) return {};
  return box;
}

/// "2T", "2 TFLOP/s" or "2e12".
std::optional<double> parse_rate(std::string text) {
  text = lower_case(text);
  text.erase(std::min(text.find("flop"), text.size()));
  auto const prefix = text.empty() ? std::string::npos : std::string_view("gtp").find(text.back());
  if (prefix != std::string::npos) text.pop_back();
  text.erase(text.find_last_not_of(' ') + 1);
  double const rate = deck::to_real(text).value_or(0) *
                      (prefix == std::string::npos ? 1 : std::pow(1e3, 3 + prefix));
  return rate >= 1e6 ? std::optional(rate) : std::nullopt;
}

struct PlanArguments : DeckArguments {
  std::optional<double> rate;
};
}  // namespace

void add_plan_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<PlanArguments>();
  study::Options& options = arguments->options;
  CLI::App& command = add_deck_command(
      app, "plan", "Check a deck and its inputs, and say what a run will cost", *arguments);
  add_file(command, "--diagrams", options.diagrams_dot, "Draw the Wick diagrams, for Graphviz");
  add_file(command, "--graph", options.graph_dot, "Draw the contraction graph, for Graphviz");
  add_parsed(command, "--rate", arguments->rate, parse_rate,
             "write FLOP/s with a prefix, such as 500G or 2T",
             "A node's FLOP/s, for the node-hours (default: 1T)")
      ->type_name("RATE");
  command.option_defaults()->group("Before there are any inputs");
  auto* const nt = add_integer(command, "--nt", options.stated.nt, "The time extent")
                       ->check(CLI::Range(1, largest_size));
  add_integer(command, "--vectors", options.stated.vectors, "The number of vectors")
      ->check(CLI::Range(1, largest_size))
      ->needs(nt);
  add_parsed(command, "--extent", options.stated.box, parse_box, "write it as 48 or 32,32,64",
             "The box of point-to-all propagators")
      ->type_name("L")
      ->needs(nt);
  add_example(command, "deck.yaml --nt 96 --vectors 128 --rate 2T");
  command.callback([&job, &options, arguments] {
    if (job.rank() != 0) return;
    options.rate = arguments->rate.value_or(options.rate);
    // An estimate must not need the machine that it is for.
    auto const device = options.stated.nt
                            ? kernels::make_host_device({options.threads.value_or(1)})
                            : campaign::open_device(options, *comm::make_single_job());
    plan(arguments->path, options, *device, std::cout, std::cerr);
  });
}
}  // namespace quarkloom::commands
