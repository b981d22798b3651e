// Runs the workloads and prints a Markdown table for each comparison. See docs/performance.md.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iostream>

#include "campaign/compile.hpp"
#include "files/atomic_file.hpp"
#include "inputs.hpp"
#include "sections.hpp"
#include "whole_studies.hpp"

namespace {
using namespace quarkloom::benchmarks;
using Names = std::vector<std::string>;

template <class... Lists>
void add_choice(CLI::App& app, std::string const& option, Names& chosen, Lists const&... lists) {
  Names names;
  auto const add = [&](auto const& items) {
    for (auto const& item : items) names.push_back(item.name);
  };
  (add(lists), ...);
  app.add_option(option, chosen, "Only these (default: all)")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
}

template <class Item>
void keep_chosen(std::vector<Item>& items, Names const& chosen) {
  if (chosen.empty()) return;
  std::erase_if(items,
                [&](Item const& item) { return std::ranges::count(chosen, item.name) == 0; });
}

void print(std::string const& title, std::vector<Row> rows) {
  std::string const last_line = rows.back().size() == 1 ? "\n" + rows.back().front() + "\n" : "";
  if (!last_line.empty()) rows.pop_back();
  std::vector<std::size_t> widths(rows.front().size());
  for (auto const& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  Row rule;
  for (auto const width : widths) rule.emplace_back(width, '-');
  rows.insert(rows.begin() + 1, rule);
  std::cout << "\n## " << title << "\n\n";
  for (auto const& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k)
      std::cout << fmt::format("| {:<{}} ", row[k], widths[k]);
    std::cout << "|\n";
  }
  std::cout << last_line << std::flush;
}
}  // namespace

int main(int argc, char** argv) try {
  auto sections = all_sections();
  auto kernel_tables = all_kernel_tables();
  auto workloads = all_workloads();
  Names section_names;
  Names workload_names;
  int repeats = 3;
  double scale = 1;
  CLI::App app("Times quarkloom on random inputs of realistic sizes");
  add_choice(app, "--sections", section_names, sections, kernel_tables);
  add_choice(app, "--workloads", workload_names, workloads, std::array{nucleon_charges()},
             all_studies());
  app.add_option("--repeats", repeats, "Runs of which the fastest counts")
      ->check(CLI::Range(1, 100));
  app.add_option("--scale", scale, "Multiplies the number of vectors")->check(CLI::Range(0.1, 8.0));
  std::string folder;
  app.add_option("--write", folder, "Only write each workload's deck and inputs under this folder");
  CLI11_PARSE(app, argc, argv);
  keep_chosen(sections, section_names);
  keep_chosen(kernel_tables, section_names);
  keep_chosen(workloads, workload_names);
  if (sections.empty()) workloads.clear();
  if (section_names.empty() && !workload_names.empty()) kernel_tables.clear();

  std::vector<std::vector<Row>> tables;
  for (auto const& section : sections) {
    Row& header = tables.emplace_back(1, section.columns).front();
    header.insert(header.begin(), "workload");
  }
  for (auto& workload : workloads) {
    workload.vectors = static_cast<int>(workload.vectors * scale);
    if (!folder.empty()) {
      auto const own = std::filesystem::path(folder) / workload.name;
      write_inputs(workload, own);
      quarkloom::files::write_atomically(own / "deck.yaml", workload.deck(), true);
      continue;
    }
    std::cerr << "Running " << workload.name << '\n';
    Bench bench(workload, repeats);
    for (std::size_t k = 0; k < sections.size(); ++k) {
      for (auto& row : sections[k].measure(bench)) {
        row.insert(row.begin(), workload.name);
        tables[k].push_back(std::move(row));
      }
    }
  }
  if (!folder.empty()) return 0;
  std::cout << "# "
            << quarkloom::campaign::open_device({}, *quarkloom::comm::make_single_job())->name()
            << '\n';
  for (std::size_t k = 0; k < sections.size(); ++k) print(sections[k].name, tables[k]);
  for (auto const& [name, measure] : kernel_tables)
    print(name, measure({repeats, scale, workload_names}));
  return 0;
} catch (std::exception const& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
