#pragma once

#include <filesystem>
#include <optional>
#include <utility>

namespace squarc {

// An advisory lock that ends with this object, or with the process however it dies.
// The functions give nothing if another process holds it.
class FileLock {
 public:
  static std::optional<FileLock> try_folder(const std::filesystem::path& folder, bool shared);
  // Makes the file, empty, if it is missing.
  static std::optional<FileLock> try_file(const std::filesystem::path& file);

  FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  explicit FileLock(int descriptor) : descriptor_(descriptor) {}
  static std::optional<FileLock> try_descriptor(int descriptor, bool shared, const std::filesystem::path& path);

  int descriptor_;
};

}  // namespace squarc
