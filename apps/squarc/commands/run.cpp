#include <fmt/core.h>

#include <atomic>
#include <csignal>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/report/report.hpp"
#include "apps/squarc/terminal/progress_bar.hpp"
#include "core/execution/thread_executor.hpp"
#include "core/levels/exploration.hpp"
#include "core/study/study.hpp"

namespace squarc {
namespace {

std::atomic<bool> stop_requested = false;

// The first signal lets the evaluations under way finish. A second Ctrl-C ends the process at once, which is also safe.
void stop_gently_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace

void run(const PipelineOptions& options, const std::string& folder) {
  stop_gently_on_signals();
  Catalogue catalogue = Catalogue::installed();
  const Pipeline pipeline = read_pipeline(options.file, options.overrides, catalogue);
  Study study(folder, pipeline.manifest);
  std::size_t stored = 0;
  std::size_t planned = 0;
  {
    ProgressBar bar;
    ThreadExecutor executor(options.threads);
    SearchExploration(pipeline, executor, stop_requested, [&](std::size_t done, std::size_t total) {
      if (planned == 0 && done > 0) fmt::print(stderr, "The study already has {} of {} evaluations.\n", done, total);
      stored = done;
      planned = total;
      bar.show(done, total);
    }).explore(study);
  }
  if (stored < planned) {
    throw Interrupted(
        fmt::format("stopped with {} of {} evaluations stored. The same command resumes.", stored, planned));
  }
  publish(study);
}

void report(const std::string& folder) { publish(Study(folder, Study::Access::write)); }

}  // namespace squarc
