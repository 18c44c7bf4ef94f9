#pragma once

#include <cstddef>
#include <utility>

#include "core/levels/levels.hpp"
#include "core/levels/run_control.hpp"
#include "core/pipeline/pipeline.hpp"

namespace squarc {

// Trains the plan's predictor, unless the study has one from the same records; or copies in the borrowed one.
class PredictorLearning : public Learning {
 public:
  PredictorLearning(const Pipeline& pipeline, const LearningPlan& plan, std::size_t threads, Progress progress)
      : pipeline_(pipeline), plan_(plan), threads_(threads), progress_(std::move(progress)) {}

  void learn(Study& study) override;

 private:
  const Pipeline& pipeline_;
  const LearningPlan& plan_;
  std::size_t threads_;
  Progress progress_;
};

}  // namespace squarc
