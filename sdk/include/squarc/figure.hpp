// A chart as data. The report draws it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace squarc {

struct Series {
  enum class Mark : std::uint8_t {
    line,
    points,
    arrows,  // from each even point to the next
  };

  std::string name;  // for the legend; may be empty
  Mark mark = Mark::line;
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> shades{};  // one for each point, on the figure's colour scale; empty for a plain colour
};

struct Figure {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series{};
  std::string shade_label{};
  bool equal_scales = false;  // a unit is as long on both axes
};

}  // namespace squarc
