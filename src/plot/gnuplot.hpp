// plot/gnuplot.hpp: keeps gnuplot scripts in a folder, and turns them into SVG.
#pragma once
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace quarkloom::plot {
struct Figure {
  std::string name;      // of the files, without an extension
  std::string commands;  // with their data, and without terminal or output; or empty
};

/// A string of gnuplot's in which nothing is substituted or run, and that is valid in XML.
/// Bytes that are no UTF-8 show as \xNN.
[[nodiscard]] std::string quoted(std::string_view text);

class Plotter {
 public:
  /// A figure that cannot be drawn costs a warning, since the numbers do not depend on it.
  explicit Plotter(std::ostream& warnings) : warnings_(&warnings) {}

  /// Writes NAME.gp and NAME.svg. For an empty figure it removes those
  /// of an earlier analysis. A script that the user has changed is first renamed.
  void draw(std::filesystem::path const& folder, Figure const& figure);

 private:
  void keep_if_edited(std::filesystem::path const& script) const;

  std::ostream* warnings_;
  bool has_gnuplot_ = true;  // until it is found missing
};
}  // namespace quarkloom::plot
