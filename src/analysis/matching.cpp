#include "analysis/matching.hpp"

#include <algorithm>
#include <limits>

namespace quarkloom::analysis {
namespace {
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int unmatched = -1;

/// The Hungarian method. A row's and a column's prices always add up to at least their score, and
/// to just that if they are matched.
class Matching {
 public:
  Matching(std::span<double const> scores, int size)
      : scores_(scores),
        size_(size),
        row_price_(size),
        column_price_(size + 1),
        slack_(size),
        row_of_(size + 1, unmatched),
        previous_(size),
        visited_(size + 1) {}

  /// Shifts the rows along the cheapest path that ends in a free column.
  void add(int row) {
    std::ranges::fill(slack_, infinity);
    std::ranges::fill(visited_, 0);
    int column = size_;  // a spare one, where the new row starts
    row_of_[column] = row;
    while (row_of_[column] != unmatched) column = visit(column);
    for (; column != size_; column = previous_[column])
      row_of_[column] = row_of_[previous_[column]];
  }

  [[nodiscard]] std::vector<int> column_of_each_row() const {
    std::vector<int> columns(size_);
    for (int column = 0; column < size_; ++column) columns[row_of_[column]] = column;
    return columns;
  }

 private:
  /// Returns the unvisited column that is now the cheapest to reach.
  int visit(int column) {
    visited_[column] = 1;
    int const row = row_of_[column];
    int next = unmatched;
    double least = infinity;
    for (int k = 0; k < size_; ++k) {
      if (visited_[k] != 0) continue;
      double const slack = row_price_[row] + column_price_[k] - scores_[row * size_ + k];
      if (slack < slack_[k]) {
        slack_[k] = slack;
        previous_[k] = column;
      }
      if (slack_[k] < least) {
        least = slack_[k];
        next = k;
      }
    }
    for (int k = 0; k <= size_; ++k) {
      if (visited_[k] != 0) {
        row_price_[row_of_[k]] -= least;
        column_price_[k] += least;
      } else {
        slack_[k] -= least;
      }
    }
    return next;
  }

  std::span<double const> scores_;
  int size_;
  std::vector<double> row_price_, column_price_, slack_;
  std::vector<int> row_of_, previous_, visited_;  // of each column
};
}  // namespace

std::vector<int> best_matching(std::span<double const> scores, std::size_t size) {
  // Usually no two rows want the same column.
  std::vector<int> favourites(size);
  std::vector<bool> taken(size);
  std::size_t content = 0;
  for (; content < size; ++content) {
    auto const row = scores.subspan(content * size, size);
    favourites[content] = static_cast<int>(std::ranges::max_element(row) - row.begin());
    if (taken[favourites[content]]) break;
    taken[favourites[content]] = true;
  }
  if (content == size) return favourites;

  Matching matching(scores, static_cast<int>(size));
  for (int row = 0; row < static_cast<int>(size); ++row) matching.add(row);
  return matching.column_of_each_row();
}
}  // namespace quarkloom::analysis
