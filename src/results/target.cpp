#include "results/target.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "files/atomic_file.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/metadata.hpp"
#include "results/samples.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;

struct KindTraits {
  char const* words;
  char const* hdf5_format;  // null for a text
};

// In the order of the enumerators.
constexpr std::array<KindTraits, 10> kinds{
    {{"an output of `run`", formats::output_format.name},
     {"an ensemble of `collect`", formats::ensemble_format.name},
     {"an export for pyerrors", formats::hadrons_correlator_format.name},
     {"a file of `elementals`", formats::elemental_format.name},
     {"a report of `run` or `plan`", nullptr},
     {"a report of `analyze`", nullptr},
     {"a file of samples of `analyze`", samples_format.name},
     {"a drawing of `plan`", nullptr},
     {"a plot of `analyze`", nullptr},
     {"", nullptr}}};

KindTraits const& traits_of(FileKind kind) { return kinds.at(static_cast<std::size_t>(kind)); }

bool is_side_file(FileKind kind) {
  return kind == FileKind::report || kind == FileKind::energies || kind == FileKind::drawing;
}

std::string head_of(fs::path const& path) {
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

bool has_format(fs::path const& path, char const* format) try {
  auto const file = hdf5::open_file(path);
  return hdf5::reading(path.string(), [&] { return hdf5::string_attribute(file, "format"); }) ==
         format;
} catch (InputError const&) {
  // Ours name their format in the root's header, so a damaged one is still known.
  auto const head = head_of(path);
  return head.starts_with("\x89HDF") && head.find(format) != std::string::npos;
}

bool is_report(fs::path const& path, FileKind kind) {
  auto const content = nlohmann::json::parse(std::ifstream(path), nullptr, false);
  if (kind == FileKind::energies)
    return content.contains("format") && content["format"] == "quarkloom-analysis";
  return content.contains("diagrams") && content.contains("flops") &&
         content.contains("peak_bytes");
}

bool is_of_kind(fs::path const& path, FileKind kind) {
  if (auto const* format = traits_of(kind).hdf5_format) return has_format(path, format);
  if (kind == FileKind::report || kind == FileKind::energies) return is_report(path, kind);
  auto const head = head_of(path);
  if (kind == FileKind::drawing) {
    return head.starts_with("digraph diagrams {\n  rankdir=LR;\n    node ") ||
           head.starts_with("digraph plan {\n  node [shape=box, style=filled];\n");
  }
  return kind == FileKind::plot && head.find("Produced by GNUPLOT") != std::string::npos &&
         head_of(fs::path(path).replace_extension(".gp")).find("load 'style.gp'") !=
             std::string::npos;
}

/// Opening a job's log again would truncate it.
std::ostream* own_stream(fs::path const& path) {
  std::error_code ignored;
  if (fs::equivalent(path, "/dev/stdout", ignored)) return &std::cout;
  return fs::equivalent(path, "/dev/stderr", ignored) ? &std::cerr : nullptr;
}

/// Empty if nothing speaks against it.
std::string why_unwritable(fs::path const& path) {
  std::error_code error;
  auto const status = fs::status(path, error);
  if (!path.has_filename() || fs::is_directory(status)) return "it is a folder";
  if (!fs::status_known(status)) return error.message();
  if (fs::exists(status) && !fs::is_regular_file(status)) return "it is not a regular file";
  fs::path folder = fs::absolute(path).parent_path();
  while (folder.has_relative_path() && !files::name_is_taken(folder)) folder = folder.parent_path();
  if (!fs::is_directory(folder, error)) return fmt::format("{} is not a folder", folder.string());
  if (access(folder.c_str(), W_OK | X_OK) == 0) return {};
  std::string const reason = std::generic_category().message(errno);
  return fmt::format("{}: {}", folder.string(), reason);
}
}  // namespace

void check_target(fs::path const& path, FileKind kind, bool overwrite, std::string const& place,
                  Problems& problems) {
  std::error_code ignored;
  if (is_side_file(kind) && (fs::is_other(path, ignored) || own_stream(path) != nullptr)) return;
  auto const refuse = [&](std::string const& cause) {
    problems.add({place, fmt::format("{} {}", path.string(), cause),
                  "choose another name, or remove that file yourself"});
  };
  if (auto const reason = why_unwritable(path); !reason.empty()) {
    problems.add({place, fmt::format("cannot write {}: {}", path.string(), reason),
                  "name a file in a folder where you may write"});
  } else if (is_side_file(kind) && path.extension() == ".h5") {
    // Another job may be about to write a result there.
    problems.add({place, fmt::format("{} is named like a file of data", path.string()),
                  "choose a name such as report.json or plan.dot"});
  } else if (!files::name_is_taken(path)) {
    return;
  } else if (kind == FileKind::other) {
    refuse("exists already, and is never replaced");
  } else if (fs::file_size(path, ignored) != 0 && !is_of_kind(path, kind)) {
    refuse(fmt::format("exists, and is not {}", traits_of(kind).words));
  } else if (!overwrite) {
    problems.add(files::already_exists(path, place));
  } else if ((fs::status(path, ignored).permissions() & fs::perms::owner_write) ==
             fs::perms::none) {
    refuse("is write-protected");
  }
}

void write_side_file(fs::path const& path, FileKind kind, std::string_view text) {
  if (path.empty()) return;
  if (auto* const stream = own_stream(path)) {
    *stream << text;
  } else if (std::error_code ignored; fs::is_other(path, ignored)) {
    if (!(std::ofstream(path) << text << std::flush))
      throw std::runtime_error("cannot write " + path.string());
  } else {
    // Hours may have passed since the options were checked.
    Problems problems;
    check_target(path, kind, true, path.string(), problems);
    problems.throw_if_any();
    files::write_atomically(fs::weakly_canonical(path), text, true);
  }
}
}  // namespace quarkloom::results
