// The readers of gauge fields, and of other programs' eigenvectors.
#include "support/binary_files.hpp"

#include <gmock/gmock.h>

#include "formats/eigenvector_file.hpp"
#include "formats/format.hpp"
#include "formats/gauge/gauge_file.hpp"
#include "formats/lime.hpp"
#include "support/failures.hpp"
#include "support/npy.hpp"
#include "support/project.hpp"
#include "support/site_sums.hpp"

namespace quarkloom::formats::binary_files_tests {
namespace {
using namespace support;
using testing::HasSubstr;
constexpr auto big = std::endian::big;
constexpr auto little = std::endian::little;

std::string with_flipped_bit(std::string bytes, std::size_t at) {
  bytes.at(at) = static_cast<char>(bytes.at(at) ^ 1);
  return bytes;
}

// The values were computed in Python, with zlib.
TEST(Lime, ChecksumsRotateBySite) {
  std::string const sites = "firstthird";
  EXPECT_EQ(scidac_sums(std::as_bytes(std::span(sites)), 5, 28),
            (Checksums{0x5d153e81, 0xfda15ae9}));
}

class GaugeFiles : public testing::Test {
 protected:
  /// The largest difference from the field. Checksums and the header's plaquette are checked too.
  [[nodiscard]] double miss(std::string const& bytes) const {
    write_text(folder / "links", bytes);
    auto const file = open_gauge_file(folder / "links");
    EXPECT_EQ(file.lattice, field.lattice.extents());
    EXPECT_EQ(file.nt, field.lattice.nt());
    EXPECT_NEAR(file.plaquette.value_or(gauge::plaquette(field)), gauge::plaquette(field), 1e-6);
    std::vector<gauge::SiteLinks> links(file.slice_sites());
    std::vector<Checksums> sums;
    double largest = 0;
    for (int t = 0; t < file.nt; ++t) {
      sums.push_back(file.read(t, links));
      for (std::size_t k = 0; k < 36 * links.size(); ++k) {
        largest = std::max(
            largest, std::abs(links[k / 36][k / 9 % 4].entries[k % 9] -
                              field.links[t * links.size() + k / 36][k / 9 % 4].entries[k % 9]));
      }
    }
    if (file.verify) file.verify(sums);
    return largest;
  }

  [[nodiscard]] std::string report(std::string const& bytes) const {
    return refusal([&] { return miss(bytes); });
  }

