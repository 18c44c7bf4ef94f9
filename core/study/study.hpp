#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/study/file_lock.hpp"
#include "core/study/manifest.hpp"
#include "core/study/record.hpp"

namespace SQLite {
class Database;
}

namespace squarc {

// A study folder and its database (docs/studies.md has the format). Safe to use from several threads.
class Study {
 public:
  enum class Access : std::uint8_t { read, write };

  // Opens a study that exists.
  Study(const std::filesystem::path& folder, Access access);
  // Starts a study in a new or empty folder, or extends the one that is there.
  Study(const std::filesystem::path& folder, const Manifest& manifest);
  ~Study();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Manifest& manifest() const { return manifest_; }

  // An estimate.
  static std::size_t bytes_per_record(const SubstratePlan& plan);

  // All or none, and on the disk when it returns.
  void store(std::span<const Record> records);

  [[nodiscard]] std::size_t count(const std::string& substrate, std::size_t run) const;
  // The stored ones of `count` evaluations from `first`, whole.
  [[nodiscard]] std::vector<Record> load(const std::string& substrate, std::size_t run, std::size_t first,
                                         std::size_t count) const;
  // By run, then evaluation. Their genomes lack the arrays.
  void for_each_record(const std::string& substrate, const std::function<void(const Record&)>& visit) const;

 private:
  // Whether it holds a study, rather than nothing yet.
  bool open_database(bool create);

  std::filesystem::path folder_;
  FileLock lock_;
  std::unique_ptr<SQLite::Database> database_;
  mutable std::mutex mutex_;
  Manifest manifest_;
};

}  // namespace squarc
