#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "squarc/figure.hpp"
#include "squarc/matrix.hpp"

namespace squarc {

// Draws channels at their places (Driver::places), coloured by `shades`. One with a direction is an arrow, turned
// about where its value is negative. A large array is cut to its first channels.
inline Figure map_channels(std::string title, MatrixView places, std::span<const double> values,
                           std::span<const double> shades, std::string shade_label) {
  constexpr std::size_t most_channels = 5000;
  if (places.rows > most_channels) title += " (the first " + std::to_string(most_channels) + " channels)";
  Series arrows{"", Series::Mark::arrows};
  Series points{"", Series::Mark::points};
  for (std::size_t channel = 0; channel < std::min(places.rows, most_channels); ++channel) {
    const auto place = places.row(channel);
    const auto add = [&](Series& series, double along) {
      series.x.push_back(place[0] + (along * place[2]));
      series.y.push_back(place[1] + (along * place[3]));
      series.shades.push_back(shades[channel]);
    };
    if (place[2] == 0 && place[3] == 0) {
      add(points, 0);
    } else {
      const double half = values[channel] < 0 ? -0.5 : 0.5;
      add(arrows, -half);
      add(arrows, half);
    }
  }
  Figure figure{std::move(title), "x", "y", {std::move(arrows), std::move(points)}, std::move(shade_label), true};
  std::erase_if(figure.series, [](const Series& series) { return series.x.empty(); });
  return figure;
}

}  // namespace squarc
