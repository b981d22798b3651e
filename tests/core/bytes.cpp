#include "core/bytes.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace quarkloom::bytes_tests {
namespace {
TEST(Bytes, ReadsBinaryAndDecimalUnits) {
  EXPECT_EQ(parse_bytes("512MiB"), 536'870'912U);
  EXPECT_EQ(parse_bytes("8GB"), 8'000'000'000U);
  EXPECT_EQ(parse_bytes("1.5GiB"), 1'610'612'736U);
  EXPECT_EQ(parse_bytes("8G"), parse_bytes("8GiB"));
  EXPECT_EQ(parse_bytes("500m"), parse_bytes("500MiB"));
  EXPECT_EQ(parse_bytes("4.35kB"), 4350U);
  EXPECT_EQ(parse_bytes("2 tib"), std::size_t{2} << 40);
}

TEST(Bytes, ReadsPlainBytesExactly) {
  EXPECT_EQ(parse_bytes("0"), 0U);
  EXPECT_EQ(parse_bytes("0100B"), 100U);
  EXPECT_EQ(parse_bytes("18446744073709551615"), std::numeric_limits<std::size_t>::max());
}

TEST(Bytes, RefusesMalformedAmbiguousAndOverflowingSizes) {
  for (auto const* text : {"", "GiB", "-1", "1.5", "1,5GiB", "1.2.3MB", "8Gi", "8X", "8GBs", "1e9",
                           "nan", ".MB", "18446744073709551616", "16384PiB", "16384.5PiB"}) {
    EXPECT_EQ(parse_bytes(text), std::nullopt) << text;
  }
}

TEST(Bytes, PrintsTheLargestUnitThatFits) {
  EXPECT_EQ(format_bytes(0), "0 B");
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(1024), "1 KiB");
  EXPECT_EQ(format_bytes((1 << 20) - 1), "1 MiB");
  EXPECT_EQ(format_bytes(1'610'612'736), "1.5 GiB");
  EXPECT_EQ(format_bytes(std::numeric_limits<std::size_t>::max()), "16384 PiB");
}
}  // namespace
}  // namespace quarkloom::bytes_tests
