#include "core/levels/search_run.hpp"

#include <algorithm>
#include <numeric>

namespace squarc {

SearchRun::SearchRun(const Pipeline& pipeline, const Study& study, std::size_t substrate, std::size_t run,
                     std::size_t stored)
    : pipeline_(pipeline),
      study_(study),
      plan_(pipeline.manifest.substrates[substrate]),
      substrate_(substrate),
      run_(run),
      to_replay_(stored),
      missing_(plan_.evaluations - stored) {}

void SearchRun::begin_batch() {
  if (search_) {
    search_->tell(batch_);
  } else {
    axes_ = pipeline_.manifest.positions_of(pipeline_.manifest.search_axes);
    search_ = pipeline_.search.make<Search>();
    search_->start({plan_.layout, axes_.size(), derive_seed(pipeline_.seed, "search", plan_.name, run_),
                    pipeline_.objective.has_value()});
  }
  batch_start_ += batch_.size();
  batch_.clear();
  for (Genome& genome : search_->ask()) batch_.push_back({std::make_shared<const Genome>(std::move(genome)), {}});
  if (batch_.empty()) throw std::runtime_error("the search '" + pipeline_.search.entry->name + "' proposed nothing");

  waiting_.resize(std::min(batch_.size(), plan_.evaluations - batch_start_));
  std::iota(waiting_.begin(), waiting_.end(), batch_start_);
  if (to_replay_ > 0) {
    const std::vector<Record> stored = study_.load(plan_.name, run_, batch_start_, waiting_.size());
    for (const Record& record : stored) fill_trial(record);
    std::erase_if(waiting_, [&](std::size_t evaluation) {
      return std::ranges::binary_search(stored, evaluation, {}, &Record::evaluation);
    });
    to_replay_ -= stored.size();
  }
  unanswered_ = waiting_.size();
}

std::optional<Record> SearchRun::next_candidate() {
  if (waiting_.empty()) return std::nullopt;
  const std::size_t evaluation = waiting_.front();
  waiting_.pop_front();
  return Record{plan_.name, run_, evaluation, batch_[evaluation - batch_start_].genome, {}};
}

void SearchRun::accept(const Record& record) {
  fill_trial(record);
  --unanswered_;
  --missing_;
}

// The genome comes from the record, so the search hears the truth even if another CPU rounds its proposals otherwise.
void SearchRun::fill_trial(const Record& record) {
  Trial& trial = batch_[record.evaluation - batch_start_];
  trial.genome = record.genome;
  if (record.outcome.failed()) return;
  for (const std::size_t axis : axes_) trial.behaviour.push_back(record.outcome.values.at(axis));
  if (const auto task = pipeline_.objective; task && record.scores.at(*task).ok()) {
    trial.error = record.scores[*task].validation();
  }
}

}  // namespace squarc
