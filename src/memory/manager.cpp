#include "memory/manager.hpp"

#include <algorithm>
#include <limits>

namespace quarkloom::memory {
Manager::Manager(std::vector<std::size_t> const& sizes, Settings settings, Client& client)
    : settings_(settings),
      client_(&client),
      pool_(settings.capacity, sizes, sizes.size()),
      host_(sizes.size()),
      victims_(settings.policy, sizes.size()) {
  tensors_.reserve(sizes.size());
  for (auto const bytes : sizes) tensors_.push_back({bytes});
  placed_.reserve(sizes.size());
  transfers_.reserve(sizes.size());
  transfer_waits_.each.reserve(sizes.size());
}

Ticket Manager::settled() const {
  return client_->next_ticket() - std::min(client_->next_ticket(), settings_.lag + 1);
}

bool Manager::owns_block(TensorId id) const {
  return tensors_[id].block != none && pool_[tensors_[id].block].content == id;
}

bool Manager::is_resident(TensorId id) const { return tensors_[id].is_valid && owns_block(id); }

bool Manager::has(TensorId id) const { return tensors_[id].host != none || is_resident(id); }

void Manager::count(Tensor& tensor, bool is_needed) {
  if (tensor.is_counted == is_needed) return;
  tensor.is_counted = is_needed;
  needed_bytes_ = is_needed ? needed_bytes_ + tensor.bytes : needed_bytes_ - tensor.bytes;
}

void Manager::release_host(Tensor& tensor) {
  if (tensor.host != none) host_.release(tensor.host);
  tensor.host = none;
}

void Manager::identify(TensorId id, std::uint64_t identity) {
  if (tensors_[id].identity == identity) return;
  discard(id);
  tensors_[id].identity = identity;
  tensors_[id].is_valid = false;
}

void Manager::hold(TensorId id) {
  Tensor& tensor = tensors_[id];
  ++tensor.holds;
  if (is_resident(id) && pool_[tensor.block].is_free) {
    pool_.revive(tensor.block);
    count(tensor, true);
    victims_.insert(id, 0, Return::reload);
  }
}

void Manager::let_go(TensorId id) { --tensors_[id].holds; }

BlockId Manager::stage(TensorId id, Moment next_use, Waits& waits) {
  Tensor& tensor = tensors_[id];
  tensor.host = host_.take(tensor.bytes, settled());
  tensor.is_staged = true;
  tensor.next_use = next_use;
  waits.all_until = std::max(waits.all_until, host_[tensor.host].last_use);
  host_[tensor.host].last_use = tensor.host_writer = client_->next_ticket();
  return tensor.host;
}

void Manager::vacate(TensorId id) {
  victims_.erase(id);
  count(tensors_[id], false);
  pool_.release(tensors_[id].block);
}

/// A host copy is made only now, and only of what is needed again and cannot be remade for less.
void Manager::evict(TensorId id) {
  Tensor& tensor = tensors_[id];
  bool const is_needed = tensor.next_use != never || tensor.holds > 0;
  traffic_.evictions += 1;
  if (tensor.host == none && is_needed && tensor.holds == 0 &&
      client_->would_remake(id, tensor.next_use)) {
    client_->dropped(id);
  } else if (tensor.host == none && (is_needed || !tensor.is_staged)) {
    tensor.host = host_.take(tensor.bytes, settled());
    transfer_waits_.all_until = std::max(transfer_waits_.all_until, host_[tensor.host].last_use);
    transfer_waits_.each.push_back(tensor.writer);
    transfers_.push_back({offset(id), tensor.host, tensor.bytes});
    tensor.host_writer = client_->next_ticket();
    host_[tensor.host].last_use = pool_[tensor.block].last_use = tensor.host_writer;
    traffic_.bytes_to_host += tensor.bytes;
    if (!is_needed) release_host(tensor);
  }
  pool_[tensor.block].content = none;
  vacate(id);
}

/// Clears the run of neighbouring blocks that holds `bytes` for the least harm.
BlockId Manager::clear_run(std::size_t bytes, Moment now, double most_harm) {
  auto const harm_of = [&](BlockId id) {
    return pool_[id].is_free ? 0 : pool_[id].bytes * victims_.harm(pool_[id].content, now);
  };
  BlockId best = none;
  BlockId first = Pool::lowest();
  std::size_t run = 0;
  double harm = 0;
  for (BlockId last = first; last != none; last = pool_[last].above) {
    if (!pool_[last].is_free && !victims_.contains(pool_[last].content)) {
      first = pool_[last].above;
      run = 0;
      harm = 0;
      continue;
    }
    run += pool_[last].bytes;
    harm += harm_of(last);
    for (; run - pool_[first].bytes >= bytes; first = pool_[first].above) {
      run -= pool_[first].bytes;
      harm -= harm_of(first);
    }
    if (run >= bytes && harm < most_harm) {
      best = first;
      most_harm = harm;
    }
  }
  if (best == none) return none;
  for (BlockId id = best; id != none && pool_[id].offset < pool_[best].offset + bytes;
       id = pool_[id].above) {
    if (!pool_[id].is_free) evict(pool_[id].content);
  }
  return pool_.take_run(best, bytes);
}

BlockId Manager::make_room(std::size_t bytes, Moment now) {
  if (BlockId const id = pool_.take(bytes, settled()); id != none) return id;
  TensorId const victim = victims_.choose(now);
  if (victim == none || tensors_[victim].bytes < bytes) {
    return clear_run(bytes, now, std::numeric_limits<double>::infinity());
  }
  if (pool_.free_bytes() >= bytes) {
    BlockId const id = clear_run(bytes, now, tensors_[victim].bytes * victims_.harm(victim, now));
    if (id != none) return id;
  }
  evict(victim);
  return pool_.take_run(tensors_[victim].block, bytes);
}

bool Manager::place(std::span<TensorId const> operands, std::span<TensorId const> results,
                    Moment now) {
  placed_.clear();
  for (auto const list : {operands, results}) {
    for (TensorId const id : list) {
      if (owns_block(id) && !pool_[tensors_[id].block].is_free) {
        victims_.erase(id);
      } else {
        if (owns_block(id)) pool_[tensors_[id].block].content = none;
        placed_.push_back(id);
      }
    }
  }
  std::ranges::sort(placed_, {}, [&](TensorId id) { return std::pair(~tensors_[id].bytes, id); });
  return std::ranges::all_of(placed_, [&](TensorId id) {
    Tensor& tensor = tensors_[id];
    tensor.is_valid = false;
    tensor.block = make_room(tensor.bytes, now);
    if (tensor.block != none) pool_[tensor.block].content = id;
    return tensor.block != none;
  });
}

/// The command's own tensors can cut the pool into pieces that are all too small. Then everything
/// leaves, and they return side by side.
void Manager::compact(std::span<TensorId const> operands, std::span<TensorId const> results) {
  for (TensorId const id : results) tensors_[id].is_valid = false;
  for (BlockId block = Pool::lowest(); block != none; block = pool_[block].above) {
    if (pool_[block].is_free) continue;
    TensorId const id = pool_[block].content;
    if (tensors_[id].is_valid) {
      evict(id);
    } else {
      pool_[block].content = none;
      vacate(id);
    }
  }
  BlockId next = Pool::lowest();
  for (auto const list : {operands, results}) {
    for (TensorId const id : list) {
      Tensor& tensor = tensors_[id];
      tensor.is_valid = false;
      tensor.block = pool_.take_run(next, tensor.bytes);
      pool_[tensor.block].content = id;
      next = pool_[tensor.block].above;
    }
  }
}

void Manager::flush(Direction direction) {
  if (transfers_.empty()) return;
  client_->transfer(direction, transfers_, transfer_waits_);
  transfers_.clear();
  transfer_waits_.clear();
}

void Manager::upload(std::span<TensorId const> operands) {
  for (TensorId const id : operands) {
    Tensor& tensor = tensors_[id];
    if (tensor.is_valid) continue;
    transfer_waits_.all_until = std::max(transfer_waits_.all_until, pool_[tensor.block].last_use);
    transfer_waits_.each.push_back(tensor.host_writer);
    transfers_.push_back({offset(id), tensor.host, tensor.bytes});
    host_[tensor.host].last_use = tensor.writer = client_->next_ticket();
    tensor.is_valid = true;
    traffic_.bytes_to_device += tensor.bytes;
    if (tensor.is_staged && !settings_.keep_staged) release_host(tensor);
  }
  flush(Direction::to_device);
}

void Manager::admit(std::span<TensorId const> operands, std::span<TensorId const> results,
                    Moment now, Waits& waits) {
  if (!place(operands, results, now)) compact(operands, results);
  flush(Direction::to_host);
  upload(operands);
  Ticket const ticket = client_->next_ticket();
  for (TensorId const id : operands) {
    Tensor& tensor = tensors_[id];
    waits.each.push_back(tensor.writer);
    pool_[tensor.block].last_use = ticket;
    count(tensor, true);
  }
  for (TensorId const id : results) {
    Tensor& tensor = tensors_[id];
    waits.all_until = std::max(waits.all_until, pool_[tensor.block].last_use);
    pool_[tensor.block].last_use = tensor.writer = ticket;
    tensor.is_valid = true;
    release_host(tensor);
    count(tensor, true);
  }
  traffic_.peak_bytes = std::max(traffic_.peak_bytes, needed_bytes_);
}

void Manager::receive(TensorId id, Moment now, Waits& waits) {
  admit({}, {&id, 1}, now, waits);
  tensors_[id].is_staged = true;
  traffic_.bytes_to_device += tensors_[id].bytes;
}

void Manager::expect(TensorId id, Moment next_use) {
  Tensor& tensor = tensors_[id];
  tensor.next_use = next_use;
  if (!owns_block(id) || pool_[tensor.block].is_free) return;
  if (tensor.holds > 0) {
    victims_.insert(id, 0, Return::store_and_reload);
  } else if (next_use != never) {
    Return how = Return::reload;
    if (tensor.host == none && !tensor.is_staged) {
      how = client_->would_remake(id, next_use) ? Return::recompute : Return::store_and_reload;
    }
    victims_.insert(id, next_use, how);
  } else if (settings_.policy == Policy::mirrored) {
    count(tensor, false);
    if (!victims_.contains(id)) victims_.insert(id, never, Return::store_and_reload);
  } else {
    vacate(id);
  }
}

void Manager::discard(TensorId id) {
  expect(id, never);
  release_host(tensors_[id]);
}

void Manager::replenish(Moment now) {
  while (pool_.free_bytes() < settings_.reserve) {
    TensorId const victim = victims_.choose(now);
    // Evicting something much larger than the reserve can wait until it is unavoidable.
    if (victim == none || tensors_[victim].bytes > settings_.reserve) break;
    evict(victim);
  }
  flush(Direction::to_host);
}
}  // namespace quarkloom::memory
