#include "commands/operators/operators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "deck/names.hpp"
#include "operators/definitions.hpp"
#include "operators/table.hpp"

namespace quarkloom::commands {
namespace {
using physics::Irrep;

constexpr operators::Each<int> largest_p2{10'000, 100, 16};  // for one, two and three hadrons
constexpr double most_terms_in_own_spins = 1e6;
constexpr double most_terms = 2e7;

template <class Item, class Name>
std::string joined(std::vector<Item> const& items, std::string_view separator, Name name) {
  std::string text;
  for (auto const& item : items)
    text.append(text.empty() ? "" : separator).append(std::invoke(name, item));
  return text;
}

/// As a shell reads it, and on one line.
std::string shell_word(std::string const& text) {
  auto const is_plain = [](char c) {
    return deck::is_name_character(c) || c == '.' || c == '/' || c == '-';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (char const c : text) {
    if (c == '\'') word += R"('\')";
    word += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return word + '\'';
}

physics::Orientation orientation_of(physics::Momentum const& momentum) {
  if (auto const orientation = physics::orientation_of(momentum)) return *orientation;
  throw InputError(Problem{
      "--momentum", fmt::format("the frame ({}) has no irreps here", fmt::join(momentum, ",")),
      "use (0,0,0), (0,0,n), (0,n,n) or (n,n,n), in any order and with any signs"});
}

/// Operators are made in the standard frame and then rotated, so those of all directions are
/// partners.
class Channels {
 public:
  explicit Channels(operators::Request const& request)
      : request_(&request),
        table_(request.tables),
        max_p2_(request.max_p2.value_or(std::max(1, physics::squared(request.momentum)))),
        orientation_(orientation_of(request.momentum)),
        irreps_(physics::irreps_of(orientation_.standard)) {
    std::set<std::multiset<operators::Multiplet const*>> seen;
    std::vector<operators::Multiplet const*> used;
    for (auto const& product : request.products) {
      auto const& hadrons =
          spaces_.emplace_back(hadrons_of(product), orientation_.standard, max_p2_).hadrons;
      if (!seen.emplace(hadrons.begin(), hadrons.end()).second) {
        throw InputError(
            Problem{"--hadrons", deck::quote(product) + " is repeated", "give each product once"});
      }
      if (spaces_.back().quark_numbers() != spaces_.front().quark_numbers()) {
        throw InputError(Problem{
            "--hadrons",
            fmt::format("{} and {} differ in flavor or baryon number, so they share no channel",
                        deck::quote(request.products.front()), deck::quote(product)),
            "check which are antiparticles, such as Kbar, or give each its own command"});
      }
      used.insert(used.end(), hadrons.begin(), hadrons.end());
    }
    operators::check_independent(used);
  }

  void list(std::ostream& out) const {
    std::string rows;
    for (int const isospin :
         request_->twice_isospin ? std::vector{*request_->twice_isospin} : isospins()) {
      for (auto const& irrep : irreps_) {
        std::size_t count = 0;
        for (auto const& space : spaces_) count += occurrences(space, irrep, isospin);
        if (count > 0)
          rows += fmt::format("{:>7}  {:<5}  {:>4}  {:>9}\n", operators::half_integer(isospin),
                              irrep.name, irrep.rows(), count);
      }
    }
    out << (rows.empty() ? "No channel has an operator.\n"
                         : "isospin  irrep  rows  operators\n" + rows);
  }

  void generate(std::ostream& out, std::ostream& remarks) const {
    Irrep const& irrep = chosen_irrep();
    int const isospin = chosen_isospin();
    int const third = request_->twice_third.value_or(isospin);
    if (std::abs(third) > isospin || (isospin + third) % 2 != 0) {
      throw InputError(
          Problem{"--i3",
                  fmt::format("isospin {} has no component {}", operators::half_integer(isospin),
                              operators::half_integer(third)),
                  "go down from the isospin in steps of 1"});
    }
    operators::Definitions definitions;
    auto const parts = projectors(irrep, isospin, third);
    for (auto const& [space, projector] : parts) {
      std::string const stem =
          fmt::format("{}_{}", channel_name(isospin, third),
                      joined(space->hadrons, "_", &operators::Multiplet::name));
      int number = 0;
      for (auto const& orbit : space->orbits) {
        for (auto const& seed : operators::Seeds(*space, orbit, irrep, isospin).independent())
          definitions.add(fmt::format("{}_{}", stem, ++number), *space, projector, orbit, seed);
      }
    }
    out << fmt::format("# {}\n", command_line(isospin));
    if (parts.empty()) {
      std::string const message =
          fmt::format("This channel has no operators with p^2 up to {}.\n", max_p2_);
      out << "# " << message;
      remarks << message;
    }
    definitions.print(out);
  }

 private:
  [[nodiscard]] std::vector<operators::Multiplet const*> hadrons_of(
      std::string const& product) const {
    auto const names = operators::split_at_commas(product);
    if (names.size() > operators::most_hadrons) {
      throw InputError(Problem{"--hadrons", fmt::format("a product has {} hadrons", names.size()),
                               fmt::format("use at most {}", operators::most_hadrons)});
    }
    if (int const limit = largest_p2.at(names.size() - 1); max_p2_ < 0 || max_p2_ > limit) {
      throw InputError(Problem{"--max-p2", fmt::format("the largest p^2 is {}", max_p2_),
                               fmt::format("for {}, give 0 to {}", deck::quote(product), limit)});
    }
    std::vector<operators::Multiplet const*> hadrons;
    hadrons.reserve(names.size());
    for (auto const& name : names) hadrons.push_back(&table_.find(name));
    return hadrons;
  }

  [[nodiscard]] std::vector<int> isospins() const {
    std::set<int> found;
    for (auto const& space : spaces_) {
      auto const own = space.twice_isospins();
      for (int total = std::reduce(own.begin(), own.end()); total >= 0; total -= 2) {
        if (!physics::couple(own, total, total).empty()) found.insert(total);
      }
    }
    return {found.begin(), found.end()};
  }

  [[nodiscard]] int chosen_isospin() const {
    if (request_->twice_isospin) return *request_->twice_isospin;
    auto const all = isospins();
    if (all.size() == 1) return all.front();
    throw InputError(Problem{"--isospin", "these hadrons can have several isospins",
                             "choose from " + joined(all, ", ", operators::half_integer)});
  }

  [[nodiscard]] Irrep const& chosen_irrep() const {
    auto const irrep = std::ranges::find(irreps_, request_->irrep, &Irrep::name);
    if (irrep == irreps_.end()) {
      throw InputError(
          Problem{"--irrep",
                  fmt::format("the frame ({}) has no irrep {}", fmt::join(request_->momentum, ","),
                              deck::quote(request_->irrep)),
                  "choose from " + joined(irreps_, ", ", &Irrep::name)});
    }
    if (request_->row < 1 || request_->row > irrep->rows()) {
      throw InputError(Problem{"--row", fmt::format("{} has no row {}", irrep->name, request_->row),
                               fmt::format("choose from 1 to {}", irrep->rows())});
    }
    return *irrep;
  }

  static std::size_t occurrences(operators::ProductSpace const& space, Irrep const& irrep,
                                 int isospin) {
    if (irrep.half_integer != space.is_fermion()) return 0;
    std::size_t count = 0;
    for (auto const& orbit : space.orbits)
      count += operators::Seeds(space, orbit, irrep, isospin).count();
    return count;
  }

  /// For each product that has operators. All are counted first, to refuse before any is made.
  [[nodiscard]] std::vector<std::pair<operators::ProductSpace const*, operators::Projector>>
  projectors(Irrep const& irrep, int isospin, int third) const {
    std::vector<std::pair<operators::ProductSpace const*, operators::Projector>> all;
    double terms = 0;
    for (auto const& space : spaces_) {
      std::size_t const count = occurrences(space, irrep, isospin);
      if (count == 0) continue;
      auto const couplings = physics::couple(space.twice_isospins(), isospin, third);
      operators::Projector projector(space, irrep, request_->row - 1, couplings, false,
                                     orientation_.rotation);
      if (count * projector.most_terms() > most_terms_in_own_spins)
        projector = {space, irrep, request_->row - 1, couplings, true, orientation_.rotation};
      terms += count * projector.most_terms();
      if (terms > most_terms) {
        throw InputError(Problem{
            "--max-p2",
            fmt::format("the channel's operators may have more than {:.0f} terms", most_terms),
            "lower it"});
      }
      all.emplace_back(&space, std::move(projector));
    }
    return all;
  }

  /// Such as T1u_I1_P000, or G1r2_I3o2zm1o2_P00m1.
  [[nodiscard]] std::string channel_name(int isospin, int third) const {
    auto const& p = request_->momentum;
    bool const has_two_digits = std::ranges::any_of(p, [](int n) { return std::abs(n) > 9; });
    std::string name =
        fmt::format("{}{}_I{}{}_P{}", request_->irrep,
                    request_->row == 1 ? "" : fmt::format("r{}", request_->row),
                    operators::half_integer(isospin),
                    third == isospin ? "" : fmt::format("z{}", operators::half_integer(third)),
                    fmt::join(p, has_two_digits ? "x" : ""));
    std::ranges::replace(name, '/', 'o');
    std::ranges::replace(name, '-', 'm');
    return name;
  }

  [[nodiscard]] std::string command_line(int isospin) const {
    std::string text = "quarkloom operators";
    for (auto const& space : spaces_)
      text += fmt::format(" --hadrons {}", joined(space.hadrons, ",", &operators::Multiplet::name));
    text += fmt::format(" --isospin {} --momentum {} --irrep {} --max-p2 {}",
                        operators::half_integer(isospin), fmt::join(request_->momentum, ","),
                        request_->irrep, max_p2_);
    if (request_->twice_third)
      text += fmt::format(" --i3 {}", operators::half_integer(*request_->twice_third));
    if (request_->row != 1) text += fmt::format(" --row {}", request_->row);
    for (auto const& file : request_->tables) text += " --table " + shell_word(file.string());
    return text;
  }

  operators::Request const* request_;
  operators::Table table_;
  int max_p2_;
  physics::Orientation orientation_;
  std::vector<Irrep> irreps_;
  std::vector<operators::ProductSpace> spaces_;
};
}  // namespace

void print(operators::Request const& request, std::ostream& out, std::ostream& remarks) {
  if (request.twice_isospin.value_or(0) < 0)
    throw InputError(Problem{"--isospin", "it is negative", "give a component with --i3"});
  Channels const channels(request);
  if (request.irrep.empty()) {
    channels.list(out);
  } else {
    channels.generate(out, remarks);
  }
}
}  // namespace quarkloom::commands
