#pragma once

#include <cstddef>
#include <string>

#include "core/plugins/component.hpp"
#include "core/substrate/genes.hpp"
#include "squarc/metric.hpp"
#include "squarc/substrate.h"

namespace squarc {

// A substrate with its parameters, described but not opened. Shared by all threads.
class Substrate {
 public:
  explicit Substrate(Component component);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const GenomeLayout& layout() const { return genes_.layout(); }
  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] std::size_t most_inputs() const { return most_inputs_; }
  [[nodiscard]] bool steppable() const { return steppable_; }
  [[nodiscard]] bool is_hardware() const { return !exclusive_resource_.empty(); }

 private:
  friend class Reservoir;

  static const squarc_host host;

  Component component_;
  const squarc_substrate* table_;
  std::string parameters_;
  Device device_;
  GeneBinding genes_;
  std::size_t inputs_ = 1;
  std::size_t most_inputs_ = 1;
  bool steppable_ = true;
  std::string exclusive_resource_;
};

}  // namespace squarc
