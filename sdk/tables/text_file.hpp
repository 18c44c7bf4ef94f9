#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace squarc::tables {

struct Position {
  std::size_t offset = 0;
  std::size_t line = 1;
};

// A whole file or pipe in memory, without its byte order mark.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }

  // The line at `position`, which moves on to the next one. A line ends with LF, CRLF or CR.
  std::string_view take_line(Position& position) const;

  void refuse_nul_bytes(std::string_view part) const;

  // These throw an InputError that starts with the place of the problem.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail(std::size_t line, std::string_view problem) const;

 private:
  void refuse_oversize(std::size_t bytes) const;
  [[noreturn]] void fail_to_read() const;
  bool map(int descriptor, std::size_t bytes);
  void read(std::FILE* stream);

  std::string name_;
  std::shared_ptr<void> mapping_;
  std::string buffer_;
  std::string_view text_;
};

// The user's text in quotes, cut to a length that suits a message.
std::string excerpt(std::string_view text);

}  // namespace squarc::tables
