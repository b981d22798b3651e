// core/error.hpp: faults in what the user supplied. They end the program with status 2.
#pragma once
#include <stdexcept>
#include <string>
#include <vector>

namespace quarkloom {
struct Problem {
  std::string place;   // "deck.yaml:14", "light_1.h5:/perambulator/t0_0" or an option's name
  std::string cause;   // what was found
  std::string remedy;  // what to do about it

  bool operator==(Problem const&) const = default;
};

/// For what may be a slip, but is not refused.
[[nodiscard]] std::string as_warning(Problem const& problem);

/// Bad input. what() is the complete message, with one paragraph per problem.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Problem const& problem);
  explicit InputError(std::vector<Problem> problems);

  [[nodiscard]] std::vector<Problem> const& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

/// Collects problems, so that one attempt shows the user all of them. Repeats are dropped.
class Problems {
 public:
  void add(Problem problem);
  void add(InputError const& error);

  /// Runs `action`, and adds an InputError from it.
  template <class Action>
  void collect(Action const& action) {
    try {
      action();
    } catch (InputError const& error) {
      add(error);
    }
  }

  /// Whether further problems would not be shown, so that looking for them is a waste of time.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] bool empty() const { return problems_.empty(); }
  [[nodiscard]] std::vector<Problem> const& all() const { return problems_; }
  void throw_if_any() const;

 private:
  std::vector<Problem> problems_;
};
}  // namespace quarkloom
