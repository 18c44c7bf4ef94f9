#include "apps/squarc/report/report.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "apps/squarc/report/chart_data.hpp"
#include "apps/squarc/report/summary.hpp"
#include "apps/squarc/report/task_summary.hpp"
#include "apps/squarc/terminal/output.hpp"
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

}  // namespace

void publish(const Study& study) {
  const Manifest& manifest = study.manifest();
  std::vector<Quality> qualities;
  Performances performances;
  for (const SubstratePlan& plan : manifest.substrates) {
    qualities.push_back(assess_coverage(study, plan));
    performances.push_back(assess_tasks(study, plan));
  }
  Json summary = summarise(study, qualities);
  summarise_tasks(study, performances, summary);
  const fs::path report = study.folder() / "report.html";
  replace_file(study.folder() / "summary.json", dump(summary, 2) + '\n');
  replace_file(report, page({{"summary", summary},
                             {"values", manifest.values},
                             {"substrates", chart_data(study, qualities, performances)}}));
  print_ranking(summary);
  print_tasks(summary);
  fmt::print("\nReport: {}\n", report.string());
}

}  // namespace squarc
