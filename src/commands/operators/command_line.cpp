#include <iostream>
#include <memory>

#include "commands/command_line.hpp"
#include "commands/operators/operators.hpp"
#include "deck/integers.hpp"

namespace quarkloom::commands {
namespace {
struct OperatorsArguments {
  operators::Request request;
  std::optional<physics::Momentum> momentum;
  std::vector<std::string> tables;
};
}  // namespace

void add_operators_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<OperatorsArguments>();
  auto& request = arguments->request;
  CLI::App& command =
      *app.add_subcommand("operators", "Print isospin- and irrep-projected operators for a deck");
  command.add_option("--hadrons", request.products, "One to three, such as pi,pi; may be repeated")
      ->allow_extra_args(false)
      ->type_name("LIST");
  command
      .add_option("--single", request.singles.flavors,
                  "All single hadrons with the flavor of this one; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  add_integer(command, "--derivatives", request.singles.derivatives,
              "The most in those (default: 0)")
      ->needs("--single");
  command
      .add_flag_callback(
          "--no-hybrids", [&request] { request.singles.has_hybrids = false; },
          "Leave out the baryons with commutators of derivatives")
      ->needs("--single");
  add_parsed(command, "--g-parity", request.g_parity, deck::parse_sign, "write + or -",
             "Project every operator on it")
      ->type_name("SIGN");
  std::string const remedy = "write a whole or half number, such as 1 or 3/2";
  add_parsed(command, "--isospin", request.twice_isospin, deck::parse_half_integer, remedy,
             "The total isospin")
      ->type_name("I");
  add_parsed(command, "--i3", request.twice_third, deck::parse_half_integer, remedy,
             "Its third component (default: the highest)")
      ->type_name("I3");
  add_parsed(command, "--momentum", arguments->momentum, operators::parse_momentum,
             "write three integers, such as 0,0,1",
             "The total momentum, in units of 2 pi / L (default: 0,0,0)")
      ->type_name("X,Y,Z");
  command.add_option("--irrep", request.irrep, "Without one, the channels are listed")
      ->type_name("NAME");
  add_integer(command, "--row", request.row, "Of the irrep (default: 1)");
  add_integer(command, "--max-p2", request.max_p2,
              "The largest p^2 of a hadron (default: the total momentum's, or 1 at rest)");
  command.add_option("--table", arguments->tables, "Further hadrons; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_example(command, "--hadrons pi,pi --isospin 2 --momentum 0,0,1 --irrep A1 --max-p2 4");
  command.callback([&job, &request, arguments] {
    if (request.products.empty() && request.singles.flavors.empty())
      throw CLI::RequiredError("--hadrons or --single");
    if (job.rank() != 0) return;
    request.momentum = arguments->momentum.value_or(physics::Momentum{});
    request.tables.assign(arguments->tables.begin(), arguments->tables.end());
    print(request, std::cout, std::cerr);
  });
}
}  // namespace quarkloom::commands
