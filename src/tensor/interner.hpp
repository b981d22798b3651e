// tensor/interner.hpp: numbers distinct sequences of integers 0, 1, 2, ... as they first appear.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace quarkloom::tensor {
class Interner {
 public:
  using Words = std::span<std::uint32_t const>;
  struct Found {
    std::uint32_t id;
    bool is_new;
  };

  Found intern(Words words);
  [[nodiscard]] std::optional<std::uint32_t> find(Words words) const;

  /// Valid until the next call of intern().
  [[nodiscard]] Words operator[](std::uint32_t id) const {
    return Words(words_).subspan(starts_[id], starts_[id + 1] - starts_[id]);
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  [[nodiscard]] std::size_t slot_of(Words words) const;

  std::vector<std::uint32_t> words_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16, vacant);
};

/// The same for hashes, where a collision does no harm.
class HashNumbers {
 public:
  Interner::Found number(std::uint64_t hash);
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Slot {
    std::uint64_t hash = 0;  // 0 if vacant
    std::uint32_t number = 0;
  };

  Slot& slot_of(std::uint64_t hash);

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};
}  // namespace quarkloom::tensor
