#include "architecture.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "schema.hpp"

namespace esn {
namespace {

using squarc::Gene;
using squarc::InputError;
using squarc::Json;
using Shape = std::vector<std::size_t>;

constexpr std::size_t most_nodes = 10000;
constexpr std::size_t most_blocks = 64;

constexpr std::array block_scalars{"weight_scale", "spectral_radius", "input_scale",  "bias_scale",
                                   "leak_rate",    "density",         "input_density"};
constexpr std::array block_arrays{"weights", "input_weights", "bias"};
constexpr std::array link_parameters{"scale", "density", "weights"};  // at the top level, they begin with link_

Shape block_sizes(const Json& parameters) {
  const Json& nodes = parameters.at("nodes");
  if (!nodes.is_array()) {
    for (const std::string name : {"topology", "blocks"}) {
      if (parameters.contains(name)) throw InputError("'" + name + "' needs 'nodes' to be a list, such as [50, 50].");
    }
    return {nodes.get<std::size_t>()};
  }
  if (nodes.empty() || nodes.size() > most_blocks) {
    throw InputError("'nodes' must list 1 to " + std::to_string(most_blocks) + " blocks.");
  }
  if (!parameters.contains("topology")) {
    throw InputError("'nodes' is a list, so 'topology' is needed. Add it: ror, ror_ia, deep, deep_ia or ensemble.");
  }
  return nodes.get<Shape>();
}

void require_at_most(const Json& parameters, const std::string& list, std::size_t count) {
  if (parameters.contains(list) && parameters.at(list).size() > count) {
    throw InputError("'" + list + "' has more entries than the " + std::to_string(count) +
                     " that 'nodes' and 'topology' call for. Remove the rest.");
  }
}

// The genes of one block or link. What its own entry leaves out comes from the top level.
class PartGenes {
 public:
  PartGenes(const Json& parameters, std::string prefix, std::string top_prefix, std::vector<Gene>& genes)
      : parameters_(parameters), prefix_(std::move(prefix)), top_prefix_(std::move(top_prefix)), genes_(genes) {}

  [[nodiscard]] bool gives(const std::string& name) const { return parameters_.contains(pointer(name)); }
  [[nodiscard]] bool has(const std::string& name) const { return gives(name) || parameters_.contains(name); }
  [[nodiscard]] bool gives_array(const std::string& name) const {
    return gives(name) && parameters_.at(pointer(name)).is_array();
  }

  void refuse(const std::string& name, const std::string& reason) const {
    if (gives(name)) throw InputError("'" + prefix_ + name + "' has no effect: " + reason + ". Remove it.");
  }

  // A factor of an array that is written out is 1, unless the top level fixes it.
  void add(const std::string& name, Shape shape = {}, bool factor_of_given_array = false) {
    Gene& gene = genes_.emplace_back(Gene{prefix_ + name, std::move(shape)});
    if (gives(name)) return;
    const Json& inherited = parameters_.at(top_prefix_ + name);
    if (inherited.is_array()) {
      throw InputError("in a hierarchy, '" + top_prefix_ + name + "' is a number or a range. Give the array as '" +
                       gene.name + "'.");
    }
    if (inherited.is_number()) {
      gene.min = gene.max = inherited;
    } else if (factor_of_given_array) {
      gene.min = gene.max = 1;
    } else {
      gene.min = inherited.at("min");
      gene.max = inherited.at("max");
    }
  }

 private:
  [[nodiscard]] Json::json_pointer pointer(const std::string& name) const {
    return Json::json_pointer('/' + prefix_ + name);
  }

