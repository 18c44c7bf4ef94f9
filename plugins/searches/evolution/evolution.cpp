// Dale's two optimisers: the microbial genetic algorithm (algorithm 2) and the 1+λ strategy (algorithm 1).
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "squarc/plugin.hpp"
#include "squarc/search.hpp"
#include "squarc/variation.hpp"

namespace evolution {
namespace {

using squarc::GeneBlock;
using squarc::Genome;
using squarc::Trial;

constexpr const char* mutation_properties = R"(
  "mutation": {"type": "number", "minimum": 0.001, "maximum": 1, "default": 0.3,
    "description": "Chance of redrawing one scalar of each sub-network, and of each redraw that array_share allows"},
  "array_share": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.01,
    "description": "The most of an array that changes at once, though one gene always may"})";

constexpr const char* microbial_properties = R"(
  "population": {"type": "integer", "minimum": 2, "maximum": 100000, "default": 15,
    "description": "Individuals, at first random"},
  "deme": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 14,
    "description": "A rival is one of this many individuals that follow in the ring"},
  "recombination": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.4,
    "description": "Chance that a whole network or sub-network of the winner replaces the loser's"},
  "batch": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 4,
    "description": "The most tournaments held at once, each with another loser; 1 is the serial algorithm"})";

constexpr const char* strategy_properties = R"(
  "batch": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 4,
    "description": "Children of each generation, λ"})";

template <const char* const& Properties>
const char* schema() {
  static const std::string text = std::string(R"({"properties": {)") + Properties + ',' + mutation_properties + "}}";
  return text.c_str();
}

// Dale 7.4.1. A sub-network is the genes whose names agree up to the last slash.
class Breeder {
 public:
  explicit Breeder(const squarc::Json& parameters)
      : mutation_(parameters.at("mutation")), array_share_(parameters.at("array_share")) {}

  void start(const squarc::SearchProblem& problem) {
    layout_ = problem.layout;
    random_ = squarc::Random(problem.seed);
    for (const GeneBlock& block : layout_.blocks) {
      SubNetwork& owner = sub_networks_[block.name.substr(0, block.name.rfind('/') + 1)];
      (block.is_scalar() ? owner.scalars : owner.arrays).push_back(block);
    }
  }

  squarc::Random& random() { return random_; }
  [[nodiscard]] bool has_genes() const { return !layout_.blocks.empty(); }

  std::vector<Genome> founders(std::size_t count) {
    std::vector<Genome> genomes(count);
    for (Genome& genome : genomes) genome = squarc::random_genome(layout_, random_);
    return genomes;
  }

  void infect(Genome& genome, const Genome& donor, double rate) {
    for (const auto& [name, part] : sub_networks_) {
      if (!random_.chance(rate)) continue;
      for (const GeneBlock& block : part.scalars) squarc::copy_block(genome, donor, block);
      for (const GeneBlock& block : part.arrays) squarc::copy_block(genome, donor, block);
    }
  }

  void mutate(Genome& genome) {
    for (const auto& [name, part] : sub_networks_) {
      if (!part.scalars.empty() && random_.chance(mutation_)) {
        squarc::redraw_some(genome, part.scalars[random_.below(part.scalars.size())], 1, random_);
      }
      for (const GeneBlock& block : part.arrays) {
        const auto most = std::max<std::size_t>(1, static_cast<std::size_t>(array_share_ * block.size));
        for (std::size_t tried = 0; tried < most; ++tried) {
          if (random_.chance(mutation_)) squarc::redraw_some(genome, block, 1, random_);
        }
      }
    }
  }

 private:
  struct SubNetwork {
    std::vector<GeneBlock> scalars;
    std::vector<GeneBlock> arrays;
  };

  double mutation_;
  double array_share_;
  squarc::GenomeLayout layout_;
  std::map<std::string, SubNetwork> sub_networks_;
  squarc::Random random_{0};
};

class MicrobialGa : public squarc::Search {
 public:
  explicit MicrobialGa(const squarc::Json& parameters)
      : size_(parameters.at("population")),
        deme_(std::min(parameters.at("deme").get<std::size_t>(), size_ - 1)),
        batch_(std::min(parameters.at("batch").get<std::size_t>(), size_ - 1)),
        recombination_(parameters.at("recombination")),
        breeder_(parameters) {}

  void start(const squarc::SearchProblem& problem) override {
    problem.require_objective("microbial_ga");
    problem.require_room(size_ + batch_, "'population' or 'batch'");
    breeder_.start(problem);
  }

  std::vector<Genome> ask() override {
    if (population_.empty()) return breeder_.founders(size_);
    std::vector<Genome> children;
    std::vector<bool> has_lost(size_);
    losers_.clear();
    // No one competes again after losing, so the best survives even a tie. Few such pairs may be left.
    for (std::size_t tries = 0; tries < 4 * batch_ && children.size() < batch_; ++tries) {
      std::size_t winner = breeder_.random().below(size_);
      std::size_t loser = (winner + 1 + breeder_.random().below(deme_)) % size_;
      if (has_lost[winner] || has_lost[loser]) continue;
      if (population_[loser].loss() < population_[winner].loss()) std::swap(winner, loser);
      has_lost[loser] = true;
      losers_.push_back(loser);
      Genome& child = children.emplace_back(*population_[loser].genome);
      breeder_.infect(child, *population_[winner].genome, recombination_);
      breeder_.mutate(child);
    }
    return children;
  }

  void tell(std::span<const Trial> trials) override {
    if (population_.empty()) population_.assign(trials.begin(), trials.end());
    for (std::size_t index = 0; index < losers_.size(); ++index) population_[losers_[index]] = trials[index];
  }

 private:
  std::size_t size_;
  std::size_t deme_;
  std::size_t batch_;
  double recombination_;
  Breeder breeder_;
  std::vector<Trial> population_;
  std::vector<std::size_t> losers_;  // whom each child of the batch replaces
};

class EvolutionStrategy : public squarc::Search {
 public:
  explicit EvolutionStrategy(const squarc::Json& parameters) : batch_(parameters.at("batch")), breeder_(parameters) {}

  void start(const squarc::SearchProblem& problem) override {
    problem.require_objective("evolution_strategy");
    problem.require_room(1 + batch_, "'batch'");
    breeder_.start(problem);
  }

  std::vector<Genome> ask() override {
    if (!parent_.error || !breeder_.has_genes()) return breeder_.founders(1 + batch_);
    std::vector<Genome> children(batch_, *parent_.genome);
    for (Genome& child : children) {
      while (child == *parent_.genome) breeder_.mutate(child);
    }
    return children;
  }

  // A tie goes to the child, so that the search drifts across a plateau.
  void tell(std::span<const Trial> trials) override {
    const Trial& fittest = *std::ranges::min_element(trials, {}, &Trial::loss);
    if (fittest.loss() <= parent_.loss()) parent_ = fittest;
  }

 private:
  std::size_t batch_;
  Breeder breeder_;
  Trial parent_;
};

}  // namespace
}  // namespace evolution

SQUARC_PLUGIN(squarc::component<squarc::Search, evolution::MicrobialGa>(
                  {"microbial_ga", "1", "Dale's microbial genetic algorithm: lowers a task's error by tournaments",
                   evolution::schema<evolution::microbial_properties>()}),
              squarc::component<squarc::Search, evolution::EvolutionStrategy>(
                  {"evolution_strategy", "1", "Dale's 1+λ strategy: lowers a task's error by mutating the best",
                   evolution::schema<evolution::strategy_properties>()}))
