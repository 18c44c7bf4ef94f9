#include "core/levels/candidate_job.hpp"

#include <map>

#include "core/study/bytes.hpp"
#include "core/substrate/reservoir.hpp"

namespace squarc {
namespace {

class Worker {
 public:
  explicit Worker(const Pipeline& pipeline) : pipeline_(pipeline) {}

  Bytes measure(const Bytes& request) {
    std::size_t substrate = 0;
    std::uint64_t noise_seed = 0;
    std::size_t evaluation = 0;
    from_bytes(request, substrate, noise_seed, evaluation, genome_.scalars, genome_.arrays);
    Bench& bench = bench_for(substrate);
    Outcome outcome;
    try {
      bench.reservoir.configure(genome_, noise_seed, evaluation);
      outcome = bench.space->locate(bench.reservoir);
    } catch (const CandidateFailure& failure) {
      outcome.failure = *failure.what() == '\0' ? "no reason given" : failure.what();
    }
    return to_bytes(outcome.failure, outcome.values, outcome.curves);
  }

 private:
  struct Bench {
    Bench(const Substrate& substrate, const Definition& definition)
        : space(definition.space_for(substrate.device())), reservoir(substrate, substrate.inputs()) {}

    std::unique_ptr<BehaviourSpace> space;
    Reservoir reservoir;
  };

  // Runs start in order, so a worker seldom returns to a substrate further back. Closing those bounds its memory, and
  // frees a port for the next substrate that names it.
  Bench& bench_for(std::size_t index) {
    if (const auto open = benches_.find(index); open != benches_.end()) return open->second;
    const Substrate& substrate = pipeline_.substrates.at(index);
    std::erase_if(benches_, [&](const auto& bench) {
      return pipeline_.substrates[bench.first].is_hardware() || bench.first + 2 < index;
    });
    return benches_.try_emplace(index, substrate, *pipeline_.definition).first->second;
  }

  const Pipeline& pipeline_;
  std::map<std::size_t, Bench> benches_;
  Genome genome_;
};

}  // namespace

Bytes candidate_request(const Pipeline& pipeline, std::size_t substrate, std::size_t run, std::size_t evaluation,
                        const Genome& genome) {
  const std::string& name = pipeline.manifest.substrates[substrate].name;
  return to_bytes(substrate, derive_seed(pipeline.seed, "noise", name, run, evaluation), evaluation, genome.scalars,
                  genome.arrays);
}

Handler candidate_handler(const Pipeline& pipeline) {
  return [worker = std::make_shared<Worker>(pipeline)](const Bytes& request) { return worker->measure(request); };
}

Outcome candidate_outcome(const Bytes& result) {
  Outcome outcome;
  from_bytes(result, outcome.failure, outcome.values, outcome.curves);
  return outcome;
}

}  // namespace squarc
