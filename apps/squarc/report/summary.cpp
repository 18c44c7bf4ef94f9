#include "apps/squarc/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "apps/squarc/terminal/output.hpp"
#include "core/levels/drift.hpp"

namespace squarc {
namespace {

constexpr std::size_t most_reasons = 10;

// Null without checks.
Json drift_entry(const Study& study, const SubstratePlan& plan) {
  const std::vector<DriftCheck> checks = drift_checks(study, plan);
  if (checks.empty()) return {};
  Json largest = Json::object();
  std::size_t failed = 0;
  for (const DriftCheck& check : checks) {
    if (check.changes.empty()) ++failed;
    for (std::size_t index = 0; index < check.changes.size(); ++index) {
      Json& change = largest[study.manifest().values[index]];
      if (change.is_null() || std::abs(check.changes[index]) > std::abs(change.get<double>())) {
        change = check.changes[index];
      }
    }
  }
  return {{"checks", checks.size()}, {"failed", failed}, {"largest_change", largest}};
}

void print_drift(const Json& entry) {
  const Json& drift = entry["drift"];
  if (drift.is_null()) return;
  std::vector<std::string> changes;
  for (const auto& [name, change] : drift["largest_change"].items()) {
    changes.push_back(fmt::format("{} {:+.3g}", name, change.get<double>()));
  }
  if (drift["failed"] > 0) changes.push_back(drift["failed"].dump() + " failed");
  fmt::print("The largest drift of {} in {} checks: {}\n", entry["substrate"].get<std::string>(),
             drift["checks"].dump(), fmt::join(changes, ", "));
}

Json ranking_entry(const Study& study, const SubstratePlan& plan, const Quality& quality, std::size_t rank) {
  const Manifest& manifest = study.manifest();
  const auto [least, most] =
      quality.coverage.empty() ? std::ranges::minmax_result<std::size_t>{} : std::ranges::minmax(quality.coverage);
  Json ranges = Json::object();
  for (std::size_t axis = 0; axis < quality.ranges.size(); ++axis) {
    ranges[manifest.coverage_axes[axis]] = {{"min", quality.ranges[axis].min}, {"max", quality.ranges[axis].max}};
  }
  return {{"rank", rank},
          {"substrate", plan.name},
          {"type", manifest.pipeline->at("substrates").at(plan.name).at("type")},
          {"channels", plan.channels},
          {"evaluations", quality.evaluations},
          {"planned_evaluations", plan.runs * plan.evaluations},
          {"failed", quality.failed()},
          {"coverage",
           {{"mean", quality.mean_coverage()},
            {"min", least},
            {"max", most},
            {"runs", quality.coverage},
            {"all_runs", quality.coverage_of_all_runs}}},
          {"ranges", ranges},
          {"drift", drift_entry(study, plan)},
          {"failures", commonest(quality.failures)}};
}

}  // namespace

Json commonest(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::pair<std::string, std::size_t>> failures(counts.begin(), counts.end());
  std::ranges::stable_sort(failures, std::greater<>(), [](const auto& failure) { return failure.second; });
  failures.resize(std::min(failures.size(), most_reasons));
  Json listed = Json::array();
  for (const auto& [reason, count] : failures) listed.push_back({{"reason", reason}, {"count", count}});
  return listed;
}

Json summarise(const Study& study, const std::vector<Quality>& qualities) {
  const Manifest& manifest = study.manifest();
  std::vector<std::size_t> order(qualities.size());
  std::iota(order.begin(), order.end(), 0);
  const auto score = [&](std::size_t index) { return qualities[index].mean_coverage(); };
  std::ranges::stable_sort(order, std::greater<>(), score);
  Json ranking = Json::array();
  bool complete = true;
  std::size_t rank = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t index = order[place];
    if (place == 0 || score(index) < score(order[place - 1])) rank = place + 1;
    const Json& entry = ranking.emplace_back(ranking_entry(study, manifest.substrates[index], qualities[index], rank));
    complete = complete && entry["evaluations"] == entry["planned_evaluations"];
  }
  Json voxel_size = Json::object();
  for (std::size_t axis = 0; axis < manifest.coverage_axes.size(); ++axis) {
    voxel_size[manifest.coverage_axes[axis]] = manifest.voxel_sizes[axis];
  }
  Json components = Json::object();
  for (const auto& [name, build] : manifest.components) {
    components[name] = {{"version", build.version}, {"platform", build.platform}};
  }
  return {{"version", SQUARC_VERSION},
          {"complete", complete},
          {"axes", manifest.coverage_axes},
          {"voxel_size", voxel_size},
          {"ranking", std::move(ranking)},
          {"components", components},
          {"pipeline", manifest.without_folders()}};
}

void print_ranking(const Json& summary) {
  TextRows rows{{"rank", "substrate", "coverage", "over runs", "evaluations", "failed"}};
  const std::vector<std::string> axes = summary["axes"];
  rows[0].insert(rows[0].end(), axes.begin(), axes.end());
  for (const Json& entry : summary["ranking"]) {
    const Json& coverage = entry["coverage"];
    rows.push_back({entry["rank"].dump(), entry["substrate"], fmt::format("{:.1f}", coverage["mean"].get<double>()),
                    coverage["min"].dump() + " to " + coverage["max"].dump(), entry["evaluations"].dump(),
                    entry["failed"].dump()});
    for (const Json& range : entry["ranges"]) {
      rows.back().push_back(fmt::format("{:.4g} to {:.4g}", range["min"].get<double>(), range["max"].get<double>()));
    }
  }
  print_table(rows, "rlrlrr");
  std::vector<double> sizes;
  for (const Json& size : summary["voxel_size"]) sizes.push_back(size);
  fmt::print("\nCoverage is the mean number of voxels of size {} that a run reaches.\n", fmt::join(sizes, " x "));
  for (const Json& entry : summary["ranking"]) {
    print_drift(entry);
    if (entry["failures"].empty()) continue;
    fmt::print("The commonest failure of {}: {}\n", entry["substrate"].get<std::string>(),
               entry["failures"][0]["reason"].get<std::string>());
  }
  if (summary["complete"] == false) fmt::print("The study is unfinished, so this ranking is not a fair comparison.\n");
}

}  // namespace squarc
