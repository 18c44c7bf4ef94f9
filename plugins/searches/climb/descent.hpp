// Gradient descent on the real arrays of a genome, with the gradient estimated from slopes along random directions.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "squarc/random.hpp"
#include "squarc/search.hpp"

namespace climb {

struct DescentSettings {
  double first_step;        // the root-mean-square change of a gene, as a share of its array's own size
  double momentum_success;  // momentum adapts until it improves this share of the steps
  double probe;             // the distance of a probe, in steps
  double trust;             // the step adapts until it gains this share of what the slopes predict
};

// A batch is a centre, the last step without its momentum, and probes close around the centre. Every probe counts,
// the worse ones too, and none waits for another.
class Descent {
 public:
  Descent(const squarc::GenomeLayout& layout, const DescentSettings& settings);

  [[nodiscard]] bool has_genes() const { return !blocks_.empty(); }

  // Goes on from another genome, with the same step and velocity.
  void move_to(const squarc::Genome& genome);

  std::vector<squarc::Genome> ask(std::size_t count, squarc::Random& random);
  void tell(std::span<const squarc::Trial> trials, const squarc::Trial& best);

 private:
  // A plain step whose result is yet to be heard.
  struct Check {
    squarc::Genome genome;
    double loss_before;
    double predicted_gain;
  };

  void adapt_step(double ratio);
  void adapt_momentum(bool helped);
  void take_step(const squarc::Trial& centre, std::span<const squarc::Trial> probes);
  void shift(squarc::Genome& genome, std::span<const float> direction, double length) const;

  std::vector<squarc::GeneBlock> blocks_;
  DescentSettings settings_;
  double step_;
  double momentum_ = 0.5;
  squarc::Genome centre_;
  std::optional<Check> check_;
  std::vector<double> sizes_;    // of each block: the root mean square of its distances from its origin
  std::vector<float> velocity_;  // in units of those sizes
};

}  // namespace climb
