#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/study/file_lock.hpp"
#include "core/substrate/substrate.hpp"
#include "squarc/matrix.hpp"

namespace squarc {

// An open instance of a substrate, for one thread. It holds the lock on the substrate's exclusive resource.
class Reservoir {
 public:
  Reservoir(const Substrate& substrate, std::size_t inputs);
  ~Reservoir();
  Reservoir(const Reservoir&) = delete;
  Reservoir& operator=(const Reservoir&) = delete;

  [[nodiscard]] const Substrate& substrate() const { return substrate_; }
  [[nodiscard]] std::size_t inputs() const { return inputs_; }

  void configure(const Genome& genome, std::uint64_t noise_seed, std::uint64_t evaluation);
  void reset();
  // Writes a row of states for each row of input. Throws CandidateFailure if one is not finite.
  void run(MatrixView input, double* states);

 private:
  const Substrate& substrate_;
  std::size_t inputs_;
  std::vector<double> genes_;
  std::optional<FileLock> resource_lock_;
  void* instance_ = nullptr;
};

}  // namespace squarc
