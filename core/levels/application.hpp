#pragma once

#include "core/levels/levels.hpp"
#include "core/pipeline/pipeline.hpp"

namespace squarc {

// Stores a prediction for each record of the plan's substrates, with a shortlist and, where there are scores, how far
// off it was.
class PredictorApplication : public Application {
 public:
  PredictorApplication(const Component& predictor, const ApplicationPlan& plan) : predictor_(predictor), plan_(plan) {}

  void apply(Study& study) override;

 private:
  const Component& predictor_;
  const ApplicationPlan& plan_;
};

}  // namespace squarc
