#include "apps/squarc/terminal/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "apps/squarc/terminal/output.hpp"

namespace squarc {
namespace {

constexpr std::chrono::milliseconds redraw_period{200};
constexpr std::size_t most_samples = 25;
constexpr std::size_t bar_width = 24;
constexpr const char* clear_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar(const char* unit) : unit_(unit), on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs(clear_line, stderr);
}

void ProgressBar::show(std::size_t done, std::size_t total) {
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (!recent_.empty() && now - recent_.back().time < redraw_period) return;
  recent_.push_back({now, done});
  if (recent_.size() > most_samples) recent_.pop_front();
  std::string line = fmt::format("{}[{:<{}}] {} of {} {}", clear_line, std::string(bar_width * done / total, '#'),
                                 bar_width, done, total, unit_);
  if (const Sample& oldest = recent_.front(); done > oldest.done) {
    const std::chrono::duration<double> each = std::chrono::duration<double>(now - oldest.time) / (done - oldest.done);
    line += ", " + duration_text((each * (total - done)).count()) + " left at this rate";
  }
  std::fputs(line.c_str(), stderr);  // a terminal that has gone must not end the run
}

}  // namespace squarc
