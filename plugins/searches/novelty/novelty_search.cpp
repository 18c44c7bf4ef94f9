// Novelty search with a microbial genetic algorithm (Dale algorithm 3), in batches (his appendix D).
#include <algorithm>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "archive.hpp"
#include "squarc/errors.hpp"
#include "squarc/plugin.hpp"
#include "squarc/search.hpp"
#include "squarc/variation.hpp"

namespace novelty {
namespace {

constexpr const char* schema = R"({"properties": {
  "population": {"type": "integer", "minimum": 2, "maximum": 100000, "default": 200,
    "description": "Individuals, at first random"},
  "deme": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 40,
    "description": "A rival is one of this many individuals that follow in the ring"},
  "recombination": {"type": "number", "minimum": 0, "maximum": 1, "default": 1,
    "description": "Chance that a gene of the winner replaces the loser's"},
  "mutation": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.2,
    "description": "Chance that a gene is drawn afresh"},
  "neighbours": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 15,
    "description": "Novelty is the mean distance to this many nearest behaviours"},
  "batch": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 20,
    "description": "Children bred from one state of the population; 1 is the serial algorithm"},
  "archive": {"enum": ["novel", "all"], "default": "novel",
    "description": "Keep the behaviours whose novelty exceeds the threshold, or all"},
  "threshold": {"type": "number", "minimum": 0, "default": 3, "description": "The first threshold of novelty"},
  "revise_every": {"type": "integer", "minimum": 1, "default": 200, "unit": "evaluations",
    "description": "How often the threshold is revised"},
  "raise_above": {"type": "integer", "minimum": 0, "default": 10,
    "description": "The threshold rises after more additions to the archive than this"},
  "raise_by": {"type": "number", "minimum": 0, "maximum": 10, "default": 0.2, "description": "Share that it rises by"},
  "lower_by": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.05,
    "description": "Share that it falls by after no additions"},
  "minimal_criteria": {"type": "array", "items": {"type": "number"}, "default": [],
    "description": "The least value on each axis, in order. A behaviour below one has no novelty"}
}})";

// Loses every tournament, and is never archived.
constexpr double no_novelty = -std::numeric_limits<double>::infinity();

// The novelty needed to enter the archive. It adapts, to keep additions steady.
class Threshold {
 public:
  explicit Threshold(const squarc::Json& parameters)
      : value_(parameters.at("threshold")),
        period_(parameters.at("revise_every")),
        raise_above_(parameters.at("raise_above")),
        raise_by_(parameters.at("raise_by")),
        lower_by_(parameters.at("lower_by")) {}

  // Call once for every child.
  bool admits(double novelty) {
    const bool admitted = novelty > value_;
    if (admitted) ++additions_;
    if (++children_ % period_ == 0) {
      if (additions_ > raise_above_) value_ *= 1 + raise_by_;
      if (additions_ == 0) value_ *= 1 - lower_by_;
      additions_ = 0;
    }
    return admitted;
  }

 private:
  double value_;
  std::size_t period_;
  std::size_t raise_above_;
  double raise_by_;
  double lower_by_;
  std::size_t children_ = 0;
  std::size_t additions_ = 0;
};

class NoveltySearch : public squarc::Search {
 public:
  explicit NoveltySearch(const squarc::Json& parameters)
      : size_(parameters.at("population")),
        deme_(std::min(parameters.at("deme").get<std::size_t>(), size_ - 1)),
        recombination_(parameters.at("recombination")),
        mutation_(parameters.at("mutation")),
        neighbours_(parameters.at("neighbours")),
        batch_(parameters.at("batch")),
        archive_all_(parameters.at("archive") == "all"),
        minimal_criteria_(parameters.at("minimal_criteria").get<std::vector<double>>()),
        threshold_(parameters) {}

