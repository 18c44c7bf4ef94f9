#pragma once

#include <chrono>
#include <cstddef>
#include <deque>

namespace squarc {

// On standard error, and only if that is a terminal.
class ProgressBar {
 public:
  // `unit` names what is counted.
  explicit ProgressBar(const char* unit);
  ~ProgressBar();

  void show(std::size_t done, std::size_t total);

 private:
  struct Sample {
    std::chrono::steady_clock::time_point time;
    std::size_t done;
  };

  const char* unit_;
  bool on_terminal_;
  std::deque<Sample> recent_;  // substrates differ in speed, so the time left follows the recent rate
};

}  // namespace squarc
