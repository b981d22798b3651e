#include "inputs/propagator_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "files/complex_array.hpp"
#include "files/faults.hpp"

namespace quarkloom::inputs {
namespace {
/// Calls `visit(site, values)` for each site of a time slice, in the file's order.
template <class Visit>
void for_each_site(formats::PropagatorDataset const& dataset, int time, Visit const& visit) {
  auto const [lx, ly, lz, nt] = dataset.extents();
  std::vector<Complex> line(lx * formats::site_numbers);
  for (int row = 0; row < ly * lz; ++row) {
    dataset.read(time, {0, row % ly, row / ly}, {lx, 1, 1},
                 std::as_writable_bytes(std::span(line)).data());
    if (dataset.single_precision()) files::widen_in_place(line);
    for (int x = 0; x < lx; ++x) {
      visit(std::size_t{1} * row * lx + x, std::span<Complex const>(line).subspan(
                                               x * formats::site_numbers, formats::site_numbers));
    }
  }
}

bool is_constant(std::span<Complex const> site) {
  return std::ranges::adjacent_find(site, std::not_equal_to{}) == site.end();
}
}  // namespace

PropagatorGaps::PropagatorGaps(physics::UsedSpins const& used, physics::Vouched vouched)
    : gaps_(physics::GammaBasis::degrand_rossi, used, "colour"), zeros_are_meant_(vouched.zeros) {}

bool PropagatorGaps::looks_whole(formats::PropagatorDataset const& dataset,
                                 std::span<std::byte const> sites) const {
  auto const test = [&]<class Number>(Number /*of the file*/) {
    std::span const values(reinterpret_cast<Number const*>(sites.data()),
                           sites.size() / sizeof(Number));
    // Padding in the other basis leaves no zero, but is the same at every site.
    std::array<Complex, formats::site_numbers> last;
    std::ranges::copy(values.last(formats::site_numbers), last.begin());
    return !files::may_have_gap(values, dataset.fill()) && gaps_.find(last, colours, {}).empty();
  };
  return dataset.single_precision() ? test(std::complex<float>()) : test(Complex());
}

void PropagatorGaps::check_slice(formats::PropagatorDataset const& dataset, int time) const {
  auto const& place = dataset.place();
  std::size_t const lx = dataset.extents()[0];
  std::size_t const plane = lx * dataset.extents()[1];
  std::vector<double> sizes(plane * dataset.extents()[2]);
  for_each_site(dataset, time, [&](std::size_t site, std::span<Complex const> values) {
    for (Complex const z : values) sizes[site] += files::size_of(z);
  });
  if (!std::ranges::all_of(sizes, [](double size) { return std::isfinite(size); })) {
    throw InputError(files::not_finite(place, "time slice", time));
  }
  double const largest = std::ranges::max(sizes);
  if (largest == 0) {
    throw InputError(Problem{place,
                             fmt::format("time slice {} is all zeros, as if never written", time),
                             std::string(files::unfinished_remedy) +
                                 "; if the solution ends before it, leave that separation out"});
  }
  if (zeros_are_meant_) return;

  // A site this far below its time slice's largest adds nothing to a correlator.
  auto const has_faded = [&](std::size_t site) { return sizes[site] <= files::faint * largest; };
  for (std::size_t site = 0; site + 1 < sizes.size(); ++site) {
    if ((sizes[site] > 0) == (sizes[site + 1] > 0) || (has_faded(site) && has_faded(site + 1)))
      continue;
    throw InputError(files::partly_written(
        place, fmt::format("time slice {}", time),
        fmt::format("drops to zero at z = {}", (site + (sizes[site] > 0 ? 1 : 0)) / plane)));
  }
  for_each_site(dataset, time, [&](std::size_t site, std::span<Complex const> values) {
    // A small fill value must not pass for a solution that has faded.
    if (has_faded(site) && values.back() != dataset.fill()) return;
    auto const gap = is_constant(values) ? "holds " + files::describe_fill(values.back())
                                         : gaps_.find(values, colours, dataset.fill());
    if (gap.empty()) return;
    throw InputError(
        files::partly_written(place,
                              fmt::format("the site ({}, {}, {}) of time slice {}", site % lx,
                                          site % plane / lx, site / plane, time),
                              gap));
  });
}
}  // namespace quarkloom::inputs
