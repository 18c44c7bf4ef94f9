#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/reference/reference.hpp"
#include "apps/squarc/terminal/output.hpp"
#include "core/pipeline/parameters.hpp"
#include "core/pipeline/pipeline.hpp"

namespace squarc {
namespace {

std::multimap<std::string, const CatalogueEntry*> by_kind(const Catalogue& catalogue) {
  std::multimap<std::string, const CatalogueEntry*> entries;
  for (const auto& [name, entry] : catalogue.entries()) entries.emplace(entry.kind, &entry);
  return entries;
}

void describe(const CatalogueEntry& entry) {
  fmt::print("{} ({}, version {})\n{}\nFrom {}\n", entry.name, entry.kind, entry.version, entry.description,
             entry.file.string());
  for (const ParameterRow& row : parameter_rows(*entry.schema)) {
    fmt::print("\n  {}{}\n      {}\n      Allowed: {}\n", row.name,
               row.default_value.empty() ? "" : " = " + row.default_value, row.meaning, row.allowed);
  }
  for (const std::string& rule : parameter_rules(*entry.schema)) fmt::print("\n{}\n", rule);
}

void print_markdown_table(const Json& schema) {
  fmt::print("| parameter | default | allowed | meaning |\n|---|---|---|---|\n");
  for (const ParameterRow& row : parameter_rows(schema)) {
    fmt::print("| `{}` | {} | {} | {} |\n", row.name, row.default_value.empty() ? "" : '`' + row.default_value + '`',
               row.allowed, row.meaning);
  }
  for (const std::string& rule : parameter_rules(schema)) fmt::print("\n{}\n", rule);
}

}  // namespace

void print_plugins(const std::string& name) {
  const Catalogue catalogue = Catalogue::installed();
  std::vector<std::string> names;
  TextRows rows;
  for (const auto& [kind, entry] : by_kind(catalogue)) {
    names.push_back(entry->name);
    rows.push_back({kind, entry->name, entry->description});
  }
  if (name.empty()) {
    print_table(rows);
    return;
  }
  require_known(name, names, "component", {"plugins"});
  describe(catalogue.entries().at(name));
}

void print_reference_page() {
  fmt::print("# Reference\n\nMade from the schemas by `squarc plugins --markdown`.\n\n## Pipeline\n\n");
  print_markdown_table(pipeline_schema());
  const Catalogue catalogue = Catalogue::installed();
  for (const auto& [kind, entry] : by_kind(catalogue)) {
    fmt::print("\n## `{}` ({})\n\n{}.\n\n", entry->name, kind, entry->description);
    print_markdown_table(*entry->schema);
  }
}

void print_editor_schema() { fmt::print("{}\n", editor_schema(Catalogue::installed()).dump(2)); }

void print_version() {
  const Catalogue catalogue = Catalogue::installed();
  std::set<std::string> platforms;
  for (const auto& [name, entry] : catalogue.entries()) {
    if (!entry.platform.empty()) platforms.insert(entry.platform);
  }
  fmt::print("squarc {}\n", SQUARC_VERSION);
  for (const std::string& platform : platforms) fmt::print("{}\n", platform);
}

}  // namespace squarc
