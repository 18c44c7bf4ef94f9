#include "couplings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nanoflann.hpp>
#include <numeric>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "squarc/errors.hpp"

namespace spin_ice {
namespace {

constexpr double least_spacing = 0.01;
constexpr double largest_coordinate = 1e9;
constexpr double most_pairs = 1e9;
constexpr std::size_t most_patches = std::size_t{1} << 21U;  // 512 MiB

double square(double value) { return value * value; }
double dot(Vector2 a, Vector2 b) { return (a.x * b.x) + (a.y * b.y); }
double cross(Vector2 a, Vector2 b) { return (a.x * b.y) - (a.y * b.x); }

// The margin keeps magnets that lie exactly at the distance, however their positions were rounded.
double squared_reach(double neighbor_distance) { return square(neighbor_distance + 1e-5); }

class NeighbourFinder {
 public:
  explicit NeighbourFinder(std::span<const Magnet> magnets) : cloud_{magnets}, tree_(2, cloud_) {}

  // Pairs of magnet and squared distance, in no order. The magnet itself is one.
  const auto& within(std::size_t magnet, double squared_distance) {
    tree_.radiusSearch(cloud_.point(magnet).data(), squared_distance, found_, {0, 0, false});
    return found_;
  }

  // The least distance between two magnets, or one lattice spacing if that is less.
  [[nodiscard]] double spacing() const {
    double least = 1;
    for (std::size_t magnet = 0; magnet < cloud_.magnets.size(); ++magnet) {
      std::array<std::uint32_t, 2> nearest{};
      std::array<double, 2> squares{};
      if (tree_.knnSearch(cloud_.point(magnet).data(), 2, nearest.data(), squares.data()) < 2) break;
      least = std::min(least, std::sqrt(squares[1]));
      if (least >= least_spacing) continue;
      throw squarc::InputError(fmt::format(
          "the magnets in data rows {} and {} of the table are {:.3g} apart, and the least allowed is {}. Give "
          "positions in lattice spacings, and each magnet once.",
          std::ranges::min(nearest) + 1, std::ranges::max(nearest) + 1, least, least_spacing));
    }
    return least;
  }

 private:
  struct Cloud {
    std::span<const Magnet> magnets;

    [[nodiscard]] std::array<double, 2> point(std::size_t index) const {
      return {magnets[index].position.x, magnets[index].position.y};
    }
    [[nodiscard]] std::size_t kdtree_get_point_count() const { return magnets.size(); }
    [[nodiscard]] double kdtree_get_pt(std::size_t index, std::size_t axis) const { return point(index)[axis]; }
    static bool kdtree_get_bbox(auto& /*box*/) { return false; }
  };

  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 2> tree_;
  std::vector<std::pair<std::uint32_t, double>> found_;
};

// Winds through horizontal strips, about as high as a tile is wide. A height that is a power of two fits the rows of
// the square lattices, so that few shapes of tile occur.
std::vector<std::uint32_t> winding_order(std::span<const Magnet> magnets) {
  const Box box = bounding_box(magnets);
  const double tile_area = std::max(box.size.x * box.size.y / magnets.size(), square(least_spacing)) * tile_size;
  const double height = std::exp2(std::round(std::log2(tile_area) / 2));
  std::vector<std::tuple<double, double, double, std::uint32_t>> places;
  places.reserve(magnets.size());
  for (const auto& [position, degrees] : magnets) {
    const double strip = std::floor((position.y - box.corner.y) / height);
    places.emplace_back(strip, std::fmod(strip, 2) == 0 ? position.x : -position.x, position.y, places.size());
  }
  std::ranges::sort(places);
  std::vector<std::uint32_t> order(places.size());
  std::ranges::transform(places, order.begin(), [](const auto& place) { return std::get<3>(place); });
  return order;
}

// Computes 3 r (m·r) / |r|^5 - m / |r|^3 a tile at a time.
class DipoleField {
 public:
  DipoleField(std::span<const Magnet> magnets, const Couplings& couplings, double squared_reach)
      : tiles_((magnets.size() + tile_size - 1) / tile_size),
        squared_reach_(squared_reach),
        rounder_(std::ldexp(3.0, std::ilogb(couplings.largest_sum))) {
    // Unused lanes keep an axis of length 0, which feels no field.
    for (std::size_t slot = 0; slot < magnets.size(); ++slot) {
      tiles_[slot / tile_size][slot % tile_size] = {magnets[couplings.magnet_at[slot]].position, couplings.axes[slot]};
    }
  }

