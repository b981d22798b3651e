#include "study/stage.hpp"

#include "study/study.hpp"

namespace quarkloom::study {
Times Stage::times(Times whole) const {
  if (number > 0) whole.separations = study->deck().separations.values;
  return whole;
}

std::vector<schedule::TimePair> Stage::keys(Times const& own, int nt) const {
  auto all = own.pairs(nt);
  for (auto& pair : all) pair = key_of(pair, nt);
  return all;
}

std::size_t Stage::quantities() const {
  return number > 0 ? study->currents()->quantities() : study->quantities().sums.size();
}

std::size_t Stage::quantities(schedule::TimePair key, int nt) const {
  return number > 0 ? quantities_at(*study->currents(), pair_of(key, nt), nt) : quantities();
}
}  // namespace quarkloom::study
