#include "physics/derivatives.hpp"

#include <algorithm>
#include <cstdlib>

namespace quarkloom::physics {
namespace {
std::vector<Words> stored_words(int rank, int derivatives) {
  std::vector<std::string> words{""};
  for (std::size_t k = 0; std::ssize(words[k]) < derivatives; ++k) {
    for (char const letter : {'x', 'y', 'z'}) words.push_back(words[k] + letter);
  }
  std::vector<Words> all;
  all.reserve(words.size());
  for (auto const& word : words) all.push_back(rank == 2 ? Words{word} : Words{"", "", word});
  for (auto const& word : words) {
    if (rank == 3 && word.size() == 2 && word[0] <= word[1])
      all.push_back({"", word.substr(0, 1), word.substr(1)});
  }
  return all;
}

/// Those of an elemental whose name may be believed.
std::optional<Words> declared_words(Elemental const& elemental, DeclaredDerivatives declared) {
  if (elemental.name != local_elemental && !declared.of_rank(elemental.rank)) return {};
  return words_of(elemental.rank, elemental.name);
}
}  // namespace

std::optional<Words> words_of(int rank, std::string_view name) {
  if (name == local_elemental) return Words(rank == 2 ? 1 : 3);
  if (name.size() < 2 || name.front() != 'D') return {};
  if (rank == 2) {
    if (name.find_first_not_of("xyz", 1) != std::string_view::npos) return {};
    return Words{std::string(name.substr(1))};
  }
  static auto const stored = stored_words(3, most_baryon_derivatives);
  auto const found = std::ranges::find_if(
      stored, [&](Words const& words) { return name_of_words(words) == name; });
  return found == stored.end() ? std::nullopt : std::optional(*found);
}

std::string name_of_words(std::span<std::string const> words) {
  if (std::ranges::all_of(words, &std::string::empty)) return std::string(local_elemental);
  std::string name;
  for (auto const& word : words)
    name.append(name.empty() ? "D" : "_").append(word.empty() ? "0" : word);
  return name;
}

std::vector<std::string> stored_names(int rank, int derivatives) {
  std::vector<std::string> names;
  for (auto const& words : stored_words(rank, derivatives)) names.push_back(name_of_words(words));
  return names;
}

std::optional<Adjoint> adjoint_of(Elemental const& elemental, DeclaredDerivatives declared) {
  auto words = declared_words(elemental, declared);
  if (elemental.rank != 2 || !words) return {};
  std::ranges::reverse(words->front());
  auto const [x, y, z] = elemental.momentum;
  return Adjoint{{2, name_of_words(*words), {-x, -y, -z}}, words->front().size() % 2 == 0 ? 1 : -1};
}

unsigned antisymmetric_axes(Elemental const& elemental, DeclaredDerivatives declared) {
  auto const words = declared_words(elemental, declared);
  if (elemental.rank != 3 || !words) return 0;
  return ((*words)[0] == (*words)[1] ? 0b011U : 0U) | ((*words)[1] == (*words)[2] ? 0b110U : 0U);
}

bool vanishes_on(Elemental const& elemental, Momentum const& lattice) {
  auto const words = words_of(elemental.rank, elemental.name);
  return elemental.rank == 2 && words && std::ranges::any_of(words->front(), [&](char letter) {
           return 2 * std::abs(elemental.momentum.at(letter - 'x')) == lattice.at(letter - 'x');
         });
}
}  // namespace quarkloom::physics
