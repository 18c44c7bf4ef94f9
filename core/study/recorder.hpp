#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "core/study/study.hpp"

namespace squarc {

// Stores records in batches, on a thread of its own, so that workers do not wait for the disk.
// Once storing has failed, `add` and `flush` throw that error.
class Recorder {
 public:
  explicit Recorder(Study& study);
  // Stores what is left, if it can.
  ~Recorder();

  // The record is on the disk within about half a second.
  void add(Record record);
  // Returns when every record added is on the disk.
  void flush();

 private:
  void store_batches();

  Study& study_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Record> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::size_t added_ = 0;
  std::size_t stored_ = 0;
  bool hurry_ = false;
  bool closing_ = false;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace squarc
