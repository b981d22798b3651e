#include "core/error.hpp"

#include <gmock/gmock.h>

namespace quarkloom::error_tests {
namespace {
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StrEq;
using testing::ThrowsMessage;

TEST(Problems, AreThrownTogetherInOrderAndWithoutRepeats) {
  Problems problems;
  EXPECT_NO_THROW(problems.throw_if_any());
  Problem const first{"a.yaml:3", "too hot", "cool it"};
  problems.add(first);
  problems.add(InputError(std::vector<Problem>{{"b.h5", "too cold", "warm it"}, first}));
  EXPECT_THAT([&] { problems.throw_if_any(); },
              ThrowsMessage<InputError>(StrEq("a.yaml:3: error: too hot\n  fix: cool it\n"
                                              "b.h5: error: too cold\n  fix: warm it")));
}

TEST(Problems, AreCutShortAfterAHundred) {
  Problems problems;
  for (int k = 1; k <= 500; ++k) problems.add({std::to_string(k), "cause", "remedy"});
  EXPECT_THAT([&] { problems.throw_if_any(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("100: error"), Not(HasSubstr("101: error")),
                                              EndsWith("Further problems are not shown."))));
}
}  // namespace
}  // namespace quarkloom::error_tests
