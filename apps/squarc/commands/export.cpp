#include <algorithm>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/terminal/output.hpp"
#include "core/study/study.hpp"

namespace squarc {
namespace {

std::vector<std::string> scalar_gene_names(const Manifest& manifest) {
  std::vector<std::string> names;
  for (const SubstratePlan& plan : manifest.substrates) {
    for (const GeneBlock& block : plan.layout.blocks) {
      if (block.is_scalar() && std::ranges::find(names, block.name) == names.end()) names.push_back(block.name);
    }
  }
  return names;
}

void write_gene(CsvWriter& csv, const GeneBlock* block, const Genome& genome) {
  if (block == nullptr) {
    csv.raw("");
  } else if (block->type == GeneType::categorical) {
    csv.raw(csv_text(block->choices.at(static_cast<std::size_t>(genome.scalars.at(block->offset)))));
  } else {
    csv.number(genome.scalars.at(block->offset));
  }
}

void write_substrate(CsvWriter& csv, const Study& study, const SubstratePlan& plan,
                     const std::vector<std::string>& gene_names) {
  std::vector<const GeneBlock*> genes;
  for (const std::string& name : gene_names) {
    const auto block = std::ranges::find(plan.layout.blocks, name, &GeneBlock::name);
    genes.push_back(block != plan.layout.blocks.end() && block->is_scalar() ? &*block : nullptr);
  }
  const std::string name = csv_text(plan.name);
  study.for_each_record(plan.name, [&](const Record& record) {
    csv.raw(name);
    csv.raw(std::to_string(record.run));
    csv.raw(std::to_string(record.evaluation));
    csv.raw(record.outcome.failed() ? "failed" : "ok");
    for (const double value : record.outcome.values) csv.number(value);
    for (std::size_t gap = record.outcome.values.size(); gap < study.manifest().values.size(); ++gap) csv.raw("");
    for (const GeneBlock* block : genes) write_gene(csv, block, *record.genome);
    csv.end_row();
  });
}

}  // namespace

void export_study(const std::string& folder) {
  const Study study(folder, Study::Access::read);
  const std::vector<std::string> gene_names = scalar_gene_names(study.manifest());
  CsvWriter csv;
  csv.raw("substrate,run,evaluation,status");
  for (const std::string& name : study.manifest().values) csv.raw(csv_text(name));
  for (const std::string& name : gene_names) csv.raw(csv_text("gene." + name));
  csv.end_row();
  for (const SubstratePlan& plan : study.manifest().substrates) write_substrate(csv, study, plan, gene_names);
}

}  // namespace squarc
