#include "analysis/notation.hpp"

#include <gtest/gtest.h>

namespace quarkloom::analysis::notation_tests {
namespace {
TEST(Notation, ShowsTwoDigitsOfTheError) {
  EXPECT_EQ(with_error({0.416204, 0.000123}), "0.41620(12)");
  EXPECT_EQ(with_error({-1.7, 0.0996}), "-1.70(10)");
  EXPECT_EQ(with_error({12.34, 4.5}), "12.3(4.5)");
  EXPECT_EQ(with_error({1234.2, 45}), "1234(45)");
  EXPECT_EQ(with_error({3.21e-7, 1.5e-8}), "3.21(15)e-7");
  EXPECT_EQ(with_error({0.5, 0}), "0.5(0)");
}
}  // namespace
}  // namespace quarkloom::analysis::notation_tests
