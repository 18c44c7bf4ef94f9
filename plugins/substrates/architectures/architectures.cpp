// Vibe's architectures (3.5): ways to wire bit encodings, reservoirs and pooling layers. Every step starts the
// reservoirs from rest, and the output is their final states side by side.
#include <algorithm>

#include "pooling_layer.hpp"
#include "reservoir_layer.hpp"
#include "schema.hpp"
#include "squarc/bit_code.hpp"
#include "squarc/child.hpp"

namespace architectures {
namespace {

using squarc::BitCode;
using squarc::BitFormat;
using squarc::InputError;
using squarc::Json;
using Values = std::span<const double>;

constexpr const char* child_key = "reservoir";

struct Sizes {
  std::size_t inputs;
  std::size_t modules;
  std::size_t bits;
};

// What a wiring connects.
struct Layers {
  ReservoirLayer reservoir;
  PoolingLayer pooling{};
  bool conjunction = false;
  std::vector<BitCode> codes{};
  std::vector<double> string{};
  std::vector<double> pooled{};

  Values encode(std::size_t code, Values values) {
    string.resize(codes[code].length());
    codes[code].encode(values, string);
    return string;
  }

  enum class Pooled : std::uint8_t { first, last };

  // The response to `bits`, merged with the pooled `state`.
  Values respond_with(Values state, Values bits, Pooled place) {
    pooling.pool(state, pooled);
    if (conjunction) {
      std::ranges::transform(pooled, bits, pooled.begin(), std::ranges::min);
    } else {
      pooled.insert(place == Pooled::first ? pooled.end() : pooled.begin(), bits.begin(), bits.end());
    }
    return reservoir.respond(pooled);
  }
};

void put(Values state, std::size_t module, std::span<double> output) {
  std::ranges::copy(state, output.subspan(module * state.size()).begin());
}

// Modules come in pairs with one shuffle, of which the second is inverted (Vibe 5.2.2).
std::vector<BitCode> varied_codes(BitFormat format, std::size_t values, const Sizes& sizes, std::uint64_t seed) {
  std::vector<BitCode> codes;
  for (std::size_t module = 0; module < sizes.modules; ++module) {
    codes.emplace_back(format, values, sizes.bits, seed + ((module / 2) << 32U));
    format.invert = !format.invert;
  }
  return codes;
}

// A reservoir for each input.
struct Vanilla {
  static std::size_t modules(const Json& parameters) { return parameters.at("inputs"); }

  static std::vector<BitCode> codes(const BitFormat& format, const Sizes& sizes, std::uint64_t seed) {
    return {BitCode(format, 1, sizes.bits, seed)};
  }

  static void step(Layers& layers, const Sizes& sizes, Values input, std::span<double> output) {
    for (std::size_t module = 0; module < sizes.modules; ++module) {
      put(layers.reservoir.respond(layers.encode(0, input.subspan(module, 1))), module, output);
    }
  }
};

// Every reservoir gets all the inputs, in its own code. A unit is an ensemble of one.
struct Ensemble {
  static std::size_t modules(const Json& parameters) { return parameters.value("modules", 1U); }

  static std::vector<BitCode> codes(const BitFormat& format, const Sizes& sizes, std::uint64_t seed) {
    return varied_codes(format, sizes.inputs, sizes, seed);
  }

  static void step(Layers& layers, const Sizes& sizes, Values input, std::span<double> output) {
    for (std::size_t module = 0; module < sizes.modules; ++module) {
      put(layers.reservoir.respond(layers.encode(module, input)), module, output);
    }
  }
};

// A module is a chain with a reservoir for each input. Each is pooled into the next, and the last is read.
struct Pool {
  static std::size_t modules(const Json& parameters) { return parameters.at("modules"); }

  static std::vector<BitCode> codes(const BitFormat& format, const Sizes& sizes, std::uint64_t seed) {
    return varied_codes(format, 1, sizes, seed);
  }

  static void step(Layers& layers, const Sizes& sizes, Values input, std::span<double> output) {
    for (std::size_t module = 0; module < sizes.modules; ++module) {
      Values state = layers.reservoir.respond(layers.encode(module, input.first(1)));
      for (std::size_t value = 1; value < sizes.inputs; ++value) {
        state = layers.respond_with(state, layers.encode(module, input.subspan(value, 1)), Layers::Pooled::first);
      }
      put(state, module, output);
    }
  }
};

// One long string is cut into a piece for each reservoir. They form a ring, in which each is pooled into the next. The
// last one starts it, with its piece alone.
struct Feedback {
  static std::size_t modules(const Json& parameters) { return parameters.at("modules"); }

  static std::vector<BitCode> codes(const BitFormat& format, const Sizes& sizes, std::uint64_t seed) {
    return {BitCode(format, sizes.inputs, sizes.modules * sizes.bits, seed)};
  }

