#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/text.hpp"
#include "formats/grid_group.hpp"
#include "formats/hadrons.hpp"
#include "hdf5/single_chunk.hpp"

namespace quarkloom::formats::hadrons {
namespace {
namespace fs = std::filesystem;

/// From [i, j, source spin, sink spin] to [sink spin, source spin, i, j], with these extents.
template <std::size_t value_bytes>
void reorder(std::byte const* in, std::span<std::size_t const> extents, std::byte* out) {
  std::size_t const size = extents[2] * extents[3];
  // A strip of the input stays in cache while each block takes its share.
  constexpr std::size_t strip = 64;
  for (std::size_t first = 0; first < size; first += strip) {
    for (std::size_t block = 0; block < extents[0] * extents[1]; ++block) {
      std::size_t const spin = block % extents[1] * spins + block / extents[1];
      for (std::size_t k = first; k < std::min(first + strip, size); ++k) {
        std::memcpy(out + (block * size + k) * value_bytes,
                    in + (k * spins * spins + spin) * value_bytes, value_bytes);
      }
    }
  }
}

/// The file's axes are sink time, sink vector, source vector, noise, source spin and sink spin.
class Rows : public files::ComplexArray {
 public:
  Rows(hdf5::ComplexDataset dataset, fs::path const& path, int source_time)
      : files::ComplexArray(
            dataset.place(),
            {dataset.shape()[0], spins, spins, dataset.shape()[1], dataset.shape()[1]},
            dataset.single_precision(), dataset.fill()),
        dataset_(std::move(dataset)),
        chunk_(hdf5::SingleChunk::find(dataset_, path)),
        source_time_(source_time) {}

  [[nodiscard]] std::vector<int> unwritten(std::vector<int> const& rows) const override {
    std::vector<int> missing = rows;
    std::erase_if(missing, [&](int row) { return dataset_.unwritten({sink_time(row)}).empty(); });
    return missing;
  }

  void read_raw(int row, std::span<std::size_t const> extents,
                std::span<Complex> values) const override {
    if (chunk_) chunk_->verify();
    peek(row, extents, values);
  }

  void peek(int row, std::span<std::size_t const> extents,
            std::span<Complex> values) const override {
    std::size_t const line = extents[3] * spins * spins;
    std::vector<Complex> stored(extents[2] * line);
    auto const bytes = std::as_writable_bytes(std::span(stored));
    if (chunk_) {
      std::size_t const n = shape().back();
      for (std::size_t i = 0; i < extents[2]; ++i) {
        chunk_->read((sink_time(row) * n + i) * n * spins * spins * value_bytes(),
                     bytes.subspan(i * line * value_bytes(), line * value_bytes()));
      }
    } else {
      dataset_.read_raw(sink_time(row),
                        std::array{extents[2], extents[3], std::size_t{1}, spins, spins}, stored);
    }
    auto const copy = single_precision() ? reorder<sizeof(Complex) / 2> : reorder<sizeof(Complex)>;
    copy(bytes.data(), extents, std::as_writable_bytes(values).data());
  }

 private:
  [[nodiscard]] int sink_time(int row) const {
    return physics::wrap(source_time_ + row, static_cast<int>(shape()[0]));
  }

