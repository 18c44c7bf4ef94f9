#pragma once

#include <cstddef>

#include "squarc/executor.hpp"

namespace squarc {

// The calling thread is the primary worker. Workers take turns at the workload, so there is no coordinator to wake.
class ThreadExecutor : public Executor {
 public:
  explicit ThreadExecutor(std::size_t threads) : threads_(threads) {}
  void execute(Workload& workload) override;

 private:
  std::size_t threads_;
};

// Those that this process may run on, which under a batch system are not all of the machine's.
std::size_t available_cores();

}  // namespace squarc
