// Our optimiser: batches of mutation and of gradient descent, shared out by what each has lately gained.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "descent.hpp"
#include "squarc/plugin.hpp"
#include "squarc/variation.hpp"

namespace climb {
namespace {

using squarc::GeneBlock;
using squarc::Genome;
using squarc::Trial;

constexpr const char* schema = R"({"properties": {
  "batch": {"type": "integer", "minimum": 4, "maximum": 100000, "default": 20,
    "description": "Candidates that can be evaluated at once"},
  "starts": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 40, "unit": "evaluations",
    "description": "Random candidates, the best of which is climbed from"},
  "settle": {"type": "integer", "minimum": 0, "default": 240, "unit": "evaluations",
    "description": "Gradient descent waits this long, so that mutation can find the scales"},
  "least_gain": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "default": 0.2,
    "description": "Each real array of a random start is shrunk by a factor between this and 1"},
  "partial": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.5,
    "description": "Chance that a mutant has part of an array changed, not a scalar or an array's size"},
  "least_share": {"type": "number", "minimum": 0, "maximum": 0.5, "default": 0.05,
    "description": "Of the batches, for whichever of mutation and descent gains less"},
  "first_step": {"type": "number", "minimum": 1e-4, "maximum": 1, "default": 0.005,
    "description": "Of the descent, as a share of an array's root mean square"},
  "momentum_success": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.5,
    "description": "The descent's momentum adapts until it improves this share of the steps"},
  "probe": {"type": "number", "minimum": 0.01, "maximum": 10, "default": 1, "unit": "steps",
    "description": "How far from the centre the descent measures slopes. Farther suits a noisy error"},
  "margin": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.003,
    "description": "A mutant must tie, or lower the error by this share: smaller gains lead into rounding noise"},
  "trust": {"type": "number", "minimum": 0.1, "maximum": 0.95, "default": 0.7,
    "description": "The descent's step adapts until it gains this share of what the slopes predict"}
}})";

constexpr double memory = 0.8;         // the weight of earlier batches in a method's gain
constexpr double further_block = 0.4;  // the chance that a mutant has one more block changed

class Climb : public squarc::Search {
 public:
  explicit Climb(const squarc::Json& parameters)
      : batch_(parameters.at("batch")),
        starts_(parameters.at("starts")),
        settle_(parameters.at("settle")),
        least_gain_(parameters.at("least_gain")),
        partial_(parameters.at("partial")),
        margin_(parameters.at("margin")),
        least_share_(parameters.at("least_share")),
        settings_{parameters.at("first_step"), parameters.at("momentum_success"), parameters.at("probe"),
                  parameters.at("trust")},
        descent_(layout_, settings_) {}

  void start(const squarc::SearchProblem& problem) override {
    problem.require_objective("climb");
    problem.require_room(std::max(starts_, batch_), "'starts' or 'batch'");
    layout_ = problem.layout;
    random_ = squarc::Random(problem.seed);
    descent_ = Descent(layout_, settings_);
    std::ranges::remove_copy_if(layout_.blocks, std::back_inserter(arrays_), &GeneBlock::is_scalar);
  }

  std::vector<Genome> ask() override {
    const bool starting = !best_.error || layout_.blocks.empty();
    descending_ = !starting && told_ >= settle_ && descent_.has_genes() && random_.chance(descent_share());
    if (descending_) return descent_.ask(batch_, random_);
    std::vector<Genome> genomes(starting ? starts_ : batch_);
    for (Genome& genome : genomes) genome = starting ? random_start() : mutant();
    return genomes;
  }

  void tell(std::span<const Trial> trials) override {
    told_ += trials.size();
    const Trial& fittest = *std::ranges::min_element(trials, {}, &Trial::loss);
    const double before = best_.loss();
    if (displaces_best(fittest)) {
      best_ = fittest;
      if (!descending_) descent_.move_to(*best_.genome);
    }
    if (descending_) descent_.tell(trials, best_);
    if (std::isinf(before)) return;
    const double gain = before == 0 ? 0 : (before - best_.loss()) / std::abs(before);
    double& recent = descending_ ? descent_gain_ : mutation_gain_;
    recent = (memory * recent) + ((1 - memory) * gain);
  }

 private:
  // A tie goes to the newer, so that the search drifts across a plateau.
  [[nodiscard]] bool displaces_best(const Trial& trial) const {
    if (!trial.error) return false;
    const double gain = best_.loss() - trial.loss();
    return gain == 0 || gain > (descending_ ? 0 : margin_ * std::abs(trial.loss()));
  }

  [[nodiscard]] double descent_share() const {
    const double total = std::hypot(descent_gain_, mutation_gain_);
    return total > 0 ? std::clamp(std::pow(descent_gain_ / total, 2), least_share_, 1 - least_share_) : 0.5;
  }

  // Uniform arrays all have nearly the same size, though their sizes matter as much as any scalar.
  Genome random_start() {
    Genome genome = squarc::random_genome(layout_, random_);
    for (const GeneBlock& block : arrays_) {
      if (block.type != squarc::GeneType::real) continue;
      squarc::scale_block(genome, block, squarc::origin_of(block), squarc::log_uniform(least_gain_, 1, random_));
    }
    return genome;
  }

  Genome mutant() {
    const squarc::Mutation mutation;
    Genome genome = *best_.genome;
    while (genome == *best_.genome) {
      if (!arrays_.empty() && random_.chance(partial_)) {
        mutation.change_part(genome, arrays_[random_.below(arrays_.size())], random_);
        continue;
      }
      do {
        mutation.change_whole(genome, layout_.blocks[random_.below(layout_.blocks.size())], random_);
      } while (random_.chance(further_block));
    }
    return genome;
  }

  std::size_t batch_;
  std::size_t starts_;
  std::size_t settle_;
  double least_gain_;
  double partial_;
  double margin_;
  double least_share_;
  DescentSettings settings_;

  squarc::GenomeLayout layout_;
  std::vector<GeneBlock> arrays_;
  squarc::Random random_{0};
  Descent descent_;
  Trial best_;
  std::size_t told_ = 0;
  bool descending_ = false;
  double mutation_gain_ = 0;    // the share by which a batch lowers the error
  double descent_gain_ = 0.05;  // hopeful, so that it is tried
};

}  // namespace
}  // namespace climb

SQUARC_PLUGIN(squarc::component<squarc::Search, climb::Climb>(
    {"climb", "1", "Lowers a task's error by mutation at every scale and by gradient descent on arrays",
     climb::schema}))
