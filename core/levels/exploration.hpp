#pragma once

#include <utility>

#include "core/levels/levels.hpp"
#include "core/levels/run_control.hpp"
#include "core/pipeline/pipeline.hpp"

namespace squarc {

// Runs the pipeline's search on each of its substrates.
class SearchExploration : public Exploration {
 public:
  SearchExploration(const Pipeline& pipeline, RunControl control) : pipeline_(pipeline), control_(std::move(control)) {}

  void explore(Study& study) override;

 private:
  const Pipeline& pipeline_;
  RunControl control_;
};

}  // namespace squarc
