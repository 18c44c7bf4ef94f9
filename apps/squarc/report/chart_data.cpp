#include "apps/squarc/report/chart_data.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/substrate/gene_json.hpp"

namespace squarc {
namespace {

constexpr std::size_t most_points = 24000;  // over all substrates: bounds the file's size and its time to open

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
  Points(std::size_t total, std::size_t wanted, std::size_t values, std::size_t genes)
      : total_(total), wanted_(wanted), values_(values), genes_(genes) {}

  void offer(const Record& record) {
    if (runs_.size() * total_ > seen_++ * wanted_) return;
    runs_.push_back(record.run);
    evaluations_.push_back(record.evaluation);
    for (std::size_t index = 0; index < values_.size(); ++index)
      values_[index].push_back(record.outcome.values.at(index));
    for (std::size_t index = 0; index < genes_.size(); ++index)
      genes_[index].push_back(record.genome->scalars.at(index));
  }

  [[nodiscard]] Json json() const {
    return {{"run", runs_}, {"evaluation", evaluations_}, {"values", values_}, {"genes", genes_}};
  }

 private:
  std::size_t total_;
  std::size_t wanted_;
  std::size_t seen_ = 0;
  std::vector<std::size_t> runs_;
  std::vector<std::size_t> evaluations_;
  std::vector<std::vector<double>> values_;
  std::vector<std::vector<double>> genes_;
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

}  // namespace

Json chart_data(const Study& study, const std::vector<Quality>& qualities) {
  const Manifest& manifest = study.manifest();
  const std::size_t wanted = points_each(qualities);
  Json substrates = Json::array();
  for (std::size_t index = 0; index < qualities.size(); ++index) {
    const SubstratePlan& plan = manifest.substrates[index];
    const Quality& quality = qualities[index];
    Points points(measured(quality), wanted, manifest.values.size(), plan.layout.scalar_count);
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
                          {"curves", curves.json()}});
  }
  return substrates;
}

}  // namespace squarc
