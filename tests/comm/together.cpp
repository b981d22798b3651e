#include "comm/together.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"

namespace quarkloom::comm::together_tests {
namespace {
TEST(Together, KeepsTheKindOfAnError) {
  auto const job = make_single_job();
  Problem const problem{"deck.yaml:3", "a cause", "a remedy"};
  EXPECT_THAT([&] { together(*job, [&] { throw InputError(problem); }); },
              testing::Throws<InputError>(
                  testing::Property(&InputError::problems, testing::ElementsAre(problem))));
  EXPECT_THROW(together(*job, [] { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_THAT([&] { together(*job, [] { throw std::logic_error("odd"); }); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("odd")));
  std::system_error const full(ENOSPC, std::generic_category(), "cannot write");
  EXPECT_THAT([&] { together(*job, [&] { throw std::system_error(full); }); },
              testing::Throws<std::system_error>(testing::AllOf(
                  testing::Property(&std::system_error::code, full.code()),
                  testing::Property(&std::system_error::what, testing::StrEq(full.what())))));
  EXPECT_NO_THROW(together(*job, [] {}));
}
}  // namespace
}  // namespace quarkloom::comm::together_tests
