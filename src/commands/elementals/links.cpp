#include "commands/elementals/links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "comm/together.hpp"
#include "core/in_parallel.hpp"
#include "core/message.hpp"

namespace quarkloom::commands {
namespace {
// Both are well above single precision, and the five digits of some headers.
constexpr double unitarity_tolerance = 1e-5;
constexpr double plaquette_tolerance = 1e-5;

/// The largest entry of U^dagger U - 1. Infinite for a NaN.
double distance_from_unitary(gauge::ColourMatrix const& link) {
  double largest = 0;
  for (auto const entry : (adjoint(link) * link + -1.0 * gauge::unit_link).entries) {
    double const square = entry.real() * entry.real() + entry.imag() * entry.imag();
    largest = std::isnan(square) ? INFINITY : std::max(largest, square);
  }
  return std::sqrt(largest);
}

/// Empty if all spatial links of the field's first time slice are unitary.
std::string find_bad_link(gauge::GaugeField const& field, int time) {
  auto const [lx, ly, lz] = field.lattice.extents();
  for (int site = 0; site < field.lattice.slice_sites(); ++site) {
    for (int mu = 0; mu < gauge::time_axis; ++mu) {
      double const miss = distance_from_unitary(field.links[site][mu]);
      if (miss <= unitarity_tolerance) continue;
      return fmt::format(
          "the link along {:c} at x, y, z, t = {}, {}, {}, {} misses unitarity by {:.1e}, and the "
          "limit is {:.0e}",
          'x' + mu, site % lx, site / lx % ly, site / lx / ly, time, miss, unitarity_tolerance);
    }
  }
  return {};
}

/// For each of some consecutive time slices: its checksums, its plaquette and its first bad link.
std::string survey_slices(formats::GaugeFile const& file, int begin, int end, int threads) {
  MessageWriter message;
  if (begin == end) return {};
  gauge::GaugeField pair(file.lattice, 2);
  auto const later = std::span(pair.links).last(file.slice_sites());
  auto checksums = file.read(begin, later);
  for (int time = begin; time < end; ++time) {
    std::ranges::copy(later, pair.links.begin());
    message << std::exchange(checksums, file.read((time + 1) % file.nt, later));
    double plaquette = 0;
    std::string bad_link;
    in_parallel(threads, 2, [&](int task) {
      if (task == 0) bad_link = find_bad_link(pair, time);
      if (task == 1 && file.plaquette) plaquette = gauge::plaquette(pair, 0);
    });
    message << plaquette << bad_link;
  }
  return message.text();
}
}  // namespace

void check_links(formats::GaugeFile const& file, int threads, comm::Job& job) {
  int const share = (file.nt + job.size() - 1) / job.size();
  std::string own;
  comm::together(job, [&] {
    own = survey_slices(file, std::min(file.nt, job.rank() * share),
                        std::min(file.nt, (job.rank() + 1) * share), threads);
  });
  std::string all;
  for (auto const& part : job.gather(own)) all += part;

  MessageReader message(all);
  std::vector<formats::Checksums> checksums;
  double plaquette = 0;
  std::string bad_link;
  for (int time = 0; time < file.nt; ++time) {
    checksums.push_back(message.next<formats::Checksums>());
    plaquette += message.next<double>() / file.nt;
    if (auto const fault = message.next<std::string>(); bad_link.empty()) bad_link = fault;
  }
  if (file.verify) file.verify(checksums);
  if (!bad_link.empty()) formats::refuse_damaged(file.path, bad_link);
  if (!file.plaquette || std::abs(plaquette - *file.plaquette) <= plaquette_tolerance) return;
  formats::refuse_damaged(
      file.path, fmt::format("the plaquette is {:.8g}, but the header states {:.8g}", plaquette,
                             *file.plaquette));
}
}  // namespace quarkloom::commands
