#include "study/times.hpp"

#include <set>

#include "physics/boundary.hpp"

namespace quarkloom::study {
std::vector<SourceTime> Times::sources() const {
  std::vector<SourceTime> all;
  all.reserve(forward.size() + backward.size());
  for (int const time : forward) all.push_back({time, 1});
  for (int const time : backward) all.push_back({time, -1});
  return all;
}

std::vector<schedule::TimePair> Times::pairs(int nt) const {
  std::set<schedule::TimePair> all;
  for (auto const source : sources()) {
    for (int const separation : separations) all.insert(pair_of(source, separation, nt));
  }
  return {all.begin(), all.end()};
}

schedule::TimePair pair_of(SourceTime source, int separation, int nt) {
  int const first = source.direction > 0 ? 0 : nt;
  return {first + source.time,
          first + physics::wrap(source.time + source.direction * separation, nt)};
}
}  // namespace quarkloom::study
