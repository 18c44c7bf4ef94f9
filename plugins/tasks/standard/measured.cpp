// Tasks whose rows were measured. The data files give the credits.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <sstream>

#include "datasets.hpp"
#include "embedded/iris.hpp"
#include "embedded/santa_fe.hpp"
#include "squarc/errors.hpp"
#include "squarc/numerics/kernels.hpp"

namespace standard {
namespace {

// The numbers below the opening comments.
std::vector<double> numbers_in(const char* text) {
  std::istringstream stream(text);
  for (std::string comment; stream.peek() == '#';) std::getline(stream, comment);
  return {std::istream_iterator<double>(stream), {}};
}

void require_rows(std::size_t needed, std::size_t available, const char* parameters) {
  if (needed <= available) return;
  throw squarc::InputError(
      fmt::format("{} add up to {} rows, but the data has {}. Lower one of them.", parameters, needed, available));
}

// Counts of yes-or-no answers.
struct Confusion {
  double true_yes = 0;
  double false_yes = 0;
  double true_no = 0;
  double false_no = 0;

  double& count(bool answer, bool truth) {
    if (answer) return truth ? true_yes : false_yes;
    return truth ? false_no : true_no;
  }

  [[nodiscard]] double fitness() const {
    return true_yes * true_no == 0 ? 0 : true_yes * true_no / ((true_yes + false_yes) * (true_no + false_no));
  }
};

// Midway between two neighbouring outputs.
double best_threshold(const squarc::Answers& answers, std::size_t output) {
  std::vector<std::pair<double, bool>> sorted;
  Confusion confusion;
  for (std::size_t row = 0; row < answers.targets.rows; ++row) {
    sorted.emplace_back(answers.outputs.row(row)[output], answers.targets.row(row)[output] == 1);
    ++confusion.count(true, sorted.back().second);
  }
  std::ranges::sort(sorted);
  double threshold = std::numeric_limits<double>::infinity();
  double best = 0;
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    const auto [below, truth] = sorted[index - 1];
    --confusion.count(true, truth);
    ++confusion.count(false, truth);
    if (below == sorted[index].first || confusion.fitness() <= best) continue;
    best = confusion.fitness();
    threshold = (below + sorted[index].first) / 2;
  }
  return threshold;
}

}  // namespace

double threshold_accuracy(const squarc::Examples& training, const squarc::LinearModel& model,
                          const squarc::Answers& test) {
  squarc::Matrix outputs;
  squarc::predict(model, training.states, outputs);
  Confusion confusion;
  for (std::size_t output = 0; output < test.targets.columns; ++output) {
    const double threshold = best_threshold({outputs, training.targets}, output);
    for (std::size_t row = 0; row < test.targets.rows; ++row) {
      ++confusion.count(test.outputs.row(row)[output] > threshold, test.targets.row(row)[output] == 1);
    }
  }
  return confusion.fitness();
}

Dataset santa_fe(const Splits& splits, std::size_t horizon) {
  const std::vector<double> series = numbers_in(embedded::santa_fe);
  require_rows(splits.rows() + horizon, series.size(), "'washout', 'train', 'validation', 'test' and 'horizon'");
  return forecast(splits, {series.data(), series.size(), 1}, std::array{squarc::InputColumn{"intensity", 0, 255}}, 1,
                  horizon);
}

Dataset iris(const Splits& splits, std::size_t hold, std::uint64_t seed) {
  const squarc::TaskForm form{
      .outputs = {"setosa", "versicolor", "virginica"}, .classes = true, .independent_rows = true, .hold = hold};
  const std::vector<squarc::InputColumn> columns{
      {"sepal_length", 4, 8}, {"sepal_width", 2, 4.5}, {"petal_length", 1, 7}, {"petal_width", 0, 2.5}};
  const std::vector<double> numbers = numbers_in(embedded::iris);
  const std::size_t width = columns.size();
  const squarc::MatrixView flowers{numbers.data(), numbers.size() / (width + 1), width + 1};
  require_rows(splits.rows(), flowers.rows, "'train', 'validation' and 'test'");
  squarc::Matrix sizes(flowers.rows, width);
  std::vector<std::size_t> species(flowers.rows);
  for (std::size_t row = 0; row < flowers.rows; ++row) {
    std::ranges::copy(flowers.row(row).first(width), sizes.row(row).begin());
    species[row] = static_cast<std::size_t>(flowers.row(row).back());
  }
  squarc::scale_inputs(sizes, columns);
  squarc::Random random(seed);
  std::vector<std::size_t> order = squarc::stratified_order(species, random);
  order.resize(splits.rows());
  return {splits,
          squarc::pick_rows(sizes, order),
          squarc::one_hot(species, form.outputs.size(), order),
          form,
          {{"threshold_accuracy", threshold_accuracy}}};
}

}  // namespace standard
