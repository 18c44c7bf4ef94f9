#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "squarc/genome.hpp"
#include "squarc/json.hpp"

namespace squarc {

struct SubstratePlan {
  std::string name;
  std::size_t channels = 0;
  GenomeLayout layout;
  std::size_t runs = 0;
  std::size_t evaluations = 0;  // in each run
};

struct ComponentBuild {
  std::string version;
  std::string platform;
};

struct CurveInfo {
  std::string value;  // the first value of the metric that gives it
  std::string x;
  std::string y;
};

// All that is needed to read a study's records without its plugins.
struct Manifest {
  std::shared_ptr<const Json> pipeline;  // with every default
  std::map<std::string, ComponentBuild> components;
  std::vector<SubstratePlan> substrates;
  std::vector<std::string> values;
  std::vector<CurveInfo> curves;
  std::vector<std::string> search_axes;
  std::vector<std::string> coverage_axes;
  std::vector<double> voxel_sizes;  // by coverage axis

  // Where these names stand in `values`.
  [[nodiscard]] std::vector<std::size_t> positions_of(const std::vector<std::string>& names) const;

  [[nodiscard]] std::string to_text() const;
  static Manifest from_text(const std::string& text);
};

// How `wanted` would change the meaning of the records that `stored` has for the `measured` substrates; or "".
std::string find_contradiction(const Manifest& stored, const Manifest& wanted, const std::set<std::string>& measured);

}  // namespace squarc
