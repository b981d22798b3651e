#include "commands/operators/operators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "deck/names.hpp"
#include "operators/channel.hpp"

namespace quarkloom::commands {
namespace {
using operators::Channel;
using operators::half_integer;
using operators::Request;

/// As a shell reads it, and on one line.
std::string shell_word(std::string const& text) {
  auto const is_plain = [](char c) {
    return deck::is_name_character(c) || c == '.' || c == '/' || c == '-';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (char const c : text) {
    if (c == '\'') word += R"('\')";
    word += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return word + '\'';
}

void list(Channel const& channel, Request const& request, std::ostream& out) {
  std::string rows;
  for (int const isospin :
       request.twice_isospin ? std::vector{*request.twice_isospin} : channel.isospins()) {
    for (auto const& irrep : channel.irreps()) {
      if (std::size_t const count = channel.count(irrep, isospin); count > 0)
        rows += fmt::format("{:>7}  {:<5}  {:>4}  {:>9}\n", half_integer(isospin), irrep.name,
                            irrep.rows(), count);
    }
  }
  out << (rows.empty() ? "No channel has an operator.\n"
                       : "isospin  irrep  rows  operators\n" + rows);
}

physics::Irrep const& chosen_irrep(Channel const& channel, Request const& request) {
  std::vector<std::string> names;
  for (auto const& irrep : channel.irreps()) {
    if (names.emplace_back(irrep.name) != request.irrep) continue;
    if (request.row >= 1 && request.row <= irrep.rows()) return irrep;
    throw InputError(Problem{"--row", fmt::format("{} has no row {}", irrep.name, request.row),
                             fmt::format("choose from 1 to {}", irrep.rows())});
  }
  throw InputError(
      Problem{"--irrep",
              fmt::format("the frame ({}) has no irrep {}", fmt::join(request.momentum, ","),
                          deck::quote(request.irrep)),
              fmt::format("choose from {}", fmt::join(names, ", "))});
}

/// Such as T1u_I1_P000, T1u_I1_P000_Gp or G1r2_I3o2zm1o2_P00m1.
std::string channel_name(Channel const& channel, Request const& request) {
  std::string name = fmt::format(
      "{}{}_I{}{}_P{}", request.irrep, request.row == 1 ? "" : fmt::format("r{}", request.row),
      half_integer(channel.isospin()),
      channel.third() == channel.isospin() ? "" : fmt::format("z{}", half_integer(channel.third())),
      operators::momentum_in_name(request.momentum));
  if (request.g_parity) name += *request.g_parity > 0 ? "_Gp" : "_Gm";
  std::ranges::replace(name, '/', 'o');
  std::ranges::replace(name, '-', 'm');
  return name;
}

std::string command_line(Channel const& channel, Request const& request) {
  std::string text = "quarkloom operators";
  for (auto const& flavor : request.singles.flavors) text += " --single " + shell_word(flavor);
  if (request.singles.derivatives > 0)
    text += fmt::format(" --derivatives {}", request.singles.derivatives);
  if (!request.singles.has_hybrids) text += " --no-hybrids";
  for (auto const& space : channel.products())
    text += " --hadrons " + operators::joined_hadrons(space, ",");
  if (request.g_parity) text += *request.g_parity > 0 ? " --g-parity +" : " --g-parity -";
  text += fmt::format(" --isospin {} --momentum {} --irrep {} --max-p2 {}",
                      half_integer(channel.isospin()), fmt::join(request.momentum, ","),
                      request.irrep, channel.max_p2());
  if (request.twice_third) text += " --i3 " + half_integer(*request.twice_third);
  if (request.row != 1) text += fmt::format(" --row {}", request.row);
  for (auto const& file : request.tables) text += " --table " + shell_word(file.string());
  return text;
}

void generate(Channel const& channel, Request const& request, std::ostream& out,
              std::ostream& remarks) {
  auto const& irrep = chosen_irrep(channel, request);
  std::string const stem = channel_name(channel, request);
  auto projections = channel.projections(irrep);
  std::map<operators::ProductSpace const*, int> numbers;
  for (auto& each : projections) {
    each.name = stem + '_' + each.name_by_spin();
    if (each.name.ends_with('_'))
      each.name +=
          fmt::format("{}_{}", operators::joined_hadrons(*each.space, "_"), ++numbers[each.space]);
  }
  auto const definitions = channel.define(projections, irrep, request.row, request.momentum);
  out << fmt::format("# {}\n", command_line(channel, request));
  if (projections.empty()) {
    std::string const message =
        fmt::format("This channel has no operators with p^2 up to {}.\n", channel.max_p2());
    out << "# " << message;
    remarks << message;
  }
  definitions.print(out);
}
}  // namespace

void print(Request const& request, std::ostream& out, std::ostream& remarks) {
  operators::Table const table(request.tables);
  Channel const channel(request, table);
  if (request.irrep.empty()) {
    list(channel, request, out);
  } else {
    generate(channel, request, out, remarks);
  }
}
}  // namespace quarkloom::commands
