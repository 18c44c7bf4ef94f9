#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/study/file_lock.hpp"
#include "core/substrate/substrate.hpp"

namespace squarc {

// The lock on a substrate's exclusive resource, if it has one.
class ResourceLock {
 public:
  explicit ResourceLock(const std::string& resource);

 private:
  std::optional<FileLock> lock_;
};

// An open instance of a substrate, for one thread. Its resource is locked before it opens and until it has closed.
class Reservoir : ResourceLock, public Instance {
 public:
  Reservoir(const Substrate& substrate, std::size_t inputs);

  [[nodiscard]] const Substrate& substrate() const { return substrate_; }

  void configure(const Genome& genome, std::uint64_t noise_seed, std::uint64_t evaluation);
  // Draws the free genes and the noise from the seed.
  void configure_at_random(std::uint64_t seed);
  // Throws CandidateFailure if a state is not finite.
  void run(MatrixView input, double* states) override;

 private:
  const Substrate& substrate_;
  std::vector<double> genes_;
};

}  // namespace squarc
