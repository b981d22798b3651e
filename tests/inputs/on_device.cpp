// A GPU's conversions and checks against the host's. Every fetch() compares the two.
#include <limits>
#include <random>

#include "support/emulated_gpu.hpp"
#include "support/input_files.hpp"

namespace quarkloom::inputs::test::on_device_tests {
using namespace support;

namespace {
using GpuInputs = InputFiles;

/// Changes a stretch of values as a faulty writer might, or only slightly.
void damage(std::span<Complex> values, std::size_t row_size, std::mt19937& engine) {
  std::array const lengths{std::size_t{1}, row_size, row_size * row_size, values.size() / 2,
                           values.size()};
  std::size_t const length = lengths.at(engine() % lengths.size());
  std::size_t const room = values.size() - length;
  auto const stretch = values.subspan(engine() % 2 == 0 ? room : engine() % (room + 1), length);
  double const factor = 1 + std::pow(10.0, -1.0 * (engine() % 8));
  auto const kind = engine() % 6;
  for (std::size_t k = 0; k < length; ++k) {
    std::array<Complex, 6> const changed{0,
                                         stretch[0],
                                         stretch[k % row_size],
                                         factor * stretch[k],
                                         1e200 * stretch[k],
                                         std::numeric_limits<double>::quiet_NaN()};
    stretch[k] = changed.at(kind);
  }
}

TEST_F(GpuInputs, ComeToTheHostsVerdictOnAnyDamage) {
  constexpr int trials = 160;
  std::mt19937 engine(3);
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    auto const index = Index(trial % 8);
    bool const is_line = index > other_baryon;
    int const row = is_line ? trial % 2 : 1;
    Values& values = is_line ? perambulators.sources[0] : elemental(index);
    Values const sound = values;
    damage(std::span(values).subspan(row * values.size() / nt, values.size() / nt), n, engine);
    write();
    refused += int(!refusal([&] {
                      (void)(is_line ? fetch_line(row, 0) : fetch_elemental(index, row));
                    }).empty());
    values = sound;
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials * 7 / 8);
}

/// Spoils the host's copy once the device has it.
struct Spoiler final : tensor::Converter {
  kernels::Queue* queue = nullptr;
  std::span<Complex> staging;

  tensor::Survey convert(tensor::Conversion const& conversion) override {
    auto const survey = queue->convert(conversion);
    staging.back() = std::numeric_limits<double>::quiet_NaN();
    return survey;
  }
};

TEST_F(GpuInputs, ThatAreSoundAreNotCheckedByTheHostAgain) {
  auto const gpu = make_emulated_gpu();
  auto const queue = gpu->make_queue();
  Problems problems;
  Inputs const inputs(needs, problems);
  std::vector<Request> requests{LineRequest{0, 0, 0}, LineRequest{0, 1, 0}};
  // The unit matrix at rest has rules of its own, which only the host knows.
  for (int index = moving; index <= other_baryon; ++index)
    requests.emplace_back(ElementalRequest{index, 1});
  for (auto const& request : requests) {
    Values staging(inputs.staging_size(request));
    inputs.read(request, staging);
    Spoiler spoiler;
    spoiler.queue = queue.get();
    spoiler.staging = staging;
    EXPECT_NO_THROW(inputs.convert(request, staging, std::array<Complex*, 16>{}, &spoiler));
  }
}
}  // namespace
}  // namespace quarkloom::inputs::test::on_device_tests
