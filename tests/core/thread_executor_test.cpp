#include "core/execution/thread_executor.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <map>
#include <thread>

namespace squarc {
namespace {

// Numbered jobs. As in a search, a batch is ready only when the one before it has been delivered.
struct Batches : Workload {
  std::optional<Job> take(bool primary) override {
    const Turn turn(*this, "take");
    if (taken == total || taken / batch > results.size() / batch || (primary_only && !primary)) return std::nullopt;
    const std::uint64_t id = taken++;
    return Job{id, std::to_string(id)};
  }

  void deliver(std::uint64_t job, const Bytes& result) override {
    const Turn turn(*this, "deliver");
    EXPECT_TRUE(results.emplace(job, result).second);
  }

  [[nodiscard]] Handler make_handler() const override {
    if (throws_in == "make_handler") throw std::range_error(throws_in);
    ++handlers;
    const auto owner = std::this_thread::get_id();
    const std::shared_ptr<void> lifetime(nullptr, [this, owner](void*) {
      EXPECT_EQ(std::this_thread::get_id(), owner);
      --handlers;
    });
    return [this, owner, lifetime](const Bytes& request) {
      EXPECT_EQ(std::this_thread::get_id(), owner);
      work(request);
      return request + " done";
    };
  }

  // Fails the test if another call is under way.
  struct Turn {
    Turn(Batches& workload, const char* name) : busy(workload.busy) {
      if (workload.throws_in == name && workload.taken > 20) throw std::range_error(name);
      EXPECT_FALSE(busy.exchange(true));
      std::this_thread::yield();
    }
    ~Turn() { busy = false; }
    std::atomic<bool>& busy;
  };

  std::size_t total = 100;
  std::size_t batch = 7;
  bool primary_only = false;
  std::string throws_in;
  std::function<void(const Bytes&)> work = [](const Bytes&) {};

  std::size_t taken = 0;
  std::map<std::uint64_t, Bytes> results;
  std::atomic<bool> busy = false;
  mutable std::atomic<int> handlers = 0;
};

class Threads : public testing::TestWithParam<std::size_t> {
 protected:
  void execute() { ThreadExecutor(GetParam()).execute(workload); }
  void TearDown() override { EXPECT_EQ(workload.handlers, 0); }

  Batches workload;
};

INSTANTIATE_TEST_SUITE_P(Executor, Threads, testing::Values(1, 2, 9));

TEST_P(Threads, DeliverEachResultOnceToItsJob) {
  execute();
  ASSERT_EQ(workload.results.size(), workload.total);
  for (const auto& [job, result] : workload.results) EXPECT_EQ(result, std::to_string(job) + " done");
}

TEST_P(Threads, EndAtOnceWithoutJobs) {
  workload.total = 0;
  execute();
  EXPECT_TRUE(workload.results.empty());
}

TEST_P(Threads, AllWorkAtOnce) {
  workload.total = workload.batch = GetParam();
  std::latch everyone(static_cast<std::ptrdiff_t>(GetParam()));
  workload.work = [&](const Bytes&) { everyone.arrive_and_wait(); };
  execute();
  EXPECT_EQ(workload.results.size(), GetParam());
}

TEST_P(Threads, LeaveHardwareToTheCallingThread) {
  workload.primary_only = true;
  workload.work = [caller = std::this_thread::get_id()](const Bytes&) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
  };
  execute();
  EXPECT_EQ(workload.results.size(), workload.total);
}

// Every worker holds a job when the first one throws.
TEST_P(Threads, DeliverTheJobsUnderWayAfterAnExceptionAndHandOutNoMore) {
  workload.batch = workload.total;
  std::latch everyone(static_cast<std::ptrdiff_t>(GetParam()));
  std::latch thrown(1);
  // A worker's thread ends only after the executor has noted its exception.
  struct Signal {
    std::latch* latch = nullptr;
    ~Signal() {
      if (latch) latch->count_down();
    }
  };
  std::atomic<bool> chosen = false;
  workload.work = [&, caller = std::this_thread::get_id()](const Bytes&) {
    everyone.arrive_and_wait();
    if (GetParam() == 1) throw std::range_error("handler");
    if (std::this_thread::get_id() != caller && !chosen.exchange(true)) {
      thread_local Signal at_exit;
      at_exit.latch = &thrown;
      throw std::range_error("handler");
    }
    thrown.wait();
  };
  EXPECT_THROW(execute(), std::range_error);
  EXPECT_EQ(workload.taken, GetParam());
  EXPECT_EQ(workload.results.size(), GetParam() - 1);
}

TEST_P(Threads, RethrowFromEveryCallOfTheWorkload) {
  for (const char* call : {"take", "deliver", "make_handler"}) {
    Batches failing;
    failing.throws_in = call;
    EXPECT_THROW(ThreadExecutor(GetParam()).execute(failing), std::range_error) << call;
    EXPECT_LT(failing.taken, failing.total);
    EXPECT_EQ(failing.handlers, 0);
  }
}

}  // namespace
}  // namespace squarc
