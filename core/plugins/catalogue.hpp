#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "squarc/json.hpp"
#include "squarc/plugin.h"

namespace squarc {

// A squarc_component that has been checked.
struct CatalogueEntry {
  std::string kind;
  std::string name;
  std::string version;
  std::string description;
  std::string platform;
  std::shared_ptr<const Json> schema;
  const void* implementation = nullptr;
  std::filesystem::path file;
};

// The components of all loaded libraries. Libraries are never unloaded.
class Catalogue {
 public:
  // The libraries beside the program and in SQUARC_PLUGIN_PATH.
  static Catalogue installed();

  // A library, or every *.so in a folder. Loading a file again does nothing.
  void load(const std::filesystem::path& path);

  [[nodiscard]] const std::map<std::string, CatalogueEntry>& entries() const { return entries_; }

 private:
  void add(const squarc_component& component, const std::filesystem::path& file);

  std::map<std::string, CatalogueEntry> entries_;  // by name
  std::set<std::filesystem::path> files_;
};

}  // namespace squarc