  hdf5::ComplexDataset dataset_;
  std::optional<hdf5::SingleChunk> chunk_;
  int source_time_;
};

[[noreturn]] void refuse_perambulator(std::string const& place, std::string const& cause) {
  throw InputError(Problem{place, cause,
                           "use the files that MDistil::Perambulator writes for each source time "
                           "in exact distillation"});
}

void require_exact(hdf5::Handle const& file, fs::path const& path,
                   hdf5::ComplexDataset const& dataset) {
  auto const& shape = dataset.shape();
  GridGroup const indices(file, path, "/IndexNames");
  auto const names = indices.items();
  if (names.size() == 6) {
    refuse_perambulator(
        indices.place(),
        fmt::format("there is a sixth index, for the source time ({})", list_words(names)));
  }
  if (!std::ranges::equal(names, std::array{"nt", "nvec", "ndl", "nnoise", "nds"}, {},
                          lower_case)) {
    refuse_perambulator(
        indices.place(),
        fmt::format("the indices are {}, not nT, nVec, nDL, nNoise, nDS", list_words(names)));
  }
  GridGroup const metadata(file, path, "/MetaData");
  if (auto const version = metadata.text("Version"); version != "0.1") {
    refuse_perambulator(metadata.place(), fmt::format("Version is '{:.40}', but only 0.1 is known",
                                                      printable(version)));
  }
  dataset.require_shape(shape.size() == 6 && shape[5] == spins, "[nT, nVec, nDL, nNoise, nDS, 4]");
  GridGroup const hashes(file, path, "/MetaData/noiseHashes");
  if (shape[3] != 1 || hashes.items() != std::vector<std::string>{"0"}) {
    refuse_perambulator(hashes.place(),
                        fmt::format("the sources hold stochastic noise (nNoise = {})", shape[3]));
  }
  if (shape[2] != shape[1] || shape[4] != spins) {
    refuse_perambulator(
        dataset.place(),
        fmt::format("the dilution is not full: nDL = {} of {} vectors, and nDS = {} of 4 spins",
                    shape[2], shape[1], shape[4]));
  }
}

class Perambulators : public PerambulatorStore {
 public:
  explicit Perambulators(PerambulatorPaths quark)
      : quark_(std::move(quark)),
        nt_(open_perambulator(quark_.path, quark_.place).rows->shape()[0]) {}

  [[nodiscard]] Description describe() const override {
    Description found = describe_files(quark_, static_cast<int>(nt_));
    found.hermiticity_advice = "check that the solver converged";
    return found;
  }

  [[nodiscard]] std::unique_ptr<files::ComplexArray> open(int t0) const override {
    auto const path = quark_.per_source.value().at(t0);
    auto file = open_perambulator(path, quark_.place);
    if (file.source_time != t0) {
      throw InputError(
          Problem{path.string(),
                  fmt::format("timeDilutionIndex is {}, but the name stands for source time {}",
                              file.source_time, t0),
                  "give the file its own name again, or correct the path at " + quark_.place});
    }
    if (file.rows->shape()[0] != nt_) {
      throw InputError(Problem{path.string(),
                               fmt::format("nT is {}, but it is {} in {}", file.rows->shape()[0],
                                           nt_, quark_.path.string()),
                               "use perambulators of the same lattice for all source times"});
    }
    return std::move(file.rows);
  }

 private:
  PerambulatorPaths quark_;
  std::size_t nt_;
};
}  // namespace

Perambulator open_perambulator(fs::path const& path, std::string const& origin) {
  hdf5::Handle const file = hdf5::open_file(path, origin);
  if (!hdf5::reading(path.string(), [&] { return hdf5::exists(file, perambulator_dataset); })) {
    refuse_perambulator(path.string(),
                        fmt::format("the file has no dataset {}", perambulator_dataset));
  }
  auto dataset = hdf5::ComplexDataset::open(file, path, perambulator_dataset);
  require_exact(file, path, dataset);
  int const source_time = GridGroup(file, path, "/MetaData").integer("timeDilutionIndex");
  if (source_time < 0 || std::cmp_greater_equal(source_time, dataset.shape()[0])) {
    refuse_perambulator(
        path.string(),
        fmt::format("timeDilutionIndex is {}, which is not a time slice", source_time));
  }
  return {source_time, std::make_unique<Rows>(std::move(dataset), path, source_time)};
}

std::unique_ptr<PerambulatorStore> open_perambulators(PerambulatorPaths const& quark) {
  return std::make_unique<Perambulators>(quark);
}
}  // namespace quarkloom::formats::hadrons
