// With a card that has no memory in the rig, any trace of past inputs is the instrument's (Dale 6.5).
#pragma once

#include <array>

#include "squarc/metric.hpp"
#include "traces.hpp"

namespace bench {

// The schema in bench_metrics.cpp gives the meanings.
struct IsolationProtocol {
  std::size_t steps = 0;
  std::size_t washout = 0;
  std::size_t delays = 0;
  double chi_squared = 0;
  double least_trace = 0;
};

class IsolationAssay : public squarc::Assay {
 public:
  static constexpr std::array value_names{"memory_trace", "instrument_has_memory", "fitted_leak_rate"};

  IsolationAssay(const IsolationProtocol& protocol, std::size_t channels, std::uint64_t seed);

  squarc::Reading conduct(squarc::Driver& driver, std::vector<squarc::Figure>* figures) override;

 private:
  [[nodiscard]] Trace explained(std::span<const double> trace, std::size_t delay) const;
  [[nodiscard]] Trace beyond_present_input(std::span<const double> trace) const;
  [[nodiscard]] double remembered(const Trace& rest, std::size_t delay) const;

  IsolationProtocol protocol_;
  std::size_t channels_;
  std::vector<std::size_t> levels_;  // of each input
};

}  // namespace bench
