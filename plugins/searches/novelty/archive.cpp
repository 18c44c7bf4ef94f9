#include "archive.hpp"

#include <cmath>
#include <limits>
#include <nanoflann.hpp>

namespace novelty {

// A k-d tree over the older points, and a short tail that is scanned.
struct Archive::Index {
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Index>, Index>;

  std::size_t axes;
  std::vector<double> coordinates{};
  std::size_t count = 0;
  std::size_t in_tree = 0;
  std::unique_ptr<Tree> tree{};

  // The data source that nanoflann asks for.
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return in_tree; }
  [[nodiscard]] double kdtree_get_pt(std::size_t point, std::size_t axis) const {
    return coordinates[(point * axes) + axis];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

Archive::Archive(std::size_t axes) : index_(std::make_unique<Index>(Index{axes})) {}

Archive::~Archive() = default;

void Archive::add(Individual& individual) {
  individual.archived = true;
  Index& index = *index_;
  index.coordinates.insert(index.coordinates.end(), individual.behaviour.begin(), individual.behaviour.end());
  ++index.count;
  // A tail of about 8 √n balances scanning it against rebuilding the tree.
  if (const std::size_t tail = index.count - index.in_tree; tail * tail > 64 * index.count) {
    index.in_tree = index.count;
    index.tree = std::make_unique<Index::Tree>(index.axes, index);
  }
}

double Archive::novelty(const Individual& individual, std::span<const Individual> population, std::size_t k) const {
  const Index& index = *index_;
  const double* point = individual.behaviour.data();
  // An archived individual finds itself first, at distance 0.
  const std::size_t itself = individual.archived ? 1 : 0;
  std::vector<double> squares(k + itself);
  std::vector<std::uint32_t> unused_indices(squares.size());
  nanoflann::KNNResultSet<double, std::uint32_t> nearest(squares.size());
  nearest.init(unused_indices.data(), squares.data());
  const auto consider = [&](const double* other) {
    double square = 0;
    for (std::size_t axis = 0; axis < index.axes; ++axis) {
      square += (point[axis] - other[axis]) * (point[axis] - other[axis]);
    }
    if (square < nearest.worstDist()) nearest.addPoint(square, 0);
  };

  if (index.tree) index.tree->findNeighbors(nearest, point, nanoflann::SearchParams());
  for (std::size_t tail = index.in_tree; tail < index.count; ++tail) {
    consider(&index.coordinates[tail * index.axes]);
  }
  for (const Individual& other : population) {
    if (!other.archived && !other.behaviour.empty() && other.id != individual.id) consider(other.behaviour.data());
  }

  if (nearest.size() <= itself) return std::numeric_limits<double>::infinity();
  double sum = 0;
  for (std::size_t rank = 0; rank < nearest.size(); ++rank) sum += std::sqrt(squares[rank]);
  return sum / static_cast<double>(nearest.size() - itself);
}

}  // namespace novelty
