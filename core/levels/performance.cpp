#include "core/levels/performance.hpp"

#include <algorithm>
#include <cmath>

#include "core/study/documents.hpp"

namespace squarc {
namespace {

void add(Performance& performance, const Record& record, const TaskScore& score) {
  ++(score.tried() ? performance.tried : performance.untried);
  if (!score.failure.empty()) ++performance.failures[score.failure];
  if (!score.ok()) return;
  auto& leaders = performance.leaders;
  if (leaders.empty() || leaders.back().back().run != record.run) leaders.emplace_back();
  if (leaders.back().empty() || score.validation() < leaders.back().back().score.validation()) {
    leaders.back().push_back({record.run, record.evaluation, score});
  }
}

}  // namespace

const Winner* Performance::best() const {
  if (leaders.empty()) return nullptr;
  return &std::ranges::min_element(leaders, {}, [](const auto& run) { return run.back().score.validation(); })->back();
}

std::vector<Performance> assess_tasks(const Study& study, const SubstratePlan& substrate) {
  std::vector<Performance> performances(study.manifest().tasks.size());
  if (performances.empty()) return performances;
  study.for_each_record(substrate.name, [&](const Record& record) {
    if (record.outcome.failed()) return;
    for (std::size_t task = 0; task < performances.size(); ++task) add(performances[task], record, record.scores[task]);
  });
  return performances;
}

std::optional<RecordKey> cheapest_record(const Study& study, const std::string& substrate,
                                         const std::function<double(const Record&)>& cost) {
  std::optional<RecordKey> found;
  double least = INFINITY;
  study.for_each_record(substrate, [&](const Record& record) {
    const double value = record.outcome.failed() ? INFINITY : cost(record);
    if (value < least) std::tie(found, least) = std::pair(record.key(), value);
  });
  return found;
}

Json showcase_at(const Study& study, const std::string& document, RecordKey record) {
  const Json stored = get_document(study, document);
  return stored.is_object() && stored.at("record") == Json{record.run, record.evaluation} ? stored : Json();
}

Json showcase_of(const Study& study, const std::string& substrate, const std::string& task, const Winner& winner) {
  return showcase_at(study, winner_document(substrate, task), {winner.run, winner.evaluation});
}

}  // namespace squarc
