#pragma once

#include <cstddef>

#include "core/levels/levels.hpp"
#include "core/pipeline/pipeline.hpp"

namespace squarc {

// Trains the plan's predictor, unless the study has one from the same records; or copies in the borrowed one.
class PredictorLearning : public Learning {
 public:
  PredictorLearning(const Pipeline& pipeline, const LearningPlan& plan, std::size_t threads)
      : pipeline_(pipeline), plan_(plan), threads_(threads) {}

  void learn(Study& study) override;

 private:
  const Pipeline& pipeline_;
  const LearningPlan& plan_;
  std::size_t threads_;
};

}  // namespace squarc
