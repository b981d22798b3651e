#include "plot/gnuplot.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <optional>

#include "core/digest.hpp"
#include "files/atomic_file.hpp"
#include "results/target.hpp"

namespace quarkloom::plot {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view style =
    R"(# Every script in this folder loads this file, and quarkloom never replaces it.
set terminal svg size 800,500 dynamic font 'sans,14' background 'white' noenhanced
set encoding utf8
set border 3 linecolor '#606060'
set tics nomirror
set grid ytics linetype 1 linecolor '#e8e8e8'
set key outside right top Left reverse samplen 1
set errorbars small
set pointintervalbox 0
set linetype 1 linecolor '#0072b2' linewidth 1.5 pointtype 7 pointsize 0.6
set linetype 2 linecolor '#d55e00' linewidth 1.5 pointtype 5 pointsize 0.6
set linetype 3 linecolor '#009e73' linewidth 1.5 pointtype 9 pointsize 0.7
set linetype 4 linecolor '#cc79a7' linewidth 1.5 pointtype 13 pointsize 0.7
set linetype 5 linecolor '#e69f00' linewidth 1.5 pointtype 11 pointsize 0.7
set linetype 6 linecolor '#56b4e9' linewidth 1.5 pointtype 15 pointsize 0.7
set linetype cycle 6
set style fill transparent solid 0.25 noborder
)";

/// The first line of a script, by which a change to the rest is noticed.
std::string seal(std::string_view body) { return "# checksum " + (Digest() << body).hex(); }

/// Whether it succeeded; nothing if there is no gnuplot. No shell sees the names.
std::optional<bool> run_gnuplot(fs::path const& folder, std::string script) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  std::string program = "gnuplot";
  std::array<char*, 3> arguments{program.data(), script.data(), nullptr};
  pid_t child = 0;
  int const error =
      posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return {};
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

/// The bytes of the first character, or 0 if it is no UTF-8 or none that XML allows.
std::size_t character_size(std::string_view text) {
  auto const first = static_cast<unsigned char>(text[0]);
  auto const size = static_cast<std::size_t>(std::countl_one(first));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  unsigned code = first & (0x7FU >> size);
  for (char const c : text.substr(1, size - 1)) {
    auto const next = static_cast<unsigned char>(c);
    if (std::countl_one(next) != 1) return 0;
    code = code << 6U | (next & 0x3FU);
  }
  constexpr std::array least{0x80U, 0x800U, 0x10000U};
  bool const is_reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code >= least.at(size - 2) && code <= 0x10FFFF && !is_reserved ? size : 0;
}
}  // namespace

std::string quoted(std::string_view text) {
  // Gnuplot copies the first two into XML as they are, and expands the third.
  constexpr std::array<std::string_view, 3> markup{"]]>", "&#", "\\U+"};
  constexpr std::string_view zero_width_space = "\xE2\x80\x8B";
  std::string result = "'";
  while (!text.empty()) {
    auto const size = character_size(text);
    auto const first = static_cast<unsigned char>(text[0]);
    if (size == 0) {
      result += fmt::format("\\x{:02x}", first);
    } else if (first == '\'') {
      // Gnuplot misreads a doubled quote at a string's start or beside another, as in psi''.
      result += R"('."'".')";
    } else {
      result += first < ' ' ? " " : text.substr(0, size);
    }
    if (std::ranges::any_of(markup, [&](auto each) { return text.starts_with(each); }))
      result += zero_width_space;
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result + '\'';
}

void Plotter::keep_if_edited(fs::path const& script) const {
  std::ifstream file(script, std::ios::binary);
  std::string first;
  if (!std::getline(file, first) || first == seal(std::string(std::istreambuf_iterator(file), {})))
    return;
  fs::path kept = script;
  for (int k = 1; files::name_is_taken(kept); ++k) {
    kept.replace_filename(fmt::format("{}.edited-{}.gp", script.stem().string(), k));
  }
  fs::rename(script, kept);
  *warnings_ << fmt::format("Your changes to {} are kept in {}.\n", script.string(),
                            kept.filename().string());
}

void Plotter::draw(fs::path const& folder, Figure const& figure) {
  std::string const script = figure.name + ".gp";
  std::string const image = figure.name + ".svg";
  Problems problems;
  results::check_target(folder / image, results::FileKind::plot, true, "--plots", problems);
  problems.throw_if_any();
  keep_if_edited(folder / script);
  // An image must not outlive its numbers.
  fs::remove(folder / image);
  if (figure.commands.empty()) {
    fs::remove(folder / script);
    return;
  }
  if (!files::name_is_taken(folder / "style.gp"))
    files::write_atomically(folder / "style.gp", style, false);
  std::string const body = fmt::format(
      "# To draw this again, run `gnuplot {}` in this folder.\nload 'style.gp'\nset output {}\n{}",
      script, plot::quoted(image), figure.commands);
  files::write_atomically(folder / script, seal(body) + '\n' + body, true);
  if (!has_gnuplot_) return;
  auto const succeeded = run_gnuplot(folder, script);
  if (!succeeded) {
    has_gnuplot_ = false;
    *warnings_ << "warning: gnuplot is not installed, so only the plots' scripts are written\n";
  } else if (!*succeeded) {
    fs::remove(folder / image);
    *warnings_ << fmt::format("warning: gnuplot could not draw {}\n", (folder / script).string());
  }
}
}  // namespace quarkloom::plot
