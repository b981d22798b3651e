// Eigenvectors in a folder of their own, and ways to turn them into elementals.
#pragma once
#include <gmock/gmock.h>

#include <map>

#include "commands/elementals/elementals.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "inputs/elemental_file.hpp"
#include "support/correlators.hpp"
#include "support/site_sums.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::elementals {
namespace fs = std::filesystem;
using Contents = std::map<physics::Elemental, std::vector<Complex>>;
using support::largest_difference;
using testing::HasSubstr;

class Elementals : public testing::Test {
 protected:
  void store() const { formats::write_eigenvectors(options.eigenvectors, data, true); }

  [[nodiscard]] Contents contents() const {
    inputs::ElementalFile const file(options.output, {});
    auto const root = hdf5::open_file(options.output);
    Contents all;
    for (int const rank : {2, 3}) {
      for (auto const& [name, momenta] : file.contents(rank)) {
        for (auto const& p : momenta) {
          physics::Elemental const elemental{rank, name, p};
          all[elemental] =
              hdf5::ComplexDataset::open(root, options.output, formats::elemental_path(elemental))
                  .read_all();
        }
      }
    }
    return all;
  }

  /// From the input as it is on disk.
  Contents run() const {
    commands::make_elementals(options, *comm::make_single_job());
    return contents();
  }

  Contents store_and_run() const {
    store();
    return run();
  }

  [[nodiscard]] static std::string id_in(fs::path const& path) {
    return hdf5::string_attribute(hdf5::open_file(path), "eigenvectors_id").value_or("");
  }

  /// The message. No file may appear or go.
  [[nodiscard]] std::string refusal() const {
    auto const files = count_files();
    try {
      run();
    } catch (InputError const& error) {
      EXPECT_EQ(count_files(), files);
      return error.what();
    }
    return "";
  }

  /// Hidden ones too.
  [[nodiscard]] std::ptrdiff_t count_files() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  support::TemporaryFolder folder;
  formats::EigenvectorData data = support::random_eigenvectors({5, 6, {4, 3, 5}}, 1);
  commands::ElementalOptions options{.eigenvectors = folder / "in",
                                     .output = folder / "out.h5",
                                     .max_p2 = 1,
                                     .baryons = true,
                                     .threads = 2,
                                     .overwrite = true};
};
}  // namespace quarkloom::elementals
