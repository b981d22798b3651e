// Chroma's eigenvectors, in one or more of QDP++'s keyed stores. See docs/formats.md.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glob.h>

#include <map>
#include <utility>

#include "core/in_parallel.hpp"
#include "core/text.hpp"
#include "formats/eigenvector_file.hpp"
#include "formats/format.hpp"
#include "formats/xml_fields.hpp"

namespace quarkloom::formats {
namespace {
using namespace std::string_view_literals;
constexpr auto store_mark = "\0\0\0\x1dXXXXQDPLazyDiskMapObjFileXXXX"sv;

/// Goes through a store's header or index.
struct StoreReader {
  files::RawFile const* file;
  std::size_t at;

  std::vector<std::byte> take(std::size_t count) {
    return read_bytes(*file, std::exchange(at, at + count), count);
  }
  std::uint32_t integer() { return word_at<std::uint32_t>(take(4), 0, std::endian::big); }
  std::size_t position() { return word_at<std::uint64_t>(take(16), 8, std::endian::big); }
};

struct StoredVectors {
  struct Place {
    std::shared_ptr<files::RawFile const> file;
    std::size_t offset = 0;
    Encoding encoding;
  };

  std::vector<int> extents;                                         // x, y, z, t
  std::map<std::pair<std::uint32_t, std::uint32_t>, Place> places;  // by time and vector

  void add(std::filesystem::path const& path);
};

bool is_keyed_store(std::filesystem::path const& path) {
  return file_starts_with(path, store_mark);
}

void StoredVectors::add(std::filesystem::path const& path) {
  auto const file = std::make_shared<files::RawFile const>(path, "");
  if (!is_keyed_store(path)) {
    throw InputError(Problem{path.string(), "this is not one of Chroma's .mod files",
                             "name one; the containers of superbblas cannot be read"});
  }
  StoreReader reader{file.get(), store_mark.size()};
  reader.integer();  // the version
  auto fields = xml_fields(as_text(reader.take(reader.integer())));
  if (fields["id"] != "eigenVecsTimeSlice") {
    throw InputError(Problem{
        path.string(),
        fmt::format("the file holds '{:.40}', not eigenVecsTimeSlice", printable(fields["id"])),
        "name eigenvectors that are stored by time slice"});
  }
  auto const own = parse_extents(fields["lattSize"]);
  if (own.size() != 4) refuse_damaged(path, "lattSize does not give four extents");
  if (!extents.empty() && own != extents) {
    throw InputError(Problem{path.string(),
                             fmt::format("the lattice is {}, but that of the other files is {}",
                                         fmt::join(own, " x "), fmt::join(extents, " x ")),
                             "name the files of one configuration"});
  }
  extents = own;

  reader.at = reader.position();
  if (reader.at == 0) refuse_damaged(path, "the file has no index, as if it was never closed");
  std::map<std::size_t, std::pair<std::uint32_t, std::uint32_t>> keys;  // by position
  std::size_t const index = reader.at;
  for (std::size_t count = reader.integer(); count > 0; --count) {
    if (reader.integer() != 8) refuse_damaged(path, "a key is not a time slice and a vector");
    std::pair const key{reader.integer(), reader.integer()};
    keys[reader.position()] = key;
  }
  // The records lie side by side, so the closest two show the precision.
  std::size_t room = SIZE_MAX;
  for (auto at = keys.begin(); at != keys.end(); ++at)
    room = std::min(room, (std::next(at) == keys.end() ? index : std::next(at)->first) - at->first);
  Encoding const encoding{room < 3.0 * sizeof(Complex) * own[0] * own[1] * own[2]};
  for (auto const& [offset, key] : keys) {
    if (places.try_emplace(key, Place{file, offset, encoding}).second) continue;
    throw InputError(
        Problem{path.string(),
                fmt::format("vector {} of time slice {} is stored twice", key.second, key.first),
                "name the files of one configuration"});
  }
}

/// The path itself if it exists, or if it matches nothing as a pattern.
std::vector<std::filesystem::path> matching_paths(std::filesystem::path const& path) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) return {path};
  glob_t found{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only with options that are not given here
  glob(path.c_str(), GLOB_NOCHECK, nullptr, &found);
  std::vector<std::filesystem::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

EigenvectorFile open_chroma_eigenvectors(std::filesystem::path const& path,
                                         KnownLattice const& /*lattice*/) {
  files::allow_many_open_files();
  auto const stored = std::make_shared<StoredVectors>();
  for (auto const& each : matching_paths(path)) stored->add(each);
  std::size_t vectors = 1;
  for (auto const& [key, place] : stored->places)
    vectors = std::max(vectors, key.second + std::size_t{1});
  std::vector<std::size_t> extents(stored->extents.rbegin(), stored->extents.rend());
  extents.insert(extents.begin() + 1, vectors);
  extents.push_back(3);
  auto const shape = eigenvector_shape(extents, path.string());
  for (std::size_t k = 0; k < shape.nt * vectors; ++k) {
    auto const found = stored->places.find({k / vectors, k % vectors});
    if (found == stored->places.end()) {
      throw InputError(Problem{
          path.string(),
          fmt::format("vector {} of time slice {} is missing", k % vectors, k / vectors),
          "if there are several files, name them by a pattern in quotes, such as 'eigs_t*.mod'"});
    }
    auto const& [file, offset, encoding] = found->second;
    if (offset > file->size() ||
        shape.vector_size() * encoding.value_bytes() > file->size() - offset)
      refuse_damaged(file->path(), "the file is too short for its lattice");
  }

  return {shape, path.string(), [=](int time, std::span<Complex> slice, int threads) {
            in_parallel(threads, vectors, [&](std::size_t k) {
              auto const& [file, offset, encoding] = stored->places.at({time, k});
              std::size_t const size = shape.vector_size() * encoding.value_bytes();
              auto const bytes = read_bytes(*file, offset, size + sizeof(std::uint32_t));
              if (crc_of(std::span(bytes).first(size)) !=
                  word_at<std::uint32_t>(bytes, size, std::endian::big)) {
                refuse_damaged(
                    file->path(),
                    fmt::format("vector {} of time slice {} fails its checksum", k, time));
              }
              encoding.decode(bytes, slice.subspan(k * shape.vector_size(), shape.vector_size()));
            });
            return Checksums{};
          }};
}
}  // namespace

Format const& chroma_format() {
  static Format const format{.name = "chroma",
                             .open_eigenvectors = open_chroma_eigenvectors,
                             .recognises_eigenvectors = is_keyed_store};
  return format;
}
}  // namespace quarkloom::formats
