// Calls one bundled task, readout or encoder as a JSON request on standard input asks, and prints all that it saw, so
// that tests can check it with NumPy.
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/plugins/component.hpp"
#include "squarc/encoder.hpp"
#include "squarc/task.hpp"

namespace squarc {
namespace {

Matrix to_matrix(const Json& rows) {
  Matrix matrix(rows.size(), rows.at(0).size());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::ranges::copy(rows[row].get<std::vector<double>>(), matrix.row(row).begin());
  }
  return matrix;
}

Json to_rows(MatrixView matrix) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < matrix.rows; ++row) rows.push_back(matrix.row(row));
  return rows;
}

// As a task's subject, its states are those of the request, or else the input itself.
class Driver : public Subject {
 public:
  explicit Driver(Json request) : request_(std::move(request)) { catalogue_.load(PLUGIN_DIR); }

  Json answer() {
    if (request_.contains("task")) {
      score();
    } else if (request_.contains("encoder")) {
      encode();
    } else {
      fit_each();
    }
    return seen_;
  }

  void reset() override {}

  MatrixView run(MatrixView input) override {
    seen_["inputs"] = to_rows(input);
    if (!request_.contains("states")) return input;
    states_ = to_matrix(request_["states"]);
    return states_;
  }

  const LinearModel& fit(const Examples& training, const Examples& validation) override {
    if (!readout_) readout_ = make<Readout>();
    model_ = readout_->fit(training, validation);
    seen_["train"] = to_rows(training.targets);
    seen_["validation"] = to_rows(validation.targets);
    seen_["weights"] = to_rows(model_.weights);
    seen_["intercepts"] = model_.intercepts;
    return model_;
  }

 private:
  template <class Interface>
  std::unique_ptr<Interface> make() {
    const Component component =
        resolve_component(request_.at(Interface::kind), Interface::kind, catalogue_, {"request"});
    return component.make<Interface>();
  }

  void score() {
    const auto task = make<Task>();
    const TaskInfo info = task->start(request_.at("seed"));
    std::vector<Figure> figures;
    const Score score = task->score(*this, &figures);
    seen_["errors"] = {score.validation, score.test};
    for (std::size_t index = 0; index < score.extras.size(); ++index) {
      seen_[info.extra_names[index]] = score.extras[index];
    }
    for (const Figure& figure : figures) {
      for (const Series& series : figure.series) {
        seen_["drawn_" + series.name].push_back(series.y);
        if (!series.shades.empty()) seen_["shaded_" + series.name] = {series.x, series.y, series.shades};
      }
    }
    for (const InputColumn& column : info.form.columns) seen_["columns"][column.name] = {column.min, column.max};
    seen_["outputs"] = info.form.outputs;
    seen_["levels"] = info.form.levels;
    seen_["notes"] = info.notes;
  }

  void encode() {
    const auto encoder = make<Encoder>();
    const Matrix rows = to_matrix(request_.at("rows"));
    const Encoding encoding = encoder->start(rows.columns());
    Matrix encoded(encoding.steps, encoding.inputs);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      encoder->encode(rows.view().row(row), encoded.values());
      seen_["encoded"].push_back(to_rows(encoded));
    }
  }

  // One readout makes all the fits. The last is printed.
  void fit_each() {
    for (const Json& sets : request_.at("fits")) {
      fit({to_matrix(sets.at(0)), to_matrix(sets.at(1))}, {to_matrix(sets.at(2)), to_matrix(sets.at(3))});
    }
  }

  Json request_;
  Json seen_;
  Catalogue catalogue_;
  std::unique_ptr<Readout> readout_;
  Matrix states_;
  LinearModel model_;
};

}  // namespace
}  // namespace squarc

int main() try {
  std::cout << squarc::Driver(squarc::Json::parse(std::cin)).answer();
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
