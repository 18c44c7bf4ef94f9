// Regression trees on bootstrap samples (Breiman 1996). A model is the number of tasks, then each task's trees.
// A tree is its length, then its nodes in preorder: a leaf is (-1, value), and a split is (feature, threshold, the
// length of its low side).
#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "squarc/plugin.hpp"
#include "squarc/predictor.hpp"
#include "squarc/random.hpp"

namespace {

using squarc::Matrix;
using squarc::MatrixView;
using Model = squarc::Predictor::Model;

constexpr const char* schema = R"({"properties": {
  "trees": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 30, "description": "Trees for each task"},
  "min_leaf": {"type": "integer", "minimum": 1, "maximum": 1000000, "default": 8,
    "description": "The fewest records in a leaf"},
  "max_depth": {"type": "integer", "minimum": 0, "maximum": 1000, "default": 40,
    "description": "The most splits above a leaf"},
  "most_records": {"type": "integer", "minimum": 10, "maximum": 1000000, "default": 20000,
    "description": "The most records that one tree draws"}
}})";

constexpr double leaf = -1;

struct Draw {
  const double* features;
  double error;
};

struct Split {
  std::size_t feature = 0;
  double threshold = 0;
  double gain = 0;  // the fall in squared error
};

class BaggedTrees : public squarc::Predictor {
 public:
  explicit BaggedTrees(const squarc::Json& parameters)
      : trees_(parameters.at("trees")),
        min_leaf_(parameters.at("min_leaf")),
        max_depth_(parameters.at("max_depth")),
        most_records_(parameters.at("most_records")) {}

  [[nodiscard]] Model fit(MatrixView features, MatrixView errors, std::uint64_t seed) const override {
    Model model{static_cast<double>(errors.columns)};
    std::vector<Draw> draws(std::min(features.rows, most_records_));
    for (std::size_t task = 0; task < errors.columns; ++task) {
      squarc::Random random(seed);
      for (std::size_t tree = 0; tree < trees_; ++tree) {
        for (Draw& draw : draws) {
          const std::size_t row = random.below(features.rows);
          draw = {features.row(row).data(), errors.row(row)[task]};
        }
        append_with_length(draws, features.columns, 0, model);
      }
    }
    return model;
  }

  [[nodiscard]] Matrix predict(const Model& model, MatrixView features) const override {
    Matrix errors(features.rows, static_cast<std::size_t>(model.at(0)));
    const auto index = [&](std::size_t place) { return static_cast<std::size_t>(model.at(place)); };
    std::size_t start = 1;
    for (std::size_t tree = 0; tree < errors.columns() * trees_; ++tree, start += 1 + index(start)) {
      for (std::size_t row = 0; row < features.rows; ++row) {
        std::size_t node = start + 1;
        while (model.at(node) != leaf) {
          node += 3 + (features.row(row)[index(node)] <= model[node + 1] ? 0 : index(node + 2));
        }
        errors(row, tree / trees_) += model.at(node + 1) / static_cast<double>(trees_);
      }
    }
    return errors;
  }

 private:
  void append_with_length(std::span<Draw> draws, std::size_t features, std::size_t depth, Model& model) const {
    const std::size_t start = model.size();
    model.push_back(0);
    append(draws, features, depth, model);
    model[start] = static_cast<double>(model.size() - start - 1);
  }

  void append(std::span<Draw> draws, std::size_t features, std::size_t depth, Model& model) const {
    double shifted_sum = 0;  // exactly 0 if the errors are equal
    for (const Draw& draw : draws) shifted_sum += draw.error - draws.front().error;
    const double mean = draws.front().error + (shifted_sum / static_cast<double>(draws.size()));
    Split best;
    for (std::size_t feature = 0; feature < features && depth < max_depth_; ++feature) {
      improve(best, draws, feature, mean);
    }
    if (best.gain == 0) {
      model.insert(model.end(), {leaf, mean});
      return;
    }
    const auto high =
        std::ranges::partition(draws, [&](const Draw& draw) { return draw.features[best.feature] <= best.threshold; });
    model.insert(model.end(), {static_cast<double>(best.feature), best.threshold});
    append_with_length({draws.begin(), high.begin()}, features, depth + 1, model);
    append(high, features, depth + 1, model);
  }

  void improve(Split& best, std::span<Draw> draws, std::size_t feature, double mean) const {
    std::ranges::sort(draws, {}, [=](const Draw& draw) { return draw.features[feature]; });
    double excess = 0;  // of the low side over the mean
    for (std::size_t low = 1; low + min_leaf_ <= draws.size(); ++low) {
      excess += draws[low - 1].error - mean;
      const double below = draws[low - 1].features[feature];
      const double above = draws[low].features[feature];
      const double gain = excess * excess * draws.size() / static_cast<double>(low * (draws.size() - low));
      if (low < min_leaf_ || below == above || gain <= best.gain) continue;
      const double middle = std::midpoint(below, above);
      best = {feature, middle < above ? middle : below, gain};
    }
  }

  std::size_t trees_;
  std::size_t min_leaf_;
  std::size_t max_depth_;
  std::size_t most_records_;
};

}  // namespace

SQUARC_PLUGIN(squarc::component<squarc::Predictor, BaggedTrees>(
    {"bagged_trees", "1", "The mean of regression trees, each grown on a bootstrap sample", schema}))
