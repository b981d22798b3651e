// The sum over sites of point-to-all decks, beside its floor.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <sstream>

#include "campaign/compile.hpp"
#include "commands/plan/plan.hpp"
#include "commands/run/run.hpp"
#include "core/bytes.hpp"
#include "core/in_parallel.hpp"
#include "files/atomic_file.hpp"
#include "inputs/propagators.hpp"
#include "kernel_tables.hpp"
#include "scratch_folder.hpp"
#include "support/propagator_writer.hpp"
#include "timing.hpp"

namespace quarkloom::benchmarks {
namespace {
namespace fs = std::filesystem;
constexpr int nt = 8;

struct PointCase {
  std::string name;
  std::vector<std::string> hadrons;
  int max_p2 = 0;
  std::string partner;  // if any, a hadron with the opposite momentum
};

std::vector<PointCase> all_cases() {
  std::vector<std::string> mesons;
  for (unsigned bits = 0; bits < 16; ++bits) {
    std::string spin = "1";
    for (unsigned mu = 0; mu < 4; ++mu)
      spin += (bits >> mu) % 2 == 1 ? fmt::format("*g{}", mu + 1) : "";
    mesons.push_back(fmt::format("meson(dbar, {}, u)", spin));
  }
  std::vector<std::string> baryons;
  for (auto const* spin : {"g5", "g5*g4", "g1", "g2", "g3"}) {
    for (int s = 0; s < 4; ++s)
      baryons.push_back(fmt::format("baryon(u, C*{}, d, u, spin={})", spin, s));
  }
  return {{"pion", {"meson(dbar, g5, u)"}},
          {"16 mesons", mesons, 4},
          {"20 baryons", baryons, 4},
          {"two pions", {"meson(dbar, g5, u)"}, 4, "meson(dbar, g5, u)"},
          {"two nucleons", {"baryon(u, C*g5, d, u, spin=0)"}, 4, "baryon(u, C*g5, d, d, spin=1)"}};
}

fs::path write_deck(PointCase const& each, fs::path const& folder, int separations) {
  std::string text = "configs: [1]\nquarks: {light: {flavors: [u, d], propagator: prop.h5}}\n";
  text += fmt::format("time: {{separations: {{first: 0, last: {}}}}}\noutput: out.h5\n",
                      separations - 1);
  std::string hadrons = "hadrons:\n";
  if (!each.partner.empty()) hadrons += "  partner: " + each.partner + '\n';
  std::string operators = "operators:\n";
  std::string correlators = "correlators:\n";
  for (std::size_t h = 0; h < each.hadrons.size(); ++h) {
    hadrons += fmt::format("  h{}: {}\n", h, each.hadrons[h]);
    std::vector<std::string> names;
    for (int k = 0; k < 125; ++k) {
      int const x = k / 25 - 2;
      int const y = k / 5 % 5 - 2;
      int const z = k % 5 - 2;
      if (x * x + y * y + z * z > each.max_p2) continue;
      names.push_back(fmt::format("O{}_{}", h, k));
      operators +=
          fmt::format("  {}: h{}({},{},{}){}\n", names.back(), h, x, y, z,
                      each.partner.empty() ? "" : fmt::format(" * partner({},{},{})", -x, -y, -z));
    }
    correlators += fmt::format("  C{}: {{sink: [{}], source: [{}]}}\n", h, fmt::join(names, ", "),
                               names.front());
  }
  files::write_atomically(folder / "deck.yaml", text + hadrons + operators + correlators, true);
  return folder / "deck.yaml";
}

/// For the workers to look once at each byte of a time slice, in buffers like the kernel's.
double seconds_to_scan(point::Slicing const& slicing, int repeats) {
  std::size_t const slab = slicing.slice_bytes / slicing.box[2] * slicing.planes;
  std::vector<std::vector<char>> slabs(slicing.workers, std::vector<char>(slab));
  return fastest(repeats, [&] {
    in_parallel(slicing.workers, slabs.size(), [&](std::size_t worker) {
      for (std::size_t z = worker * slicing.planes; z < slicing.box[2];
           z += slabs.size() * slicing.planes) {
        if (std::memchr(slabs[worker].data(), 1, slab) != nullptr)
          throw std::logic_error("not zeros");
      }
    });
  });
}
}  // namespace

std::vector<Row> measure_point_to_all(Effort const& effort) {
  int const length = std::max(4, static_cast<int>(32 * std::cbrt(effort.scale)));
  ScratchFolder const folder;
  std::vector<Complex> slice(std::size_t{kernels::site_components} * length * length * length);
  std::minstd_rand engine;
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (auto& value : slice) value = {uniform(engine), uniform(engine)};
  support::write_propagator(
      folder.path() / "prop.h5",
      {"light", {length, length, length, nt}, support::chroma_record({}, -1), false, [&](int) {
         return std::span(slice);
       }});
  Problems problems;
  inputs::Propagators const file({{folder.path() / "prop.h5"}}, {}, {}, problems);
  problems.throw_if_any();

  auto const job = comm::make_single_job();
  auto const device = campaign::open_device({}, *job);
  double const rate = zgemm_rate(effort.repeats);
  std::vector<Row> rows{{"deck", "flops a site", "kernel ms", "floor ms", "kernel / floor",
                         "reading ms", "run ms", "peak, 2 slices",
                         fmt::format("peak, {} slices", nt)}};
  for (auto const& each : all_cases()) {
    study::Study const study(write_deck(each, folder.path(), nt), {});
    auto const reduction = point::reduce(study.expansion());
    auto const slicing = point::slice(reduction, file.box(), device->batch_limits(),
                                      device->is_host(), SIZE_MAX, SIZE_MAX);
    point::SiteSummer summer(reduction, slicing, *device);
    summer.prepare({}, 0);
    std::set<std::byte*> filled;
    std::mutex reading_once;
    double const kernel = fastest(3 * effort.repeats + 1, [&] {
      (void)summer.sum(0, [&](int quark, int z, int planes, std::byte* to) {
        std::scoped_lock const lock(reading_once);
        if (filled.insert(to).second) file.read(quark, 0, z, planes, to);
      });
    });
    double const reading = fastest(effort.repeats, [&] {
      for (int k = 0; k < nt * length; ++k)
        file.read(0, k / length, k % length, 1, reinterpret_cast<std::byte*>(slice.data()));
    });
    auto const run = [&](int separations) {
      std::ostringstream ignored;
      return commands::run(write_deck(each, folder.path(), separations), {.overwrite = true}, *job,
                           *device, {ignored, ignored});
    };
    auto const peak = [&](int separations) {
      return format_bytes(run(separations).statistics.traffic.peak_bytes);
    };
    double const flops = campaign::flops_per_multiply_add * slicing.multiply_adds;
    double const floor = std::max(flops / rate, seconds_to_scan(slicing, 3 * effort.repeats));
    auto const ms = [](double seconds) { return fmt::format("{:.1f}", 1e3 * seconds); };
    rows.push_back({each.name, fmt::format("{:.0f}", flops / std::pow(length, 3)), ms(kernel),
                    ms(floor), fmt::format("{:.2f}", kernel / floor), ms(reading / nt),
                    ms(fastest(effort.repeats, [&] { run(nt); }) / nt), peak(2), peak(nt)});
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