  void start(const squarc::SearchProblem& problem) override {
    if (problem.has_objective) {
      throw squarc::InputError(
          "'novelty' would ignore the 'objective'. Remove it, or choose a search such as 'climb'.");
    }
    if (!minimal_criteria_.empty() && minimal_criteria_.size() != problem.axes) {
      throw squarc::InputError("'minimal_criteria' needs one number for each of the " + std::to_string(problem.axes) +
                               " axes.");
    }
    problem.require_room(size_ + batch_, "'population' or 'batch'");
    layout_ = problem.layout;
    random_ = squarc::Random(problem.seed);
    archive_ = std::make_unique<Archive>(problem.axes);
  }

  std::vector<squarc::Genome> ask() override {
    std::vector<squarc::Genome> genomes(population_.empty() ? size_ : batch_);
    losers_.clear();
    for (squarc::Genome& genome : genomes) {
      genome = population_.empty() ? squarc::random_genome(layout_, random_) : breed();
    }
    return genomes;
  }

  void tell(std::span<const squarc::Trial> trials) override {
    if (population_.empty()) {
      found_population(trials);
    } else {
      replace_losers(trials);
    }
  }

 private:
  [[nodiscard]] bool eligible(const Individual& individual) const {
    return !individual.behaviour.empty() && std::equal(minimal_criteria_.begin(), minimal_criteria_.end(),
                                                       individual.behaviour.begin(), std::less_equal<>());
  }

  [[nodiscard]] double novelty(const Individual& individual) const {
    return eligible(individual) ? archive_->novelty(individual, population_, neighbours_) : no_novelty;
  }

  squarc::Genome breed() {
    std::size_t loser = random_.below(size_);
    std::size_t winner = (loser + 1 + random_.below(deme_)) % size_;
    if (novelty(population_[loser]) > novelty(population_[winner])) std::swap(loser, winner);
    losers_.push_back(loser);
    squarc::Genome child = squarc::infect(*genomes_[loser], *genomes_[winner], recombination_, random_);
    squarc::redraw_genes(child, layout_, mutation_, random_);
    return child;
  }

  void found_population(std::span<const squarc::Trial> trials) {
    for (const squarc::Trial& trial : trials) {
      genomes_.push_back(trial.genome);
      Individual& founder = population_.emplace_back(Individual{told_++, trial.behaviour});
      if (eligible(founder)) archive_->add(founder);
    }
  }

  // Of several children of one loser, the most novel takes its place.
  void replace_losers(std::span<const squarc::Trial> trials) {
    std::map<std::size_t, double> novelty_of_heir;
    for (std::size_t index = 0; index < trials.size(); ++index) {
      const std::size_t place = losers_[index];
      Individual child{told_++, trials[index].behaviour};
      Individual displaced = std::exchange(population_[place], {});
      const double score = novelty(child);
      if (threshold_.admits(score) || (archive_all_ && eligible(child))) archive_->add(child);
      const auto [heir, is_first] = novelty_of_heir.try_emplace(place, score);
      if (is_first || score > heir->second) {
        heir->second = score;
        population_[place] = std::move(child);
        genomes_[place] = trials[index].genome;
      } else {
        population_[place] = std::move(displaced);
      }
    }
  }

  std::size_t size_;
  std::size_t deme_;
  double recombination_;
  double mutation_;
  std::size_t neighbours_;
  std::size_t batch_;
  bool archive_all_;
  std::vector<double> minimal_criteria_;
  Threshold threshold_;

  squarc::GenomeLayout layout_;
  squarc::Random random_{0};
  std::unique_ptr<Archive> archive_;
  std::vector<Individual> population_;
  std::vector<std::shared_ptr<const squarc::Genome>> genomes_;  // of the population
  std::vector<std::size_t> losers_;                             // whom each child of the batch was bred to replace
  std::size_t told_ = 0;
};

}  // namespace
}  // namespace novelty

SQUARC_PLUGIN(squarc::component<squarc::Search, novelty::NoveltySearch>(
    {"novelty", "1", "Dale's novelty search: breeds from behaviours far from those already found", novelty::schema}))
