#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/levels/behaviour_space.hpp"
#include "core/plugins/component.hpp"
#include "core/study/manifest.hpp"
#include "core/substrate/substrate.hpp"
#include "core/tasks/named_task.hpp"

namespace squarc {

struct LearningPlan {
  Component predictor;
  std::vector<std::size_t> train_on{};
  double clip = 0;
  double confidence = 0;
  std::size_t folds = 0;
  std::string borrowed{};  // in place of those four: the predictor document of another study
};

struct ApplicationPlan {
  std::vector<std::size_t> predict;
  std::size_t shortlist = 0;
};

// A pipeline file, checked throughout and ready to run. Substrates and tasks go by their places in the manifest.
struct Pipeline {
  std::uint64_t seed = 0;
  std::vector<Substrate> substrates;
  std::vector<NamedTask> tasks;
  std::unique_ptr<Definition> definition;
  std::string drawn_value;  // the first value of the first metric that draws figures, if one does
  Component search;
  std::optional<std::size_t> objective;
  std::size_t drift_every = 0;
  std::vector<std::size_t> scored;
  std::size_t baseline_taps = 0;
  std::optional<LearningPlan> learning;
  std::optional<ApplicationPlan> application;
  Manifest manifest;
};

// `overrides` are "POINTER=JSON". Opens no substrate.
Pipeline read_pipeline(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                       Catalogue& catalogue);

// The schema of the file's own keys, without those of components.
const Json& pipeline_schema();

}  // namespace squarc
