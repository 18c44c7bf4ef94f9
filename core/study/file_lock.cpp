#include "core/study/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace squarc {

std::optional<FileLock> FileLock::try_folder(const std::filesystem::path& folder, bool shared) {
  return try_descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), shared, folder);
}

std::optional<FileLock> FileLock::try_file(const std::filesystem::path& file) {
  // In a sticky folder Linux refuses O_CREAT on another user's file, so creating and opening are separate.
  constexpr int flags = O_RDONLY | O_NOFOLLOW | O_CLOEXEC;
  constexpr mode_t readable_by_all = 0444;
  const int created = ::open(file.c_str(), flags | O_CREAT | O_EXCL, readable_by_all);
  if (created >= 0) ::fchmod(created, readable_by_all);  // whatever the umask
  return try_descriptor(created >= 0 ? created : ::open(file.c_str(), flags), false, file);
}

std::optional<FileLock> FileLock::try_descriptor(int descriptor, bool shared, const std::filesystem::path& path) {
  FileLock lock(descriptor);
  if (descriptor >= 0 && ::flock(descriptor, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return lock;
  if (errno == EWOULDBLOCK) return std::nullopt;
  throw std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
}

FileLock::~FileLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

}  // namespace squarc
