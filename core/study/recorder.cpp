#include "core/study/recorder.hpp"

#include <chrono>
#include <utility>

namespace squarc {
namespace {

constexpr std::chrono::milliseconds batch_period{250};
constexpr std::size_t most_waiting_bytes = std::size_t{32} << 20U;

}  // namespace

Recorder::Recorder(Study& study) : study_(study), thread_([this] { store_batches(); }) {}

Recorder::~Recorder() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void Recorder::add(Record record) {
  std::unique_lock lock(mutex_);
  waiting_bytes_ += sizeof(Record) + (record.genome ? record.genome->arrays.size() * sizeof(float) : 0);
  waiting_.push_back(std::move(record));
  ++added_;
  if (waiting_bytes_ > most_waiting_bytes) {
    hurry_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return waiting_.empty() || error_; });
  }
  if (error_) std::rethrow_exception(error_);
}

void Recorder::flush() {
  std::unique_lock lock(mutex_);
  hurry_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return stored_ == added_ || error_; });
  if (error_) std::rethrow_exception(error_);
}

void Recorder::store_batches() {
  std::unique_lock lock(mutex_);
  while (!error_ && !(closing_ && waiting_.empty())) {
    changed_.wait_for(lock, batch_period, [&] { return hurry_ || closing_; });
    hurry_ = false;
    if (waiting_.empty()) continue;
    const std::vector<Record> batch = std::exchange(waiting_, {});
    waiting_bytes_ = 0;
    changed_.notify_all();
    lock.unlock();
    std::exception_ptr error;
    try {
      study_.store(batch);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    error_ = error;
    if (!error) stored_ += batch.size();
    changed_.notify_all();
  }
}

}  // namespace squarc
