#include "campaign/campaign.hpp"

#include "results/checkpoint.hpp"

namespace quarkloom::campaign::test {
using namespace support;

namespace {
std::string deck_text(bool is_long) {
  std::string const text =
      is_long ? matrix_deck(
                    {"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)", "proton(0,0,0) * pip(0,0,0)"},
                    "{sources: [0, 2, 4, 5], separations: {first: -1, last: 4}}")
              : matrix_deck({"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"},
                            "{sources: [0, 3], separations: [-1, 1, 2]}");
  return replaced(text, "configs: [1]", "configs: [1, 2, 3]");
}
}  // namespace

Campaign::Campaign(bool is_long)
    : text(deck_text(is_long)), project(text, is_long ? Shape{.nt = 6, .vectors = 26} : Shape{}) {
  for (int const config : configs) write_inputs(config, data_of(config));
  all_pairs = project.run().report.time_pairs;
  for (int const config : configs) expected[config] = read_correlators(output(config));
  fs::remove_all(output_folder());
}

Data Campaign::data_of(int config) const {
  return random_inputs(project.deck(), project.data().shape, config);
}

void Campaign::edit(std::string const& from, std::string const& to) {
  write_text(project.deck().path, text = replaced(text, from, to));
}

void Campaign::write_inputs(int config, Data const& data) const {
  project.replace_inputs(data, config);
}

Outcome Campaign::shell(std::string const& script) const {
  return run_in_shell(R"(
    cd "$1" && ln -sf "$0" quarkloom || exit 99
    RUN="./quarkloom run deck.yaml --threads 1 --report report.json"
    MPIRUN="mpiexec -n"
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    await_checkpoint() { until ls out/.*.parts/*.part >/dev/null 2>&1 || ! kill -0 $!; do sleep 0.005; done; }
    )" + script,
                      {project.deck().path.parent_path()});
}

nlohmann::json Campaign::report() const {
  return nlohmann::json::parse(read_text(project.path("report.json")));
}

int Campaign::check_outputs() const {
  int count = 0;
  for (int const config : configs) {
    if (!fs::exists(output(config))) continue;
    EXPECT_LT(relative_error(read_correlators(output(config)), expected.at(config)), 1e-12)
        << config;
    ++count;
  }
  return count;
}

void Campaign::expect_complete() const {
  EXPECT_EQ(check_outputs(), configs.size());
  for (int const config : configs)
    EXPECT_FALSE(fs::exists(results::checkpoint_folder(output(config)))) << config;
}

std::size_t occurrences(std::string const& text, std::string const& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}
}  // namespace quarkloom::campaign::test
