#pragma once

#include <span>
#include <vector>

#include "core/study/record.hpp"

namespace squarc {

// A prediction beside the truth.
struct Guess {
  double predicted;
  double actual;
};

// Prediction intervals from held-out residuals, in bands of the predicted error (Mondrian conformal prediction):
// a reservoir that is surely bad gets a narrow one.
struct Intervals {
  std::vector<double> edges;  // between the bands, ascending
  std::vector<double> below;  // for each band, how far the interval reaches from the prediction
  std::vector<double> above;

  // The narrowest that hold `confidence` of the guesses, of which there is at least one.
  static Intervals calibrate(std::vector<Guess> guesses, double confidence);

  // Within [0, clip].
  [[nodiscard]] Prediction around(double predicted, double clip) const;
};

}  // namespace squarc