  TemporaryFolder folder;
  gauge::GaugeField field = random_links({4, 2, 6}, 4, 1);
  std::string ildg = ildg_file(field);
  std::string nersc = nersc_file(field, "IEEE64BIG", {}, 3);
};

TEST_F(GaugeFiles, GiveTheirLinksInEveryFormat) {
  EXPECT_EQ(miss(ildg), 0);
  EXPECT_EQ(miss(nersc), 0);
  EXPECT_EQ(miss(openqcd_file(field)), 0);
  write_gauge_file(folder / "own", field);
  EXPECT_EQ(miss(read_text(folder / "own")), 0);
  for (auto const& bytes :
       {ildg_file(field, true), scidac_file(field), nersc_file(field, "IEEE32BIG", {true, big}, 2),
        nersc_file(field, "IEEE64LITTLE", {false, little}, 2),
        nersc_file(field, "IEEE32", {true, big}, 3), nersc_file(field, "IEEE32", {true, little}, 2),
        nersc_file(field, "IEEE64", {false, little}, 3),
        replaced(nersc, "END_HEADER\n", "END_HEADER\r\n")})
    EXPECT_LT(miss(bytes), 2e-7);
}

TEST_F(GaugeFiles, OneFlippedBitFailsTheChecksum) {
  for (auto const& bytes : {ildg, nersc, scidac_file(field)})
    EXPECT_THAT(report(with_flipped_bit(bytes, bytes.size() / 2)),
                HasSubstr("the checksum of the links"));
}

TEST_F(GaugeFiles, AWrongSizeIsRefused) {
  for (auto const& bytes : {ildg, nersc, openqcd_file(field)}) {
    for (std::size_t const size :
         {std::size_t{0}, std::size_t{20}, bytes.size() / 2, bytes.size() - 9})
      EXPECT_NE(report(bytes.substr(0, size)), "") << size;
    EXPECT_NE(report(bytes + std::string(576, '\0')), "");
  }
  EXPECT_THAT(report(ildg.substr(0, ildg.size() / 2)), HasSubstr("truncated"));
  EXPECT_THAT(report(replaced(ildg, "<lt>4", "<lt>6")), HasSubstr("4 x 2 x 6 x 6 needs"));
}

TEST_F(GaugeFiles, FaultsOfTheHeaderAreNamed) {
  for (auto const& [bytes, words] : std::vector<std::pair<std::string, std::string>>{
           {replaced(ildg, "su3gauge", "su2gauge"), "'su2gauge', not su3gauge"},
           {replaced(ildg, ">64<", ">16<"), "neither 32 nor 64"},
           {replaced(ildg, "<lx>4", "<lx>x"), "four extents"},
           {replaced(ildg, "<suma>", "<sumx>"), "lacks suma"},
           {ildg + ildg, "2 fields"},
           {replaced(nersc, "END_HEADER", "END"), "END_HEADER is missing"},
           {replaced(nersc, "SU3", "SU2"), "DATATYPE"},
           {replaced(nersc, "IEEE64BIG", "IEEE64MIXED"), "FLOATING_POINT"},
           {replaced(nersc, "CHECKSUM = ", "CHECKSUM = g"), "CHECKSUM"},
           {replaced(nersc, "PLAQUETTE", "PLAQ"), "PLAQUETTE"},
           {"a text that is no field at all", "no gauge field of ILDG, NERSC or openQCD"}})
    EXPECT_THAT(report(bytes), HasSubstr(words));
}

class ForeignEigenvectors : public testing::Test {
 protected:
  [[nodiscard]] double miss(char const* format, std::string const& name,
                            KnownLattice const& lattice = {}) const {
    auto const file = find_format(format)->open_eigenvectors(folder / name, lattice);
    EigenvectorData found{file.shape, Values(file.shape.nt * file.shape.slice_size())};
    std::vector<Checksums> sums(file.shape.nt);
    for (int t = 0; t < file.shape.nt; ++t) {
      sums[t] = file.read(
          t, std::span(found.values).subspan(t * file.shape.slice_size(), file.shape.slice_size()),
          2);
    }
    if (file.verify) file.verify(sums);
    EXPECT_EQ(eigenvectors_id(found), eigenvectors_id(data));
    return largest_difference(found.values, data.values);
  }

  [[nodiscard]] std::string report(char const* format, std::string const& bytes) const {
    write_text(folder / "file", bytes);
    return refusal([&] { return miss(format, "file"); });
  }

