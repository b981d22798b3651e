// The command line of `operators`, users' tables, and what both refuse.
#include <gmock/gmock.h>

#include <numbers>

#include "operators/coefficients.hpp"
#include "operators/generated.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::operators::operators_command_tests {
namespace {
using namespace support;
using testing::HasSubstr;

Outcome run(std::string const& line) {
  return run_in_shell("set -f; \"$0\" operators " + line, {});
}

void expect_refusal(std::string const& line, std::string const& words) {
  auto const outcome = run(line);
  EXPECT_EQ(outcome.status, 2) << line;
  EXPECT_THAT(outcome.err, HasSubstr(words));
  EXPECT_EQ(outcome.out.size(), 0U);  // the text could be huge
}

/// Runs the command in the first line of an output.
std::string made_again(std::string const& output) {
  std::string const start = "# quarkloom operators ";
  EXPECT_TRUE(output.starts_with(start));
  return run(output.substr(start.size(), output.find('\n') - start.size())).out;
}

TEST(OperatorsCommand, ItsFirstLineMakesItAgain) {
  auto const first = run("--hadrons 'Kbar*, N' --hadrons Lambda --isospin 1.0 --i3 -1 "
                         "--momentum=-1,0,0 --irrep G1 --row 2")
                         .out;
  EXPECT_EQ(operator_names(first).front(), "G1r2_I1zm1_Pm100_Kbarstar_N_1");
  EXPECT_EQ(made_again(first), first);
}

TEST(OperatorsCommand, PrintsSumsAsOneWritesThem) {
  EXPECT_THAT(
      run("--hadrons pi,pi --isospin 1 --irrep A1 --momentum 0,0,1").out,
      HasSubstr("sqrt(1/2) * (\n    pip(0,0,1) * pi0(0,0,0)\n    - pip(0,0,0) * pi0(0,0,1))\n"));
}

TEST(OperatorsCommand, AnEmptyChannelSaysSo) {
  for (auto const* line :
       {"--isospin 1 --irrep A1g", "--isospin 3 --irrep A1g", "--isospin 1 --irrep G1g"}) {
    auto const outcome = run(std::string("--hadrons pi,pi ") + line);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("operators: {}"));
    EXPECT_THAT(outcome.err, HasSubstr("no operators"));
  }
  EXPECT_THAT(run("--hadrons pi --momentum 0,0,2 --max-p2 1").out, HasSubstr("No channel"));
}

TEST(OperatorsCommand, RefusesWhatHasNoMeaning) {
  expect_refusal("--hadrons pion", "no hadron \"pion\"");
  expect_refusal("--hadrons pi,", "no hadron \"\"");
  expect_refusal("--hadrons pi,pi,pi,pi", "at most 3");
  expect_refusal("--hadrons pi,K --hadrons K,pi", "is repeated");
  expect_refusal("--hadrons pi,pi --hadrons K,K", "differ in flavor or baryon number");
  expect_refusal("--hadrons N --hadrons N,N", "differ in flavor or baryon number");
  expect_refusal("--hadrons pi --momentum 1,2,3", "(n,n,m)");
  expect_refusal("--hadrons pi --momentum 0,1", "three integers");
  expect_refusal("--hadrons pi --isospin 1/3", "half number");
  expect_refusal("--hadrons pi --isospin -1", "negative");
  expect_refusal("--hadrons pi,pi --irrep A1g", "choose from 0, 1, 2");
  expect_refusal("--hadrons pi --irrep A1", "choose from A1g, A1u");
  expect_refusal("--hadrons rho --irrep T1u --row 4", "1 to 3");
  expect_refusal("--hadrons pi --irrep A1u --i3 -0.5", "no component -1/2");
  expect_refusal("--hadrons pi,pi,pi --max-p2 17", "0 to 16");
  expect_refusal("--hadrons Delta,Sigma*,Xi* --isospin 1 --irrep Hg --max-p2 16", "terms");
  // Each of these products is within the limit.
  expect_refusal(
      "--hadrons Delta,Delta,rho --hadrons N,Delta,rho --isospin 1 --irrep T1g --max-p2 10",
      "terms");
}

TEST(Coefficients, AreExactWhereTheyCanBe) {
  Coefficients coefficients;
  EXPECT_EQ(coefficients.before_term(-1), "- ");
  EXPECT_EQ(coefficients.before_term({0, std::sqrt(2. / 3)}), "+ i*sqrt(2/3) * ");
  EXPECT_EQ(coefficients.before_first({-0.5, 3}), "-(1/2 - i*3) * ");
  EXPECT_EQ(coefficients.before_first(std::numbers::pi), "3.141592653589793 * ");
}

class UsersTable : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::string table =
      "a1:\n"
      "  spins: {x: g5*g1, y: g5*g2, z: g5*g3}\n"
      "  members:\n"
      "    a1p: meson(dbar,G,u)\n"
      "    a10: (meson(dbar, G, d) - meson(ubar, G, u)) / sqrt(2)\n"
      "    a1m: -meson(ubar, G, d)\n"
      "Lc: {spins: {up: [C*g5*Pp, 2], dn: [C*g5*Pp, 3]}, members: {Lc: 'baryon(u, G, d, c, "
      "spin=S)'}}\n";

  [[nodiscard]] std::string with(std::string const& text, std::string const& line) const {
    write_text(folder / "table.yaml", text);
    return "--table '" + (folder / "table.yaml").string() + "' " + line;
  }
  void expect_fault(std::string const& from, std::string const& to,
                    std::string const& words) const {
    expect_refusal(with(replaced(table, from, to), "--hadrons a1,Lc,pi --isospin 2 --irrep G1g"),
                   words);
  }
};