  static void step(Layers& layers, const Sizes& sizes, Values input, std::span<double> output) {
    const Values string = layers.encode(0, input);
    Values state = layers.reservoir.respond(string.last(sizes.bits));
    for (std::size_t module = 0; module < sizes.modules; ++module) {
      state = layers.respond_with(state, string.subspan(module * sizes.bits, sizes.bits), Layers::Pooled::last);
      put(state, module, output);
    }
  }
};

// Those of the pooling layer; 0 if there is none.
std::size_t cells_of(const Json& parameters, std::size_t bits) {
  return parameters.value("merge", "") == "and" ? bits : parameters.value("pool_bits", 0U);
}

void require_service(const squarc::Description& child, std::size_t cells) {
  const auto takes = [&](double level) { return child.levels.empty() || std::ranges::count(child.levels, level) > 0; };
  if (!takes(-1) || !takes(1)) {
    throw InputError("the 'reservoir' does not take both -1 and 1, so it cannot be played bits. Choose another.");
  }
  if (child.outputs < cells) {
    throw InputError("the " + std::to_string(child.outputs) + " channels of the 'reservoir' cannot be pooled into " +
                     std::to_string(cells) + " bits. Enlarge it, or lower 'pool_bits', or with an AND 'bits'.");
  }
}

template <class Wiring>
class Architecture {
 public:
  static squarc::Description describe(const Json& parameters, const squarc::Host& host) {
    squarc::Description child = squarc::Child::describe(host, parameters, child_key);
    const std::size_t inputs = parameters.at("inputs");
    const std::size_t modules = Wiring::modules(parameters);
    for (const std::size_t bits : parameters.at("bits")) {  // a number, or both ends of a range
      std::ignore = Wiring::codes(BitFormat(parameters), {inputs, modules, bits}, 0);
      require_service(child, cells_of(parameters, bits));
    }
    child.genes.push_back({"bits", {}, "integer"});
    child.genes.push_back({"seed", {}, "seed"});
    if (parameters.contains("threshold")) child.genes.push_back({"threshold"});
    return {.outputs = modules * child.outputs,
            .genes = std::move(child.genes),
            .inputs = inputs,
            .deterministic = child.deterministic,
            .exclusive_resource = child.exclusive_resource};
  }

  Architecture(const Json& parameters, std::size_t inputs, const squarc::Host& host)
      : parameters_(parameters),
        sizes_{inputs, Wiring::modules(parameters), 0},
        description_(squarc::Child::describe(host, parameters, child_key)),
        child_(host, parameters, child_key, description_.inputs),
        layers_{.reservoir{child_, description_}, .conjunction = parameters.value("merge", "") == "and"} {}

  void configure(const squarc::Genes& genes, const squarc::Context& context) {
    child_.configure(genes, context);
    layers_.reservoir.forget();
    sizes_.bits = static_cast<std::size_t>(genes["bits"]);
    layers_.codes = Wiring::codes(BitFormat(parameters_), sizes_, static_cast<std::uint64_t>(genes["seed"]));
    if (const std::size_t cells = cells_of(parameters_, sizes_.bits); cells > 0) {
      layers_.pooling = PoolingLayer(description_.outputs, child_.places(), cells, genes["threshold"]);
    }
  }

  void reset() {}  // nothing lasts from one step to the next

  void step(Values input, std::span<double> output) { Wiring::step(layers_, sizes_, input, output); }

 private:
  Json parameters_;
  Sizes sizes_;
  squarc::Description description_;  // the child's
  squarc::Child child_;
  Layers layers_;
};

template <class Wiring, const char* const&... Parts>
squarc_component architecture(const char* name, const char* description) {
  static const std::string text = [] {
    Json schema = Json::parse(schemas::common);
    schema["properties"].update(Json::parse(BitFormat::properties));
    (schema.merge_patch(Json::parse(Parts)), ...);
    return schema.dump();
  }();
  return squarc::substrate<Architecture<Wiring>>({name, "1", description, text.c_str()});
}

}  // namespace
}  // namespace architectures

using namespace architectures;

SQUARC_PLUGIN(architecture<Vanilla>("vanilla", "Plays each input as bits into a reservoir of its own"),
              architecture<Ensemble>("unit", "Plays all inputs as one string of bits into one reservoir"),
              architecture<Ensemble, schemas::modules>(
                  "ensemble", "Plays all inputs into several reservoirs, each in its own code"),
              architecture<Pool, schemas::modules, schemas::pooled, schemas::pool>(
                  "pool", "Plays each input into a reservoir, with the pooled state of the one before"),
              architecture<Feedback, schemas::modules, schemas::pooled, schemas::feedback>(
                  "feedback", "Shares one string of bits among a ring of reservoirs, each pooled into the next"))
