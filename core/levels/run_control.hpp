#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "squarc/executor.hpp"

namespace squarc {

// Called at a level's start and after each result, never on two threads at once.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

// What the levels that drive substrates need from their caller.
struct RunControl {
  Executor& executor;
  const std::atomic<bool>& stop;  // once it is set, a level stores what is under way and returns
  Progress progress;
};

}  // namespace squarc
