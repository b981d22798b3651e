// memory/manager.hpp: keeps track of where each tensor is, and makes room for each command.
//
// It runs ahead of the work and never waits for it. Instead it tells each command what to wait for.
// So its decisions do not depend on timing, and a run without any work predicts them exactly.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "memory/policy.hpp"
#include "memory/pool.hpp"
#include "memory/types.hpp"

namespace quarkloom::memory {
struct Waits {
  Ticket all_until = 0;      // earlier users of the memory that the command overwrites
  std::vector<Ticket> each;  // the writers of what it reads

  void clear() {
    all_until = 0;
    each.clear();
  }
};

struct Transfer {
  std::size_t offset = 0;  // in the pool
  BlockId host = none;
  std::size_t bytes = 0;
};

enum class Direction : std::uint8_t { to_device, to_host };

class Client {
 public:
  Client() = default;
  Client(Client const&) = delete;
  Client& operator=(Client const&) = delete;
  virtual ~Client() = default;

  [[nodiscard]] virtual Ticket next_ticket() const = 0;
  /// Issues one command.
  virtual void transfer(Direction direction, std::span<Transfer const> transfers,
                        Waits const& waits) = 0;
  /// Whether the tensor is better made again at `next_use` than stored.
  [[nodiscard]] virtual bool would_remake(TensorId id, Moment next_use) const = 0;
  virtual void dropped(TensorId id) = 0;
};

struct Traffic {
  std::size_t peak_bytes = 0, evictions = 0, bytes_to_device = 0, bytes_to_host = 0;

  bool operator==(Traffic const&) const = default;
};

class Manager {
 public:
  struct Settings {
    std::size_t capacity = 0;
    Policy policy = Policy::lookahead;
    Ticket lag = 0;           // commands after which a block's users are taken to have finished
    std::size_t reserve = 0;  // evicts early to keep this much free, so that copies overlap work
    bool keep_staged = true;  // keeps an input's host copy once it is on the device
  };

  Manager(std::vector<std::size_t> const& sizes, Settings settings, Client& client);

  /// Says which value a tensor is to stand for. Any other value that it has is forgotten.
  void identify(TensorId id, std::uint64_t identity);

  /// Whether its value is on the host or the device, perhaps in a block that was released.
  [[nodiscard]] bool has(TensorId id) const;
  [[nodiscard]] bool is_resident(TensorId id) const;
  [[nodiscard]] Moment next_use(TensorId id) const { return tensors_[id].next_use; }

  /// While held, a tensor that has a value keeps it somewhere. Holds nest.
  void hold(TensorId id);
  void let_go(TensorId id);
  [[nodiscard]] bool is_held(TensorId id) const { return tensors_[id].holds > 0; }

  /// Gives a host block to an input that the next command writes.
  BlockId stage(TensorId id, Moment next_use, Waits& waits);

  /// Gives a block of the pool to an input that the next command writes there, as admit() would.
  void receive(TensorId id, Moment now, Waits& waits);

  /// Brings the operands, which must be held and have values, to the device, and finds blocks for
  /// the results. Together they must fit the capacity. The next command must be the one that uses
  /// them.
  void admit(std::span<TensorId const> operands, std::span<TensorId const> results, Moment now,
             Waits& waits);
  [[nodiscard]] std::size_t offset(TensorId id) const { return pool_[tensors_[id].block].offset; }

  /// To be called for each admitted tensor once its command is issued. With `never` its block is
  /// released; a host copy stays until discard().
  void expect(TensorId id, Moment next_use);
  void discard(TensorId id);

  /// Evicts until the reserve is free.
  void replenish(Moment now);

  [[nodiscard]] HostPool& host() { return host_; }
  [[nodiscard]] Ticket settled() const;
  [[nodiscard]] Traffic const& traffic() const { return traffic_; }

 private:
  struct Tensor {
    std::size_t bytes = 0;
    std::uint64_t identity = 0;
    BlockId block = none, host = none;
    Ticket writer = 0, host_writer = 0;
    Moment next_use = never;
    int holds = 0;
    bool is_valid = false;  // whether `block`, if it is still its own, has its value
    bool is_counted = false, is_staged = false;
  };

  [[nodiscard]] bool owns_block(TensorId id) const;
  void count(Tensor& tensor, bool is_needed);
  void release_host(Tensor& tensor);
  void vacate(TensorId id);
  void evict(TensorId id);
  BlockId clear_run(std::size_t bytes, Moment now, double most_harm);
  BlockId make_room(std::size_t bytes, Moment now);
  bool place(std::span<TensorId const> operands, std::span<TensorId const> results, Moment now);
  void compact(std::span<TensorId const> operands, std::span<TensorId const> results);
  void upload(std::span<TensorId const> operands);
  void flush(Direction direction);

  Settings settings_;
  Client* client_;
  std::vector<Tensor> tensors_;
  Pool pool_;
  HostPool host_;
  Victims victims_;
  std::vector<TensorId> placed_;
  std::vector<Transfer> transfers_;
  Waits transfer_waits_;
  std::size_t needed_bytes_ = 0;
  Traffic traffic_;
};
}  // namespace quarkloom::memory
