#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/levels/behaviour_space.hpp"
#include "core/plugins/component.hpp"
#include "core/study/manifest.hpp"
#include "core/substrate/substrate.hpp"

namespace squarc {

// A pipeline file, checked throughout and ready to run.
struct Pipeline {
  std::uint64_t seed = 0;
  std::vector<Substrate> substrates;  // in the order of the manifest's
  std::unique_ptr<Definition> definition;
  Component search;
  Manifest manifest;
};

// `overrides` are "POINTER=JSON". Opens no substrate.
Pipeline read_pipeline(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                       Catalogue& catalogue);

// The schema of the file's own keys, without those of components.
const Json& pipeline_schema();

}  // namespace squarc
