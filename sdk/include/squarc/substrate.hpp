// Turns one C++ class into a substrate behind the C interface of substrate.h. The class has:
//
//   static Description describe(const Json& parameters);
//   Class(const Json& parameters, std::size_t inputs);          its destructor leaves hardware safe
//   void configure(const Genes& genes, const Context& context);
//   void reset();
//   void step(std::span<const double> input, std::span<double> output);
//     or, to take many steps at once: void run(MatrixView input, std::span<double> output);
//
// InputError and CandidateFailure become those statuses. Any other exception is a fault.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "squarc/errors.hpp"
#include "squarc/json.hpp"
#include "squarc/matrix.hpp"
#include "squarc/plugin.hpp"
#include "squarc/substrate.h"

namespace squarc {

using Context = squarc_context;

// The parameter of this name fixes the gene or gives its range. `min` and `max` serve when it is left out.
struct Gene {
  std::string name;
  std::vector<std::size_t> shape{};  // empty for a scalar
  std::string type = "real";         // or log, integer, categorical, seed
  double min = 0;
  double max = 1;
  std::vector<std::string> choices{};  // of a categorical gene
};

struct Description {
  std::size_t outputs = 0;
  std::vector<Gene> genes{};
  std::size_t inputs = 1;
  std::size_t most_inputs = 0;   // 0: the same as `inputs`
  std::vector<double> levels{};  // the only inputs that it takes; empty for any in [-1, 1]
  bool deterministic = true;
  bool steppable = true;
  std::string exclusive_resource{};  // such as a port's path
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gene, name, shape, type, min, max, choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, outputs, genes, inputs, most_inputs, levels, deterministic, steppable,
                                   exclusive_resource)

// One candidate's genes by name. The values are valid only during `configure`.
class Genes {
 public:
  explicit Genes(const std::vector<Gene>& genes) {
    std::size_t offset = 0;
    for (const Gene& gene : genes) {
      const auto size = std::accumulate(gene.shape.begin(), gene.shape.end(), std::size_t{1}, std::multiplies<>());
      places_[gene.name] = {offset, size};
      offset += size;
    }
  }

  void point_at(const double* values) { values_ = values; }
  [[nodiscard]] bool has(std::string_view name) const { return places_.contains(name); }
  double operator[](std::string_view name) const { return array(name).front(); }

  // Row-major.
  [[nodiscard]] std::span<const double> array(std::string_view name) const {
    const auto found = places_.find(name);
    if (found == places_.end()) throw std::logic_error("describe() lists no gene '" + std::string(name) + "'");
    return {values_ + found->second.first, found->second.second};
  }

 private:
  std::map<std::string, std::pair<std::size_t, std::size_t>, std::less<>> places_;  // offset and size
  const double* values_ = nullptr;
};

namespace detail {

template <class Action>
int to_status(squarc_reply* reply, const Action& action) noexcept {
  const auto fail = [reply](int status, const char* reason) {
    reply->send(reply, reason);
    return status;
  };
  try {
    action();
    return SQUARC_OK;
  } catch (const InputError& error) {
    return fail(SQUARC_BAD_INPUT, error.what());
  } catch (const CandidateFailure& error) {
    return fail(SQUARC_CANDIDATE_FAILED, error.what());
  } catch (const std::exception& error) {
    return fail(SQUARC_FAULT, error.what());
  } catch (...) {
    return fail(SQUARC_FAULT, "an exception of unknown type");
  }
}

template <class Model>
class SubstrateAdapter {
  SubstrateAdapter(const Json& parameters, std::size_t inputs, const Description& description)
      : model_(parameters, inputs), genes_(description.genes), inputs_(inputs), outputs_(description.outputs) {}

  static SubstrateAdapter& from(void* instance) { return *static_cast<SubstrateAdapter*>(instance); }

  static int describe(const squarc_host* /*host*/, const char* parameters, squarc_reply* reply) {
    return to_status(
        reply, [&] { reply->send(reply, nlohmann::json(Model::describe(Json::parse(parameters))).dump().c_str()); });
  }

  static int open(const squarc_host* /*host*/, const char* text, std::size_t inputs, void** instance,
                  squarc_reply* reply) {
    return to_status(reply, [&] {
      const Json parameters = Json::parse(text);
      *instance = new SubstrateAdapter(parameters, inputs, Model::describe(parameters));
    });
  }

  static void close(void* instance) { delete &from(instance); }

  static int configure(void* instance, const double* genes, std::size_t /*count*/, const Context* context,
                       squarc_reply* reply) {
    SubstrateAdapter& self = from(instance);
    self.genes_.point_at(genes);
    return to_status(reply, [&] { self.model_.configure(self.genes_, *context); });
  }

  static int reset(void* instance, squarc_reply* reply) {
    return to_status(reply, [&] { from(instance).model_.reset(); });
  }

  static int run(void* instance, std::size_t steps, const double* input, double* output, squarc_reply* reply) {
    SubstrateAdapter& self = from(instance);
    const MatrixView rows{input, steps, self.inputs_};
    const std::span<double> states(output, steps * self.outputs_);
    return to_status(reply, [&] {
      if constexpr (requires(Model model) { model.run(rows, states); }) {
        self.model_.run(rows, states);
      } else {
        for (std::size_t step = 0; step < steps; ++step) {
          self.model_.step(rows.row(step), states.subspan(step * self.outputs_, self.outputs_));
        }
      }
    });
  }

  Model model_;
  Genes genes_;
  std::size_t inputs_;
  std::size_t outputs_;

 public:
  static constexpr squarc_substrate table{
      sizeof(squarc_substrate), describe, open, close, configure, reset, run, nullptr};
};

}  // namespace detail

template <class Model>
squarc_component substrate(const About& about) {
  return detail::list_component("substrate", about, &detail::SubstrateAdapter<Model>::table, nullptr);
}

}  // namespace squarc
