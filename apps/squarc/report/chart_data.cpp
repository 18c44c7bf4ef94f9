#include "apps/squarc/report/chart_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/levels/drift.hpp"
#include "core/study/documents.hpp"
#include "core/substrate/gene_json.hpp"

namespace squarc {
namespace {

constexpr std::size_t most_points = 24000;  // over all substrates: bounds the file's size and its time to open
constexpr std::size_t most_drift_checks = 2000;

std::size_t measured(const Quality& quality) { return quality.evaluations - quality.failed(); }

// The most points for each substrate. What small ones leave of their share goes to the others.
std::size_t points_each(const std::vector<Quality>& qualities) {
  std::vector<std::size_t> counts(qualities.size());
  std::ranges::transform(qualities, counts.begin(), measured);
  std::ranges::sort(counts);
  std::size_t left = most_points;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const std::size_t share = left / (counts.size() - index);
    if (counts[index] > share) return share;
    left -= counts[index];
  }
  return most_points;
}

// An even sample, by column.
class Points {
 public:
  Points(std::size_t total, std::size_t wanted, const Manifest& manifest, std::size_t genes)
      : total_(total),
        wanted_(wanted),
        values_(manifest.values.size()),
        genes_(genes),
        errors_(manifest.tasks.size()),
        predicted_(errors_.size()) {}

  void offer(const Record& record) {
    if (runs_.size() * total_ > seen_++ * wanted_) return;
    runs_.push_back(record.run);
    evaluations_.push_back(record.evaluation);
    append(values_, record.outcome.values);
    append(genes_, record.genome->scalars);
    for (std::size_t task = 0; task < errors_.size(); ++task) {
      errors_[task].push_back(record.scores[task].ok() ? shortened(record.scores[task].test()) : NAN);
      predicted_[task].push_back(shortened(record.predictions[task].value_or(Prediction{NAN}).error));
    }
  }

  // NaN is written as null.
  [[nodiscard]] Json json() const {
    return {{"run", runs_},    {"evaluation", evaluations_}, {"values", values_},
            {"genes", genes_}, {"errors", errors_},          {"predicted", predicted_}};
  }

 private:
  using Columns = std::vector<std::vector<double>>;

  static void append(Columns& columns, const std::vector<double>& row) {
    for (std::size_t index = 0; index < columns.size(); ++index) columns[index].push_back(row.at(index));
  }

  // To four digits, which is a quarter of the text.
  static double shortened(double value) { return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr); }

  std::size_t total_;
  std::size_t wanted_;
  std::size_t seen_ = 0;
  std::vector<std::size_t> runs_;
  std::vector<std::size_t> evaluations_;
  Columns values_;
  Columns genes_;
  Columns errors_;  // the test errors; these two by task
  Columns predicted_;
};

// For each metric with a curve, that of the candidate with the highest value.
class BestCurves {
 public:
  explicit BestCurves(const Manifest& manifest) : curves_(manifest.curves), best_(curves_.size()) {
    for (const CurveInfo& curve : curves_) positions_.push_back(manifest.positions_of({curve.value}).front());
  }

  void offer(const Record& record) {
    for (std::size_t index = 0; index < curves_.size(); ++index) {
      const double value = record.outcome.values.at(positions_[index]);
      const std::vector<float>& points = record.outcome.curves.at(index);
      if (points.empty() || (!best_[index].is_null() && value <= best_[index]["best"].get<double>())) continue;
      const CurveInfo& curve = curves_[index];
      best_[index] = {{"value", curve.value},
                      {"x", curve.x},
                      {"y", curve.y},
                      {"run", record.run},
                      {"evaluation", record.evaluation},
                      {"best", value},
                      {"points", points}};
    }
  }

  [[nodiscard]] Json json() const {
    Json found = Json::array();
    std::ranges::copy_if(best_, std::back_inserter(found), [](const Json& curve) { return !curve.is_null(); });
    return found;
  }

 private:
  std::vector<CurveInfo> curves_;
  std::vector<Json> best_;
  std::vector<std::size_t> positions_;
};

// Of a long study, every nth check of each run.
Json drift_data(const Study& study, const SubstratePlan& plan) {
  const std::vector<DriftCheck> checks = drift_checks(study, plan);
  const std::size_t stride = (checks.size() / most_drift_checks) + 1;
  Json shown = Json::array();
  for (std::size_t index = 0, in_run = 0; index < checks.size(); ++index, ++in_run) {
    const DriftCheck& check = checks[index];
    if (index > 0 && check.run != checks[index - 1].run) in_run = 0;
    if (in_run % stride != 0 || check.changes.empty()) continue;
    shown.push_back({{"run", check.run}, {"evaluation", check.evaluation}, {"changes", check.changes}});
  }
  return shown;
}

// For each task: each run's records so far as [evaluation, validation error, test error], and the winner's figures.
Json task_data(const Study& study, const SubstratePlan& plan, const std::vector<Performance>& performances) {
  Json tasks = Json::array();
  for (const Performance& performance : performances) {
    Json runs = Json::array();
    for (const auto& leaders : performance.leaders) {
      Json& steps = runs.emplace_back(Json::array());
      for (const Winner& leader : leaders) {
        steps.push_back({leader.evaluation, leader.score.validation(), leader.score.test()});
      }
    }
    const Winner* best = performance.best();
    const Json showcase =
        best ? showcase_of(study, plan.name, study.manifest().tasks[tasks.size()].name, *best) : Json();
    tasks.push_back(
        {{"leaders", runs}, {"figures", showcase.contains("figures") ? showcase["figures"] : Json::array()}});
  }
  return tasks;
}

}  // namespace

Json chart_data(const Study& study, const std::vector<Quality>& qualities, const Performances& performances) {
  const Manifest& manifest = study.manifest();
  const std::size_t wanted = points_each(qualities);
  Json substrates = Json::array();
  for (std::size_t index = 0; index < qualities.size(); ++index) {
    const SubstratePlan& plan = manifest.substrates[index];
    const Quality& quality = qualities[index];
    Points points(measured(quality), wanted, manifest, plan.layout.scalar_count);
    BestCurves curves(manifest);
    study.for_each_record(plan.name, [&](const Record& record) {
      if (record.outcome.failed()) return;
      points.offer(record);
      curves.offer(record);
    });
    std::vector<GeneBlock> genes;
    std::ranges::copy_if(plan.layout.blocks, std::back_inserter(genes), &GeneBlock::is_scalar);
    substrates.push_back({{"name", plan.name},
                          {"genes", Json(nlohmann::json(genes))},
                          {"measured", measured(quality)},
                          {"points", points.json()},
                          {"progress", {{"evaluations", quality.marks}, {"coverage", quality.progress}}},
                          {"curves", curves.json()},
                          {"drift", drift_data(study, plan)},
                          {"portrait", get_document(study, portrait_document(plan.name))},
                          {"tasks", task_data(study, plan, performances[index])}});
  }
  return substrates;
}

}  // namespace squarc
