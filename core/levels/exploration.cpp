#include "core/levels/exploration.hpp"

#include <list>
#include <map>

#include "core/levels/candidate_job.hpp"
#include "core/levels/search_run.hpp"
#include "core/study/recorder.hpp"

namespace squarc {

// Serves the earliest run that has a candidate ready. A later run starts only when a worker would otherwise wait, so
// no more populations are in memory than there are workers.
class SearchExploration::Schedule : public Workload {
 public:
  Schedule(const SearchExploration& owner, Study& study) : owner_(owner), pipeline_(owner.pipeline_), recorder_(study) {
    for (std::size_t substrate = 0; substrate < pipeline_.substrates.size(); ++substrate) {
      const SubstratePlan& plan = pipeline_.manifest.substrates[substrate];
      for (std::size_t run = 0; run < plan.runs; ++run) {
        const std::size_t stored = study.count(plan.name, run);
        done_ += stored;
        total_ += plan.evaluations;
        if (stored < plan.evaluations) runs_of(substrate).emplace_back(pipeline_, study, substrate, run, stored);
      }
    }
    owner_.progress_(done_, total_);
  }

  std::optional<Job> take(bool primary) override {
    if (primary && !hardware_runs_.empty()) return take_from(hardware_runs_.begin());
    for (auto run = simulated_runs_.begin(); run != simulated_runs_.end() && !owner_.stop_; ++run) {
      if (auto job = take_from(run)) return job;
    }
    return std::nullopt;
  }

  void deliver(std::uint64_t job, const Bytes& result) override {
    auto [run, record] = std::move(jobs_out_.extract(job).mapped());
    record.outcome = candidate_outcome(result);
    run->accept(record);
    recorder_.add(std::move(record));
    if (pipeline_.substrates[run->substrate()].is_hardware()) recorder_.flush();  // never repeat a measurement
    if (run->finished()) runs_of(run->substrate()).erase(run);
    owner_.progress_(++done_, total_);
  }

  [[nodiscard]] Handler make_handler() const override { return candidate_handler(pipeline_); }

  void flush() { recorder_.flush(); }

 private:
  using Runs = std::list<SearchRun>;

  Runs& runs_of(std::size_t substrate) {
    return pipeline_.substrates[substrate].is_hardware() ? hardware_runs_ : simulated_runs_;
  }

  std::optional<Job> take_from(Runs::iterator run) {
    while (run->between_batches() && !owner_.stop_) run->begin_batch();
    std::optional<Record> record = owner_.stop_ ? std::nullopt : run->next_candidate();
    if (!record) return std::nullopt;
    Job job{next_job_++,
            candidate_request(pipeline_, run->substrate(), record->run, record->evaluation, *record->genome)};
    jobs_out_.try_emplace(job.id, run, std::move(*record));
    return job;
  }

  const SearchExploration& owner_;
  const Pipeline& pipeline_;
  Recorder recorder_;
  Runs hardware_runs_;
  Runs simulated_runs_;
  std::map<std::uint64_t, std::pair<Runs::iterator, Record>> jobs_out_;
  std::uint64_t next_job_ = 0;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

void SearchExploration::explore(Study& study) {
  Schedule schedule(*this, study);
  executor_.execute(schedule);
  schedule.flush();
}

}  // namespace squarc
