// Vibe's test of non-linearity (3.3): a function of two inputs.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "categories.hpp"
#include "squarc/dataset.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/plugin.hpp"

namespace surface {
namespace {

constexpr const char* schema = R"({"properties": {
  "extent": {"type": "number", "minimum": 0.1, "maximum": 10, "default": 3,
    "description": "x and y are uniform between plus and minus this"},
  "tolerance": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "default": 0.05,
    "description": "The accuracy is the share of test rows with a smaller error. The target spans 0 to 1"},
  "hold": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1, "unit": "steps",
    "description": "How long each point is played before the state is read"},
  "categories": {"type": "integer", "minimum": 2, "maximum": 256, "default": 32,
    "description": "The figure clusters the states into at most this many"},
  "train": {"type": "integer", "minimum": 10, "maximum": 1000000, "default": 14000, "unit": "rows",
    "description": "The readout is fitted to these"},
  "validation": {"type": "integer", "minimum": 5, "maximum": 1000000, "default": 4000, "unit": "rows",
    "description": "These choose the readout's penalty, and guide a search"},
  "test": {"type": "integer", "minimum": 5, "maximum": 1000000, "default": 2000, "unit": "rows",
    "description": "Nothing is chosen by these"}
}})";

constexpr std::size_t drawn_points = 2000;

double height(double x, double y) { return -std::pow(std::cos((x - 0.1) * y), 2) - (x * std::sin((3 * x) + y)); }

// The least and the greatest height, on a grid.
std::pair<double, double> height_range(double extent) {
  constexpr int steps = 300;  // to each side
  std::pair range(height(0, 0), height(0, 0));
  for (int column = -steps; column <= steps; ++column) {
    for (int row = -steps; row <= steps; ++row) {
      const double value = height(extent * column / steps, extent * row / steps);
      range = {std::min(range.first, value), std::max(range.second, value)};
    }
  }
  return range;
}

double share_within(const squarc::Answers& answers, double tolerance) {
  double near = 0;
  for (std::size_t row = 0; row < answers.targets.rows; ++row) {
    if (std::abs(answers.outputs.data[row] - answers.targets.data[row]) < tolerance) ++near;
  }
  return near / answers.targets.rows;
}

class Surface : public squarc::DatasetTask {
 public:
  explicit Surface(const squarc::Json& parameters)
      : splits_{0, parameters.at("train"), parameters.at("validation"), parameters.at("test")},
        extent_(parameters.at("extent")),
        tolerance_(parameters.at("tolerance")),
        hold_(parameters.at("hold")),
        categories_(parameters.at("categories")) {}

 private:
  [[nodiscard]] squarc::Dataset make(std::uint64_t seed) const override {
    squarc::Dataset data{splits_, {splits_.rows(), 2}, {splits_.rows(), 1}, {}};
    data.form = {.outputs = {"height"}, .independent_rows = true, .hold = hold_};
    data.examined = {"accuracy"};
    const auto [lowest, highest] = height_range(extent_);
    squarc::Random random(seed);
    for (std::size_t row = 0; row < splits_.rows(); ++row) {
      for (double& input : data.inputs.row(row)) input = random.uniform(-1, 1);
      const double value = height(extent_ * data.inputs(row, 0), extent_ * data.inputs(row, 1));
      data.targets(row, 0) = (value - lowest) / (highest - lowest);
    }
    return data;
  }

  std::vector<double> examine(const squarc::Trained& trained, std::vector<squarc::Figure>* figures) const override {
    if (figures) draw(trained, *figures);
    return {share_within(trained.test, tolerance_)};
  }

  void draw(const squarc::Trained& trained, std::vector<squarc::Figure>& figures) const {
    const std::size_t points = std::min(trained.inputs.rows, drawn_points);
    const auto add = [&](const char* title, const char* name, const auto& shade) {
      squarc::Series series{name, squarc::Series::Mark::points};
      for (std::size_t row = 0; row < points; ++row) {
        series.x.push_back(extent_ * trained.inputs.row(row)[0]);
        series.y.push_back(extent_ * trained.inputs.row(row)[1]);
        series.shades.push_back(shade(row));
      }
      figures.push_back({title, "x", "y", {std::move(series)}, name, true});
    };
    add("Target surface", "target", [&](std::size_t row) { return trained.test.targets.data[row]; });
    // Clipped, so that a few wild outputs do not stretch its colours away from the target's.
    add("Predicted surface", "output",
        [&](std::size_t row) { return std::clamp(trained.test.outputs.data[row], 0.0, 1.0); });
    const std::vector<double> categories = categorise(trained.states.slice(0, points), categories_);
    add("Categories of states", "category", [&](std::size_t row) { return categories[row]; });
  }

  squarc::Splits splits_;
  double extent_;
  double tolerance_;
  std::size_t hold_;
  std::size_t categories_;
};

}  // namespace
}  // namespace surface

SQUARC_PLUGIN(squarc::component<squarc::Task, surface::Surface>(
    {"surface", "1", "Learn a non-linear function of two inputs", surface::schema, squarc::blas_platform()}))
