#include <nlohmann/json.hpp>

#include "squarc/plugin.hpp"
#include "squarc/search.hpp"
#include "squarc/variation.hpp"

namespace {

constexpr const char* schema = R"({"properties": {
  "batch": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 100,
    "description": "Candidates that can be evaluated at once. It does not change the results"}
}})";

class RandomSearch : public squarc::Search {
 public:
  explicit RandomSearch(const squarc::Json& parameters) : batch_(parameters.at("batch")) {}

  void start(const squarc::SearchProblem& problem) override {
    problem.require_room(batch_, "'batch'");
    layout_ = problem.layout;
    random_ = squarc::Random(problem.seed);
  }

  std::vector<squarc::Genome> ask() override {
    std::vector<squarc::Genome> genomes(batch_);
    for (squarc::Genome& genome : genomes) genome = squarc::random_genome(layout_, random_);
    return genomes;
  }

  void tell(std::span<const squarc::Trial> /*trials*/) override {}

 private:
  std::size_t batch_;
  squarc::GenomeLayout layout_;
  squarc::Random random_{0};
};

}  // namespace

SQUARC_PLUGIN(squarc::component<squarc::Search, RandomSearch>(
    {"random", "1", "Independent uniform configurations: the control for other searches", schema}))
