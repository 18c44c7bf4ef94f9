#include "core/execution/thread_executor.hpp"

#include <sched.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace squarc {
namespace {

class Crew {
 public:
  explicit Crew(Workload& workload) : workload_(workload) {}

  void run(std::size_t threads) {
    {
      std::vector<std::jthread> others;
      guarded([&] {
        while (others.size() + 1 < threads) others.emplace_back([this] { guarded([this] { work(false); }); });
        work(true);
      });
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  template <class Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      finish();
    }
  }

  void finish() {
    finished_ = true;
    changed_.notify_all();
  }

  void work(bool primary) {
    const Handler handler = workload_.make_handler();
    std::unique_lock lock(mutex_);
    while (!finished_) {
      const std::optional<Job> job = workload_.take(primary);
      if (job) {
        ++jobs_out_;
        lock.unlock();
        const Bytes result = handler(job->request);
        lock.lock();
        workload_.deliver(job->id, result);
        --jobs_out_;
        changed_.notify_all();
      } else if (primary && jobs_out_ == 0) {
        finish();
      } else {
        changed_.wait(lock);
      }
    }
  }

  Workload& workload_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t jobs_out_ = 0;
  bool finished_ = false;
  std::exception_ptr error_;
};

}  // namespace

void ThreadExecutor::execute(Workload& workload) { Crew(workload).run(threads_); }

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

}  // namespace squarc
