#include "tables/text_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "squarc/errors.hpp"

namespace squarc::tables {
namespace {

constexpr std::size_t max_gigabytes = 4;
constexpr std::size_t block_bytes = 1 << 16;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

TextFile::TextFile(const std::filesystem::path& path) : name_(path.string()) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) fail("this is a folder. Name one file that holds the whole table.");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream) fail_to_read();
  const std::size_t bytes = std::filesystem::file_size(path, error);  // A pipe has no size.
  if (error || !map(::fileno(stream.get()), bytes)) read(stream.get());
  refuse_nul_bytes(text_.substr(0, block_bytes));  // The rest is checked as it is split, to save a pass.
  if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
}

// Copying a large file costs as much as parsing it.
bool TextFile::map(int descriptor, std::size_t bytes) {
  refuse_oversize(bytes);
  void* start = ::mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return false;
  mapping_.reset(start, [bytes](void* mapping) { ::munmap(mapping, bytes); });
  text_ = {static_cast<const char*>(start), bytes};
  return true;
}

void TextFile::read(std::FILE* stream) {
  std::string block(block_bytes, '\0');
  while (std::feof(stream) == 0) {
    block.resize(std::fread(block.data(), 1, block.size(), stream));
    if (std::ferror(stream) != 0) fail_to_read();
    refuse_nul_bytes(block);
    refuse_oversize(buffer_.size() + block.size());
    buffer_ += block;
  }
  text_ = buffer_;
}

std::string_view TextFile::take_line(Position& position) const {
  constexpr std::size_t step = 512;  // An unbounded search for LF would cross a whole CR file for every line.
  const std::string_view rest = text_.substr(position.offset);
  std::size_t length = 0;
  for (bool ended = false; !ended;) {
    std::string_view part = rest.substr(length, step);
    part = part.substr(0, part.find('\n'));
    part = part.substr(0, part.find('\r'));
    length += part.size();
    ended = part.size() < step;
  }
  position.offset += length + (rest.substr(length).starts_with("\r\n") ? 2 : 1);
  ++position.line;
  return rest.substr(0, length);
}

void TextFile::refuse_nul_bytes(std::string_view part) const {
  if (part.find('\0') == std::string_view::npos) return;
  fail("the file holds NUL bytes, as workbooks, archives and UTF-16 do. Save the table as UTF-8 text (CSV).");
}

void TextFile::refuse_oversize(std::size_t bytes) const {
  if (bytes <= max_gigabytes << 30) return;
  fail(fmt::format("the file is over the limit of {} GB. Keep fewer rows or columns.", max_gigabytes));
}

void TextFile::fail_to_read() const {
  fail(fmt::format("cannot read the file: {}. Check the path.", std::generic_category().message(errno)));
}

void TextFile::fail(std::string_view problem) const { throw InputError(fmt::format("{}: {}", name_, problem)); }

void TextFile::fail(std::size_t line, std::string_view problem) const {
  throw InputError(fmt::format("{}, line {}: {}", name_, line, problem));
}

std::string excerpt(std::string_view text) {
  std::size_t length = 60;
  if (text.size() <= length) return fmt::format("'{}'", text);
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;  // Do not cut a UTF-8 character in two.
  return fmt::format("'{}...'", text.substr(0, length));
}

}  // namespace squarc::tables
