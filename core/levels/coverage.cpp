#include "core/levels/coverage.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace squarc {
namespace {

constexpr std::size_t most_marks = 50;

// Takes one substrate's records in the order of run and evaluation.
class Tally {
 public:
  Tally(const Manifest& manifest, std::size_t budget)
      : axes_(manifest.positions_of(manifest.coverage_axes)), sizes_(manifest.voxel_sizes), voxel_(axes_.size()) {
    const std::size_t marks = std::min(most_marks, budget);
    for (std::size_t mark = 1; mark <= marks; ++mark) quality_.marks.push_back(mark * budget / marks);
  }

  void add(const Record& record) {
    if (quality_.coverage.empty() || record.run != run_) {
      run_ = record.run;
      seen_in_run_ = 0;
      quality_.coverage.push_back(0);
      quality_.progress.emplace_back();
    }
    ++quality_.evaluations;
    if (record.outcome.failed()) {
      ++quality_.failures[record.outcome.failure];
    } else {
      occupy(record.outcome.values);
    }
    std::vector<std::size_t>& progress = quality_.progress.back();
    if (++seen_in_run_ == quality_.marks.at(progress.size())) progress.push_back(quality_.coverage.back());
  }

  Quality result() && {
    quality_.coverage_of_all_runs = last_run_in_.size();
    return std::move(quality_);
  }

 private:
  void occupy(const std::vector<double>& values) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      const double value = values.at(axes_[axis]);
      voxel_[axis] = voxel_index(value, sizes_[axis]);
      if (quality_.ranges.size() == axis) quality_.ranges.push_back({value, value});
      ValueRange& range = quality_.ranges[axis];
      range = {std::min(range.min, value), std::max(range.max, value)};
    }
    const auto [visit, is_new] = last_run_in_.try_emplace(voxel_, run_);
    if (is_new || std::exchange(visit->second, run_) != run_) ++quality_.coverage.back();
  }

  using Voxel = std::vector<double>;

  std::vector<std::size_t> axes_;
  std::vector<double> sizes_;
  Voxel voxel_;
  std::unordered_map<Voxel, std::size_t, boost::hash<Voxel>> last_run_in_;
  std::size_t run_ = 0;
  std::size_t seen_in_run_ = 0;
  Quality quality_;
};

}  // namespace

std::size_t Quality::failed() const {
  std::size_t count = 0;
  for (const auto& [reason, times] : failures) count += times;
  return count;
}

double Quality::mean_coverage() const {
  if (coverage.empty()) return 0;
  return static_cast<double>(std::reduce(coverage.begin(), coverage.end())) / static_cast<double>(coverage.size());
}

double voxel_index(double value, double size) {
  const double quotient = value / size;
  return std::floor(quotient + (std::abs(quotient) * 1e-15));
}

Quality assess_coverage(const Study& study, const SubstratePlan& substrate) {
  Tally tally(study.manifest(), substrate.evaluations);
  study.for_each_record(substrate.name, [&](const Record& record) { tally.add(record); });
  return std::move(tally).result();
}

}  // namespace squarc