  const Json& parameters_;
  std::string prefix_;
  std::string top_prefix_;
  std::vector<Gene>& genes_;
};

void add_block_scalars(const BlockPlan& block, PartGenes& part) {
  const bool by_radius = part.has("spectral_radius") && !part.gives("weight_scale");
  if (by_radius) {
    part.add("spectral_radius");
  } else {
    part.refuse("spectral_radius", "'weight_scale' is given too");
    part.add("weight_scale", {}, part.gives_array("weights"));
  }
  if (block.takes_input || !part.has("bias_scale")) {
    part.add("input_scale", {}, part.gives_array("input_weights") || part.gives_array("bias"));
  } else {
    part.refuse("input_scale", "the input does not reach this block, and 'bias_scale' scales its bias");
  }
  if (part.has("bias_scale")) part.add("bias_scale");
  part.add("leak_rate");
  part.add("density", {}, part.gives_array("weights"));
  if (block.takes_input) part.add("input_density", {}, part.gives_array("input_weights"));
}

void add_block_arrays(const BlockPlan& block, std::size_t inputs, PartGenes& part) {
  part.add("weights", {block.nodes, block.nodes});
  if (block.takes_input) {
    part.add("input_weights", {block.nodes, inputs});
  } else {
    for (const char* name : {"input_weights", "input_density"}) {
      part.refuse(name, "the input does not reach this block");
    }
  }
  part.add("bias", {block.nodes});
}

}  // namespace

Architecture::Architecture(const Json& parameters) {
  const Shape sizes = block_sizes(parameters);
  const std::string topology = parameters.value("topology", "");
  layered = topology.starts_with("deep");
  nodes = std::reduce(sizes.begin(), sizes.end());
  observed = parameters.value("observed", nodes);
  if (nodes > most_nodes) throw InputError("'nodes' may add up to " + std::to_string(most_nodes) + " at most.");
  if (observed > nodes) throw InputError("'observed' is above 'nodes'. Lower it, or leave it out for all.");

  const bool is_linked = layered || topology.starts_with("ror");
  std::size_t first = 0;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const std::size_t end = first + sizes[index];
    blocks.push_back({topology.empty() ? "" : "blocks/" + std::to_string(index) + '/', sizes[index],
                      (observed * end / nodes) - (observed * first / nodes),
                      index == 0 || !is_linked || topology.ends_with("_ia")});
    first = end;
    for (std::size_t earlier = 0; is_linked && earlier < index; ++earlier) {
      if (!layered || earlier + 1 == index) {
        links.push_back({"links/" + std::to_string(links.size()) + '/', earlier, index});
      }
    }
  }

  require_at_most(parameters, "blocks", blocks.size());
  require_at_most(parameters, "links", links.size());
  for (const std::string name : link_parameters) {
    if (!is_linked && parameters.contains("link_" + name)) {
      throw InputError("'link_" + name + "' has no effect: this network has no links. Remove it.");
    }
  }
}

std::vector<Gene> list_genes(const Architecture& architecture, const Json& parameters) {
  std::vector<Gene> genes;
  for (const BlockPlan& block : architecture.blocks) {
    PartGenes part(parameters, block.prefix, "", genes);
    add_block_scalars(block, part);
  }
  genes.insert(genes.end(), {{"state_noise"}, {"measurement_noise"}});
  for (const BlockPlan& block : architecture.blocks) {
    PartGenes part(parameters, block.prefix, "", genes);
    add_block_arrays(block, parameters.at("inputs"), part);
  }
  for (const LinkPlan& link : architecture.links) {
    PartGenes part(parameters, link.prefix, "link_", genes);
    for (const char* factor : {"scale", "density"}) part.add(factor, {}, part.gives_array("weights"));
    part.add("weights", {architecture.blocks[link.later].nodes, architecture.blocks[link.earlier].nodes});
  }
  return genes;
}

const char* complete_schema() {
  static const std::string text = [] {
    Json schema = Json::parse(top_level_schema);
    Json& properties = schema["properties"];
    const auto share = [&](const char* list, const char* name, const std::string& top_name) {
      Json property = properties.at(top_name);
      property.erase("default");
      properties[list]["items"]["properties"][name] = std::move(property);
    };
    for (const char* name : block_scalars) share("blocks", name, name);
    for (const char* name : block_arrays) share("blocks", name, name);
    for (const char* name : link_parameters) share("links", name, std::string("link_") + name);
    return schema.dump();
  }();
  return text.c_str();
}

}  // namespace esn
