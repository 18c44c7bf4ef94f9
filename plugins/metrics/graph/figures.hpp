#pragma once

#include <span>
#include <string>
#include <vector>

#include "squarc/figure.hpp"
#include "squarc/graphs/buffer.hpp"
#include "squarc/graphs/survey.hpp"

namespace graph {

// Adds the sizes of the components (Vibe figure 8.3) and the bit probability maps (figure 7.2).
void draw_components(const squarc::StateGraph& graph, const squarc::GraphSurvey& survey, squarc::MatrixView places,
                     std::vector<squarc::Figure>& figures);

// Adds the buffer against the length of the patterns, in cycles and in bits. `how` ends their titles.
void draw_buffers(std::span<const squarc::Buffer> buffers, const std::string& how,
                  std::vector<squarc::Figure>& figures);

}  // namespace graph
