// The file that `pick --readout` writes and `simulate --readout` reads.
#pragma once

#include <filesystem>
#include <string>

#include "core/tasks/feed.hpp"

namespace squarc {

struct SavedReadout {
  Feed feed;
  LinearModel model;
};

// `parameters` are the task's.
Json readout_json(const std::string& task, const Json& parameters, const TaskForm& form, const LinearModel& model);

SavedReadout read_readout(const std::filesystem::path& path, const Catalogue& catalogue);

}  // namespace squarc
