#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace novelty {

struct Individual {
  std::size_t id = 0;             // its evaluation's index
  std::vector<double> behaviour;  // empty if it failed
  bool archived = false;
};

// Behaviours kept for good, indexed so that a query does not slow as they pile up.
class Archive {
 public:
  explicit Archive(std::size_t axes);
  ~Archive();

  // Marks the individual, so that it counts once while it is also in the population.
  void add(Individual& individual);

  // The mean distance to the k nearest in the archive and the population, without the individual itself.
  // Infinite if it is alone.
  [[nodiscard]] double novelty(const Individual& individual, std::span<const Individual> population,
                               std::size_t k) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace novelty
