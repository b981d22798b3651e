// What a GPU's queue keeps and groups.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "kernels/contraction/gpu/grouping.hpp"
#include "kernels/contraction/gpu/queue.hpp"
#include "support/counting_vendor.hpp"

namespace quarkloom::kernels::contraction_gpu_lists_tests {
namespace {
TEST(Grouping, HoldsEachPieceOnceWithItsOperandsAndWithinTheCapacity) {
  std::mt19937 engine(5);
  for (std::size_t const capacity : {1, 4, 8, 64}) {
    std::vector<Operands> pieces;
    while (pieces.size() < 300) {
      std::set<std::uint32_t> operands;
      for (auto count = engine() % 12; count > 0; --count) operands.insert(engine() % 200);
      pieces.emplace_back(operands.begin(), operands.end());
    }
    std::vector<int> seen(pieces.size());
    for (auto const& group : group_by_operands(pieces, capacity)) {
      std::array<std::set<std::uint32_t>, 2> needed;
      for (auto const piece : group.pieces) {
        ++seen.at(piece);
        for (auto const operand : pieces[piece]) needed.at(operand % 2).insert(operand);
      }
      for (int const side : {0, 1}) {
        EXPECT_THAT(group.sides.at(side), testing::UnorderedElementsAreArray(needed.at(side)));
        EXPECT_TRUE(group.pieces.size() == 1 || needed.at(side).size() <= capacity);
      }
    }
    EXPECT_THAT(seen, testing::Each(1));
  }
}

TEST(ListStore, KeepsToItsCapacityAndServesAgainWhenItsListsAreGone) {
  constexpr std::size_t mebibyte = 1U << 20U;
  support::Counts counts;
  auto const vendor = support::make_counting_vendor({}, counts);
  ListStore store(*vendor, 40 * mebibyte);
  std::vector<std::shared_ptr<std::byte>> lists;
  while (auto list = store.take(5 * mebibyte)) lists.push_back(std::move(list));
  ASSERT_EQ(lists.size(), 6);
  EXPECT_EQ(counts.allocations, 2);
  EXPECT_EQ(lists[1].get() - lists[0].get(), 5 * mebibyte);
  lists.clear();
  EXPECT_NE(store.take(40 * mebibyte), nullptr);
}

TEST(HostQueue, RefusesWhatOnlyAGpuDoes) {
  auto const device = make_host_device({});
  auto const queue = device->make_queue();
  EXPECT_EQ(queue->record(Steps{}, {}), nullptr);
  EXPECT_THROW(queue->replay(Recording{}, {}, nullptr), std::logic_error);
  EXPECT_THROW(queue->convert({}), std::logic_error);
}
}  // namespace
}  // namespace quarkloom::kernels::contraction_gpu_lists_tests
