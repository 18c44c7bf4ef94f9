#include "core/substrate/genes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/parameters.hpp"
#include "core/substrate/gene_json.hpp"

namespace squarc {
namespace {

constexpr std::size_t most_genes = 200'000'000;  // SQLite's largest value is 1 GB

void flatten(const Json& value, std::span<const std::size_t> shape, const Place& place, std::vector<double>& values) {
  if (value.is_number() && std::ranges::all_of(shape, [](std::size_t length) { return length == 1; })) {
    values.push_back(value);
    return;
  }
  if (shape.empty()) place.fail("found " + quote(value) + "; allowed: a number.");
  if (!value.is_array() || value.size() != shape.front()) {
    place.fail(fmt::format("found {}; the other parameters call for a list of shape {}. Change one of them.",
                           value.is_array() ? fmt::format("a list of length {}", value.size()) : quote(value),
                           fmt::join(shape, " by ")));
  }
  for (std::size_t index = 0; index < value.size(); ++index) {
    if (shape.size() == 1 && value[index].is_number()) {  // no Place for each of millions of weights
      values.push_back(value[index]);
    } else {
      flatten(value[index], shape.subspan(1), place / index, values);
    }
  }
}

// The nearest float that does not lie outside a bound.
double inward_float(double bound, double towards) {
  const auto rounded = static_cast<float>(bound);
  const bool outside = towards > bound ? rounded < bound : rounded > bound;
  return outside ? std::nextafter(rounded, towards > bound ? INFINITY : -INFINITY) : rounded;
}

void settle_bounds(GeneBlock& block, const Place& place) {
  if (!block.is_scalar() && block.min < block.max) {
    std::tie(block.min, block.max) = std::pair(inward_float(block.min, block.max), inward_float(block.max, block.min));
  }
  if (block.type != GeneType::real && block.type != GeneType::log) {
    block.min = std::ceil(block.min);
    block.max = std::floor(block.max);
  }
  if (block.min > block.max || !std::isfinite(block.max - block.min)) {
    place.fail("its range holds no value, or is too wide to draw from. Change min or max.");
  }
  if (block.type == GeneType::log && block.min <= 0) {
    place.fail("it is searched on a log scale, so its min must be above 0.");
  }
}

template <class Gene>
void copy_checked(const std::vector<Gene>& genes, const GeneBlock& block, double* values) {
  const auto low = static_cast<Gene>(block.min);
  const auto high = static_cast<Gene>(block.max);
  const auto source = std::span(genes).subspan(block.offset, block.size);
  unsigned inside = 1;
  for (const Gene gene : source) inside &= static_cast<unsigned>(gene >= low) & static_cast<unsigned>(gene <= high);
  if (inside == 0) throw std::runtime_error("the search proposed a value of '" + block.name + "' outside its range");
  std::ranges::copy(source, values);
}

Json gene_json(const GeneBlock& block, double value) {
  if (block.type == GeneType::categorical && block.is_scalar()) {
    return block.choices.at(static_cast<std::size_t>(value));
  }
  const bool whole = block.type != GeneType::real && block.type != GeneType::log;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json nest(const GeneBlock& block, std::span<const float> values, std::span<const std::size_t> shape) {
  if (shape.empty()) return gene_json(block, values.front());
  Json list = Json::array();
  const std::size_t stride = values.size() / shape.front();
  for (std::size_t first = 0; first < values.size(); first += stride) {
    list.push_back(nest(block, values.subspan(first, stride), shape.subspan(1)));
  }
  return list;
}

}  // namespace

GeneBinding::GeneBinding(const Json& genes, const Json& parameters, const Place& place) {
  for (const Json& gene : genes) {
    const auto block = nlohmann::json(gene).get<GeneBlock>();
    const Json::json_pointer pointer('/' + block.name);
    bind(block, parameters.contains(pointer) ? &parameters.at(pointer) : nullptr,
         {place.file, place.pointer + pointer.to_string()});
  }
}

void GeneBinding::bind(GeneBlock block, const Json* parameter, const Place& place) {
  const std::size_t position = values_.size();
  for (const std::size_t length : block.shape) {
    block.size *= length;
    if (position + block.size > most_genes) {
      place.fail(fmt::format("a substrate may have at most {} genes.", most_genes));
    }
  }
  if (block.type == GeneType::categorical || block.type == GeneType::seed) {
    block.min = 0;
    const double seeds = block.is_scalar() ? 0x1p32 : 0x1p24;  // a float holds 24 bits
    block.max = (block.type == GeneType::seed ? seeds : static_cast<double>(block.choices.size())) - 1;
  }

  if (parameter && parameter->is_array()) {
    flatten(*parameter, block.shape, place, values_);
  } else if (parameter && parameter->is_string()) {
    const std::size_t choice = require_known(*parameter, block.choices, "choice", place);
    values_.resize(position + block.size, static_cast<double>(choice));
  } else if (parameter && !parameter->is_object()) {
    values_.resize(position + block.size, parameter->get<double>());
  } else {
    if (parameter) {
      block.min = parameter->at("min");
      block.max = parameter->at("max");
    }
    settle_bounds(block, place);
    values_.resize(position + block.size, block.min);
    if (block.min == block.max) return;
    positions_.push_back(position);
    layout_.add(std::move(block));
  }
}

void GeneBinding::express(const Genome& genome, std::span<double> values) const {
  if (genome.scalars.size() != layout_.scalar_count || genome.arrays.size() != layout_.array_count) {
    throw std::runtime_error("the search proposed a genome of the wrong length");
  }
  for (std::size_t index = 0; index < positions_.size(); ++index) {
    const GeneBlock& block = layout_.blocks[index];
    if (block.is_scalar()) {
      copy_checked(genome.scalars, block, &values[positions_[index]]);
    } else {
      copy_checked(genome.arrays, block, &values[positions_[index]]);
    }
  }
}

Json with_genes_fixed(Json component, const GenomeLayout& layout, const Genome& genome) {
  for (const GeneBlock& block : layout.blocks) {
    component[Json::json_pointer('/' + block.name)] =
        block.is_scalar() ? gene_json(block, genome.scalars.at(block.offset))
                          : nest(block, std::span(genome.arrays).subspan(block.offset, block.size), block.shape);
  }
  return component;
}

}  // namespace squarc