  TemporaryFolder folder;
  EigenvectorData data = random_eigenvectors({4, 3, {2, 5, 3}}, 1);
};

TEST_F(ForeignEigenvectors, OfHadronsComeInOneFileOrInAFolder) {
  write_text(folder / "pack.bin", hadrons_pack(data, 0, 3));
  EXPECT_EQ(miss("hadrons", "pack.bin"), 0);
  std::filesystem::create_directory(folder / "pack");
  for (int k = 0; k < 3; ++k)
    write_text(folder / "pack" / ("v" + std::to_string(k) + ".bin"),
               hadrons_pack(data, k, k + 1, true));
  EXPECT_LT(miss("hadrons", "pack"), 1e-7);
  std::filesystem::remove(folder / "pack" / "v1.bin");
  EXPECT_THAT(refusal([&] { return miss("hadrons", "pack"); }), HasSubstr("v1.bin"));
}

TEST_F(ForeignEigenvectors, FaultsOfHadronsPacksAreNamed) {
  auto const pack = hadrons_pack(data, 0, 3);
  EXPECT_THAT(report("hadrons", with_flipped_bit(pack, pack.size() / 2)),
              HasSubstr("checksum of vector 1"));
  EXPECT_THAT(report("hadrons", hadrons_pack(data, 1, 3)), HasSubstr("recorded as another"));
  EXPECT_THAT(report("hadrons", replaced(pack, "scidac-checksum", "scidac-whatever")),
              HasSubstr("no checksum"));
  EXPECT_THAT(report("hadrons", replaced(pack, "<elem>5", "<elem>6")),
              HasSubstr("no colour vector"));
  EXPECT_THAT(report("hadrons", replaced(pack, "<elem>5", "<elem>x")), HasSubstr("four extents"));
  EXPECT_THAT(report("hadrons", ildg_file({2, 2})), HasSubstr("no record grid-format"));
  EXPECT_THAT(report("quarkloom", pack), HasSubstr("--format hadrons"));
}

TEST_F(ForeignEigenvectors, OfChromaComeInOneFileOrInSeveral) {
  write_text(folder / "all.mod", chroma_store(data, 0, 4, false));
  EXPECT_EQ(miss("chroma", "all.mod"), 0);
  write_text(folder / "t0.mod", chroma_store(data, 0, 1));
  write_text(folder / "t1.mod", chroma_store(data, 1, 4));
  EXPECT_LT(miss("chroma", "t*.mod"), 1e-7);
  EXPECT_THAT(refusal([&] { return miss("chroma", "*.mod"); }), HasSubstr("stored twice"));
  EXPECT_THAT(refusal([&] { return miss("chroma", "t0.mod"); }),
              HasSubstr("vector 0 of time slice 1 is missing"));
  write_text(folder / "t2.mod", replaced(chroma_store(data, 0, 1), "2 5 3", "5 2 3"));
  EXPECT_THAT(refusal([&] { return miss("chroma", "t*.mod"); }),
              HasSubstr("that of the other files"));
}

TEST_F(ForeignEigenvectors, FaultsOfChromasStoresAreNamed) {
  auto const store = chroma_store(data, 0, 4);
  EXPECT_THAT(report("chroma", with_flipped_bit(store, store.size() / 2)),
              HasSubstr("fails its checksum"));
  EXPECT_THAT(report("chroma", store.substr(0, store.size() / 2)), HasSubstr("truncated"));
  EXPECT_THAT(report("chroma", replaced(store, "eigenVecs", "propElems")),
              HasSubstr("not eigenVecsTimeSlice"));
  EXPECT_THAT(report("chroma", replaced(store, "2 5 3", "2 5 x")), HasSubstr("four extents"));
  EXPECT_THAT(report("chroma", replaced(store, "2 5 3", "9 9 9")), HasSubstr("too short"));
  EXPECT_THAT(report("chroma", with_flipped_bit(store, store.size() - 25)),
              HasSubstr("a key is not"));
  auto unclosed = store;
  unclosed.replace(store.find("</MODMetaData>") + 14, 16, 16, '\0');
  EXPECT_THAT(report("chroma", unclosed), HasSubstr("never closed"));
  EXPECT_THAT(report("chroma", "text"), HasSubstr("not one of Chroma's"));
  EXPECT_THAT(report("quarkloom", store), HasSubstr("--format chroma"));
}

TEST_F(ForeignEigenvectors, OfOlderEasyDistillationNeedTheLattice) {
  write_npy(folder / "old.npy", {4, 3, 30, 3}, data.values);
  EXPECT_EQ(miss("easydistillation", "old.npy", data.shape.lattice), 0);
  EXPECT_THAT(refusal([&] { return miss("easydistillation", "old.npy"); }), HasSubstr("--lattice"));
  EXPECT_THAT(refusal([&] { return miss("easydistillation", "old.npy", {{2, 5, 4}}); }),
              HasSubstr("30 sites, not 2 x 5 x 4"));
}
}  // namespace
}  // namespace quarkloom::formats::binary_files_tests
