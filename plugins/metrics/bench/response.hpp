// The first look at a new sample: its response to a sweep, and its harmonics under a sine (Dale 3.6).
#pragma once

#include <array>

#include "squarc/metric.hpp"

namespace bench {

// The schema in bench_metrics.cpp gives the meanings.
struct ResponseProtocol {
  std::size_t sweep_steps = 0;
  std::size_t period = 0;
  std::size_t periods = 0;
  std::size_t washout = 0;
  double least_amplitude = 0;
  double standard_errors = 0;
  std::size_t channels_drawn = 0;
};

class ResponseAssay : public squarc::Assay {
 public:
  static constexpr std::array value_names{"harmonics", "distortion", "sweep_span"};

  ResponseAssay(const ResponseProtocol& protocol, std::size_t channels, std::uint64_t /*seed*/)
      : protocol_(protocol), channels_(channels) {}

  squarc::Reading conduct(squarc::Driver& driver, std::vector<squarc::Figure>* figures) override;

 private:
  ResponseProtocol protocol_;
  std::size_t channels_;
};

}  // namespace bench
