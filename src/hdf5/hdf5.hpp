// hdf5/hdf5.hpp: ownership and errors for HDF5's C interface.
#pragma once
#include <hdf5.h>

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace quarkloom::hdf5 {
/// A failed call. what() is HDF5's most specific explanation.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_last_error();

/// Passes on the result of an HDF5 call, or throws Error if it is negative.
template <class Result>
Result check(Result result) {
  if (result < 0) throw_last_error();
  return result;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  /// Takes the result of the call that made the identifier, and throws Error if that failed.
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  [[nodiscard]] hid_t id() const { return id_; }

 private:
  hid_t id_;
};

/// Stops HDF5 from printing its error stack on this thread.
void silence();

/// HDF5 is often built without locks of its own. So while readers run, each call needs this one,
/// which nests. It also calls silence().
[[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn();

/// Opens for reading. Throws InputError if the file is missing, unreadable, truncated or not HDF5.
/// `origin` is the line of the deck that names the file, if there is one.
[[nodiscard]] Handle open_file(std::filesystem::path const& path, std::string const& origin = {});

/// Whether the absolute `path` names a link, with every group on the way.
[[nodiscard]] bool exists(Handle const& file, std::string const& path);

/// The names in a group, sorted; none if the group does not exist.
[[nodiscard]] std::vector<std::string> children(Handle const& file, std::string const& group);

[[nodiscard]] Handle open_dataset(Handle const& file, std::string const& path);
[[nodiscard]] std::vector<std::size_t> shape_of(Handle const& dataset);

/// A dataspace, which is a scalar if `shape` is empty.
[[nodiscard]] Handle make_space(std::span<std::size_t const> shape);

/// A packed compound of two `part`s.
[[nodiscard]] Handle make_complex_type(hid_t part, char const* real, char const* imaginary);

[[nodiscard]] Problem unreadable(std::string const& place, Error const& error);

/// Runs `action` in its turn, and blames the input at `place` if HDF5 fails in it.
template <class Action>
auto reading(std::string const& place, Action const& action) {
  auto const turn = take_turn();
  try {
    return action();
  } catch (Error const& error) {
    throw InputError(unreadable(place, error));
  }
}

/// Lets HDF5 read such chunks from now on. Throws Error.
void register_lzf();
}  // namespace quarkloom::hdf5
