#include "apps/squarc/report/report.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/squarc/report/chart_data.hpp"
#include "apps/squarc/report/summary.hpp"
#include "embedded/chart_js.hpp"
#include "embedded/page_html.hpp"
#include "embedded/page_script.hpp"
#include "embedded/page_style.hpp"

namespace squarc {
namespace {

namespace fs = std::filesystem;

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string page(const Json& data) {
  std::string html = embedded::page_html;
  boost::replace_first(html, "{{style}}", std::string_view(embedded::page_style));
  boost::replace_first(html, "{{script}}", std::string_view(embedded::page_script));
  boost::replace_first(html, "{{chart_js}}", std::string_view(embedded::chart_js));
  // Last, so that users' text is never searched for placeholders. Without '<' it cannot end its script element.
  boost::replace_first(html, "{{data}}", boost::replace_all_copy(dump(data, -1), "<", "\\u003c"));
  return html;
}

// Through a rename, so that a full disk or a kill leaves the old file whole.
void replace_file(const fs::path& path, const std::string& text) {
  const fs::path draft = path.string() + ".new";
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    const std::string reason = std::generic_category().message(errno);
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw std::runtime_error(fmt::format("cannot write {}: {}. The study is safe: mend that, and run `squarc report`.",
                                         path.string(), reason));
  }
  fs::rename(draft, path);
}

}  // namespace

void publish(const Study& study) {
  const Manifest& manifest = study.manifest();
  std::vector<Quality> qualities;
  qualities.reserve(manifest.substrates.size());
  for (const SubstratePlan& plan : manifest.substrates) qualities.push_back(CoverageEvaluation().assess(study, plan));
  const Json summary = summarise(manifest, qualities);
  const fs::path report = study.folder() / "report.html";
  replace_file(study.folder() / "summary.json", dump(summary, 2) + '\n');
  replace_file(report,
               page({{"summary", summary}, {"values", manifest.values}, {"substrates", chart_data(study, qualities)}}));
  print_ranking(summary);
  fmt::print("Report: {}\n", report.string());
}

}  // namespace squarc
