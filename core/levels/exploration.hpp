#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <utility>

#include "core/levels/levels.hpp"
#include "core/pipeline/pipeline.hpp"
#include "squarc/executor.hpp"

namespace squarc {

// Called at the start and after each evaluation, never on two threads at once.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

// Runs the pipeline's search on each of its substrates. When `stop` is set, it stores what is under way and returns.
class SearchExploration : public Exploration {
 public:
  SearchExploration(const Pipeline& pipeline, Executor& executor, const std::atomic<bool>& stop, Progress progress)
      : pipeline_(pipeline), executor_(executor), stop_(stop), progress_(std::move(progress)) {}

  void explore(Study& study) override;

 private:
  class Schedule;

  const Pipeline& pipeline_;
  Executor& executor_;
  const std::atomic<bool>& stop_;
  Progress progress_;
};

}  // namespace squarc