TEST_F(UsersTable, GetsItsQuantumNumbersFromItsQuarks) {
  EXPECT_THAT(run(with(table, "--hadrons a1")).out, HasSubstr("1  T1g"));
  EXPECT_THAT(run(with(table, "--hadrons Lc")).out, HasSubstr("0  G1u"));
  std::string saved = "\xEF\xBB\xBF";
  for (char const c : table) saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
  auto const clean = run(with(table, "--hadrons a1,Lc --irrep Hu")).out;
  EXPECT_THAT(clean, HasSubstr("a1p_x: meson(dbar,(g5*g1),u)"));
  EXPECT_EQ(run(with(saved, "--hadrons a1,Lc --irrep Hu")).out, clean);
}

TEST_F(UsersTable, IsNamedInTheFirstLine) {
  auto const path = folder / "Ann's table.yaml";
  write_text(path, "etas: {spins: g4*g5, members: {etas: 'meson(sbar, G, s)'}}");
  auto const first = printed({.products = {"etas"}, .tables = {path}, .irrep = "A1u"});
  EXPECT_THAT(first, HasSubstr("g4*g5"));
  EXPECT_EQ(made_again(first), first);
}

TEST_F(UsersTable, WrongPhasesAndMissingComponentsAreRefused) {
  expect_fault("-meson(ubar, G, d)", "meson(ubar, G, d)",
               "table.yaml:1: error: in the hadron a1, lowering the isospin of a10_x");
  expect_fault("    a1p: meson(dbar,G,u)\n", "", "not the highest");
  expect_fault("    a1m: -meson(ubar, G, d)\n", "", "does not give");
  expect_fault(", z: g5*g3", "", "leads outside");
  expect_fault("z: g5*g3", "z: 2*g5*g3", "4 times the squared norm");
  expect_fault("z: g5*g3", "z: g5*g2", "not orthogonal");
  expect_fault("u, G, d, c", "u, G, u, c", "vanishes");
  expect_refusal(with("x: {spins: g5, members: {x: 'meson(sbar, G, u)'}}", "--hadrons x"),
                 "not the lowest");
  expect_refusal(
      with("x: {spins: g5, members: {pip: 'meson(sbar, G, s)'}}", "--hadrons x,pi --irrep A1g"),
      "both have a component pip");
}

TEST_F(UsersTable, HadronsThatRepeatOthersAreRefused) {
  std::string const text =
      "Lambda2:  # the Lambda, after a Fierz transformation\n"
      "  spins: {up: [C*g5*Pp, 0], dn: [C*g5*Pp, 1]}\n"
      "  members: {L: 'baryon(u, G, s, d, spin=S) - baryon(d, G, s, u, spin=S)'}\n"
      "eta8: {spins: g5, members: {e: 'meson(ubar,G,u) + meson(dbar,G,d) - 2*meson(sbar,G,s)'}}\n";
  expect_refusal(with(text, "--hadrons Lambda --hadrons Lambda2"),
                 "Lambda2 is a linear combination of Lambda\n");
  expect_refusal(with(text, "--hadrons Lambda,Lambda2"), "linear combination");
  expect_refusal(with(text, "--hadrons eta,pi --hadrons etas,pi --hadrons eta8,pi"),
                 "eta8 is a linear combination of eta, etas");
  // They need not be orthogonal.
  EXPECT_THAT(run(with(text, "--hadrons eta --hadrons eta8")).out,
              HasSubstr("A1u       1          2"));
}

TEST_F(UsersTable, RunawayEntriesAreRefused) {
  expect_fault("    a1m:", "    a: x\n    b: x\n    a1m:", "at most 4 members");
  expect_fault("meson(dbar,G,u)", "1e30 * meson(dbar,G,u)", "absurd size");
  std::string sum = "(meson(dbar,G,u)";
  for (int k = 0; k < 4000; ++k) sum += " + meson(dbar,G,u)";
  sum += ')';
  for (int k = 0; k < 8000; ++k) sum += " * i";
  expect_fault("meson(dbar,G,u)", sum, "takes too long");
}

TEST_F(UsersTable, FaultyEntriesAreRefused) {
  expect_fault("dbar,G,u", "dbar,G,u,elemental=D3", "table.yaml:4: error: it is not known how");
  expect_fault("dbar,G,u", "dbar,G,q", "unknown flavor");
  expect_fault("dbar,G,u)", "dbar,G,u)(0,0,1)", "not a hadron without momentum");
  expect_fault("[C*g5*Pp, 2]", "[C*g5*Pp]", "[C*g5*Pp, 0]");
  expect_fault("{x: g5*g1, y: g5*g2, z: g5*g3}", "[g5, g4*g5]", "one matrix, not a list");
  expect_fault("  members:", "  member:", "members");
  expect_fault("z: g5*g3", "z: 1, a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1",
               "at most 4 members and 9 spins");
  expect_refusal(with("x: {spins: g5, members: {C: 'meson(sbar, G, s)'}}", "--hadrons x"),
                 "reserved");
  expect_refusal(with("- x", "--hadrons x"), "a map");
  expect_refusal("--table /nonexistent.yaml --hadrons x", "cannot read the table");
}
}  // namespace
}  // namespace quarkloom::operators::operators_command_tests
