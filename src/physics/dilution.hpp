// physics/dilution.hpp: the projectors of diluted noises, and the kinds of line that they estimate.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "physics/operator.hpp"
#include "physics/spin.hpp"

namespace quarkloom::physics {
/// Gives each of n indices its projector.
struct Scheme {
  enum class Kind : std::uint8_t { full, none, interlace, block };

  Kind kind = Kind::full;
  int count = 0;  // of the last two

  [[nodiscard]] bool fits(int n) const;
  [[nodiscard]] int projectors(int n) const {
    return kind == Kind::full ? n : kind == Kind::none ? 1 : count;
  }
  [[nodiscard]] int projector_of(int index, int n) const {
    return kind == Kind::block ? index / (n / count) : index % projectors(n);
  }
  bool operator==(Scheme const&) const = default;
};

inline constexpr std::string_view scheme_forms = "full, none, interlace K or block K";

/// Nothing if the text has none of those forms.
[[nodiscard]] std::optional<Scheme> parse_scheme(std::string const& text);
[[nodiscard]] std::string name_of(Scheme scheme);

/// The solutions of one noise and time projector: [spin projector, vector projector].
struct SolutionShape {
  std::uint32_t spin_projectors = 0, width = 0;
  /// In which spins are diluted, up to their order and phases.
  GammaBasis basis{};

  [[nodiscard]] std::uint32_t columns() const { return spin_projectors * width; }
  bool operator==(SolutionShape const&) const = default;
};

struct Dilution {
  Scheme time, spin, vector;

  [[nodiscard]] SolutionShape shape(int vectors, GammaBasis basis) const;
  bool operator==(Dilution const&) const = default;
};

inline constexpr std::array<std::pair<std::string_view, Scheme Dilution::*>, 3> diluted_axes{
    {{"time", &Dilution::time}, {"spin", &Dilution::spin}, {"vector", &Dilution::vector}}};

/// "time: full, spin: full, vector: interlace 8".
[[nodiscard]] std::string name_of(Dilution const& dilution);

/// Positions in this list are the kinds.
inline constexpr std::array<std::string_view, 4> line_kinds{"forward", "backward", "source",
                                                            "sink"};

/// Of the line with its quark on the side `to`, and its antiquark on the side `from`.
[[nodiscard]] constexpr int kind_of_line(Side to, Side from) {
  return to == from ? (to == Side::source ? 2 : 3) : (to == Side::sink ? 0 : 1);
}

/// The pool of noises for each kind of a quark's lines.
using Pools = std::array<int, line_kinds.size()>;
inline constexpr int no_pool = -1;  // the line is exact
inline constexpr Pools exact_lines{no_pool, no_pool, no_pool, no_pool};
inline constexpr std::size_t most_pools = 32;  // in a deck
}  // namespace quarkloom::physics
