#pragma once

#include <nlohmann/json.hpp>

#include "squarc/figure.hpp"

namespace squarc {

NLOHMANN_JSON_SERIALIZE_ENUM(Series::Mark, {{Series::Mark::line, "line"},
                                            {Series::Mark::points, "points"},
                                            {Series::Mark::arrows, "arrows"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series, name, mark, x, y, shades)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, title, x_label, y_label, series, shade_label, equal_scales)

}  // namespace squarc