  [[nodiscard]] Patch operator()(std::size_t slot, std::size_t tile) const {
    const Dipole source = tiles_[slot / tile_size][slot % tile_size];
    Patch patch;
    for (std::size_t lane = 0; lane < tile_size; ++lane) {
      const auto& [position, axis] = tiles_[tile][lane];
      const Vector2 r{position.x - source.position.x, position.y - source.position.y};
      const double squared = dot(r, r);
      if (squared == 0 || squared > squared_reach_) continue;
      const double falloff = 1 / (squared * squared * std::sqrt(squared));
      const double radial = dot(source.axis, r);
      patch.along[lane] = round(((3 * (radial * dot(axis, r))) - (squared * dot(axis, source.axis))) * falloff);
      patch.across[lane] = round(((3 * (radial * cross(axis, r))) - (squared * cross(axis, source.axis))) * falloff);
    }
    return patch;
  }

 private:
  struct Dipole {
    Vector2 position;
    Vector2 axis;
  };

  [[nodiscard]] double round(double value) const { return (value + rounder_) - rounder_; }

  std::vector<Lanes<Dipole>> tiles_;
  double squared_reach_;
  double rounder_;  // adding it drops the bits that the largest sum has no room for
};

// Stores each distinct patch once.
class PatchStore {
 public:
  explicit PatchStore(std::vector<Patch>& patches) : patches_(patches), known_(0, {&patches}, {&patches}) {}

  std::uint32_t index_of(const Patch& patch) {
    if (patches_.size() == most_patches) {
      throw squarc::InputError(
          "the couplings of this irregular array need more than 512 MiB. Lower 'neighbor_distance', or use fewer "
          "magnets.");
    }
    patches_.push_back(patch);
    const auto [found, is_new] = known_.insert(static_cast<std::uint32_t>(patches_.size() - 1));
    if (!is_new) patches_.pop_back();
    return *found;
  }

 private:
  // Hash and equality of the patches behind indices.
  struct ByContent {
    const std::vector<Patch>* patches;

    std::size_t operator()(std::uint32_t index) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(&(*patches)[index]), sizeof(Patch)});
    }
    bool operator()(std::uint32_t left, std::uint32_t right) const { return (*patches)[left] == (*patches)[right]; }
  };

  std::vector<Patch>& patches_;
  std::unordered_set<std::uint32_t, ByContent, ByContent> known_;
};

}  // namespace

Couplings::Couplings(std::span<const Magnet> magnets, double neighbor_distance)
    : magnet_at(winding_order(magnets)), first_link{0}, polarised((magnets.size() + tile_size - 1) / tile_size) {
  std::vector<std::uint32_t> tile_of(magnets.size());
  for (const std::uint32_t magnet : magnet_at) {
    tile_of[magnet] = static_cast<std::uint32_t>(axes.size() / tile_size);
    axes.push_back(direction(magnets[magnet].degrees));
  }
  NeighbourFinder finder(magnets);
  // A dipole's field is at most 2 / r^3, and fewer than (2 r / spacing + 1)^2 others lie within r.
  largest_sum = 36 / std::pow(finder.spacing(), 3);

  const double reach = squared_reach(neighbor_distance);
  const DipoleField field(magnets, *this, reach);
  PatchStore store(patches);
  std::vector<std::size_t> last_source(tiles(), magnets.size());
  std::vector<std::uint32_t> reached;
  for (std::size_t slot = 0; slot < magnets.size(); ++slot) {
    reached.clear();
    for (const auto& [magnet, squared] : finder.within(magnet_at[slot], reach * (1 + 1e-9))) {
      if (std::exchange(last_source[tile_of[magnet]], slot) != slot) reached.push_back(tile_of[magnet]);
    }
    std::ranges::sort(reached);
    for (const std::uint32_t tile : reached) {
      const Patch patch = field(slot, tile);
      links.push_back({tile, store.index_of(patch)});
      Patch& sums = polarised[tile];
      std::ranges::transform(sums.along, patch.along, sums.along.begin(), std::plus());
      std::ranges::transform(sums.across, patch.across, sums.across.begin(), std::plus());
    }
    first_link.push_back(links.size());
  }
}

void check_spacing(std::span<const Magnet> magnets, double neighbor_distance) {
  const Box box = bounding_box(magnets);
  if (std::max(box.size.x, box.size.y) > largest_coordinate) {
    throw squarc::InputError(
        fmt::format("the array is more than {:g} across. Give positions in lattice spacings.", largest_coordinate));
  }
  NeighbourFinder finder(magnets);
  std::ignore = finder.spacing();

  const std::size_t stride = (magnets.size() / 100) + 1;  // a sample is enough
  double pairs = 0;
  for (std::size_t magnet = 0; magnet < magnets.size(); magnet += stride) {
    pairs += static_cast<double>(stride * finder.within(magnet, squared_reach(neighbor_distance)).size());
  }
  if (pairs <= most_pairs) return;
  throw squarc::InputError(
      fmt::format("{} magnets with about {:.0f} neighbours each make more than {:g} pairs. Lower 'neighbor_distance', "
                  "or use fewer magnets.",
                  magnets.size(), pairs / magnets.size(), most_pairs));
}

}  // namespace spin_ice
