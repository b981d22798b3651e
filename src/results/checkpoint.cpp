#include "results/checkpoint.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/digest.hpp"
#include "files/atomic_file.hpp"
#include "formats/own_layout.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t checksum_length = 32;
constexpr auto extension = ".part";

std::string checksum_of(std::string_view body) { return (Digest() << body).hex(); }

std::string encode(Checkpoint const& checkpoint) {
  json pairs = json::array();
  for (auto const& [times, values] : checkpoint.values) {
    auto const* const bytes = reinterpret_cast<std::uint8_t const*>(values.data());
    pairs.push_back(
        {times[0], times[1], json::binary({bytes, bytes + values.size() * sizeof(Complex)})});
  }
  json content{{"format", formats::checkpoint_format.name},
               {"format_version", formats::checkpoint_format.version},
               {"identity", provenance::stored(checkpoint.identity)},
               {"pairs", std::move(pairs)}};
  if (checkpoint.fingerprints)
    content["fingerprints"] = provenance::to_json(*checkpoint.fingerprints);
  std::string body;
  json::to_cbor(content, body);
  return checksum_of(body) + body;
}

provenance::Identity owner_of_stamps(Output const& output) {
  return {{{provenance::Aspect::output}, results::checksum_of(output, {})}};
}
}  // namespace

fs::path checkpoint_folder(fs::path const& output) {
  return output.parent_path() / ("." + output.filename().string() + ".parts");
}

void write_checkpoint(fs::path const& output, Checkpoint const& checkpoint) {
  std::string const bytes = encode(checkpoint);
  // Equal names then mean equal contents.
  files::write_atomically(
      checkpoint_folder(output) / (bytes.substr(0, checksum_length) + extension), bytes, true);
}

void write_note(fs::path const& path, provenance::Identity const& identity, bool overwrite) {
  files::write_atomically(path, encode({identity, {}}), overwrite);
}

std::vector<fs::path> list_checkpoints(fs::path const& output) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (fs::directory_iterator at(checkpoint_folder(output), ignored);
       at != fs::directory_iterator(); at.increment(ignored)) {
    if (at->path().extension() == extension) paths.push_back(at->path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::optional<Checkpoint> read_checkpoint(fs::path const& path) try {
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  std::string_view const text = file.view();
  if (text.size() < checksum_length) return {};
  std::string_view const body = text.substr(checksum_length);
  if (!text.starts_with(checksum_of(body))) return {};

  json const content = json::from_cbor(body);
  if (content.at("format_version") > formats::checkpoint_format.version) {
    throw InputError(
        Problem{path.string(), "a newer quarkloom wrote this checkpoint",
                "finish the run with that version, or delete the checkpoint's folder"});
  }
  Checkpoint checkpoint{provenance::identity_from(content.at("identity")), {}};
  if (content.contains("fingerprints")) {
    checkpoint.fingerprints = provenance::fingerprints_from_json(content.at("fingerprints"));
    if (!checkpoint.fingerprints) return {};
  }
  for (auto const& pair : content.at("pairs")) {
    auto const& bytes = pair.at(2).get_binary();
    auto& values = checkpoint.values[{pair.at(0).get<int>(), pair.at(1).get<int>()}];
    values.resize(bytes.size() / sizeof(Complex));
    std::memcpy(reinterpret_cast<char*>(values.data()), bytes.data(),
                values.size() * sizeof(Complex));
  }
  return checkpoint;
} catch (json::exception const&) {
  return {};
}

fs::path replacement_mark(fs::path const& output) { return checkpoint_folder(output) / "replaces"; }

fs::path stamps_path(fs::path const& output) {
  return checkpoint_folder(output).replace_extension(".stamps");
}

provenance::Fingerprints newest_fingerprints(fs::path const& path, Output const& output) {
  auto const note = read_checkpoint(stamps_path(path));
  bool const fits = note && note->fingerprints && note->identity == owner_of_stamps(output);
  return fits ? *note->fingerprints : output.fingerprints;
}

void save_stamps(fs::path const& path, Output const& output,
                 provenance::Fingerprints const& fingerprints) try {
  files::write_atomically(stamps_path(path), encode({owner_of_stamps(output), {}, fingerprints}),
                          true);
} catch (std::system_error const&) {  // NOLINT(bugprone-empty-catch): they are read again next time
}

void remove_checkpoints(fs::path const& output) {
  std::error_code ignored;
  fs::remove_all(checkpoint_folder(output), ignored);
}
}  // namespace quarkloom::results
