#include "core/signals.hpp"

#include <gtest/gtest.h>

#include "support/temporary_folder.hpp"

namespace quarkloom::remove_on_signal_tests {
namespace {
void terminate_while_writing(std::filesystem::path const& path) {
  RemoveOnSignal const removal(path);
  std::raise(SIGTERM);
}

TEST(RemoveOnSignal, TheFileGoesAndTheSignalStillEndsTheProcess) {
  support::TemporaryFolder const folder;
  support::write_text(folder / "unfinished", "");
  EXPECT_EXIT(terminate_while_writing(folder / "unfinished"), testing::KilledBySignal(SIGTERM), "");
  EXPECT_FALSE(std::filesystem::exists(folder / "unfinished"));
}
}  // namespace
}  // namespace quarkloom::remove_on_signal_tests
