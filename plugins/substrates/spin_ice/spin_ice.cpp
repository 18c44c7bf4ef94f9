// Artificial spin ice as a substrate: turns parameters and genes into an Ice and its field, and spins into outputs.
#include <algorithm>
#include <array>
#include <optional>

#include "encoder.hpp"
#include "ice.hpp"
#include "pooling.hpp"
#include "schema.hpp"
#include "squarc/substrate.hpp"
#include "thresholds.hpp"

namespace spin_ice {

NLOHMANN_JSON_SERIALIZE_ENUM(Encoding, {{Encoding::angle_triangle, "angle_triangle"},
                                        {Encoding::triangle, "triangle"},
                                        {Encoding::rotate, "rotate"}})

namespace {

using squarc::InputError;
using squarc::Json;

// One number for both sides, or [columns, rows].
struct Grid {
  explicit Grid(const Json& sides) : columns(sides.front()), rows(sides.back()) {}

  std::size_t columns;
  std::size_t rows;
};

std::vector<Magnet> magnets_of(const Json& parameters) {
  const std::string geometry = parameters.at("geometry");
  if (parameters.contains("table")) {
    if (geometry != "custom") {
      throw InputError("'table' cannot be given with the geometry '" + geometry + "'. Remove one.");
    }
    return read_magnets(parameters.at("table"));
  }
  if (geometry == "custom") {
    throw InputError("a custom geometry needs 'table'. Name a file with the columns x, y and angle.");
  }
  const Grid size(parameters.at("size"));
  return lattice(geometry, size.columns, size.rows);
}

class SpinIce {
 public:
  static squarc::Description describe(const Json& parameters) {
    if (parameters.contains("H0") && parameters.at("encoder") == "angle_triangle") {
      throw InputError("the encoder 'angle_triangle' has no 'H0'. Remove it, or choose 'triangle' or 'rotate'.");
    }
    const std::vector<Magnet> magnets = magnets_of(parameters);
    check_spacing(magnets, parameters.at("neighbor_distance"));
    squarc::Description description{.outputs = magnets.size(), .snapshots = true, .places = true};
    if (parameters.contains("pool")) {
      const Grid pool(parameters.at("pool"));
      description.outputs = pool.columns * pool.rows;
    }
    if (parameters.at("input") == "binary") description.levels = {-1, 1};
    for (const char* name : {"H", "H0", "phi", "phi0", "alpha", "hc", "disorder"}) {
      if (parameters.contains(name)) description.genes.push_back({name});
    }
    description.genes.push_back(parameters.contains("thresholds") ? squarc::Gene{"thresholds", {magnets.size()}}
                                                                  : squarc::Gene{"seed", {}, "seed"});
    return description;
  }

  SpinIce(const Json& parameters, std::size_t /*inputs*/)
      : magnets_(magnets_of(parameters)),
        ice_(magnets_, parameters.at("neighbor_distance"),
             {parameters.at("sw_b"), parameters.at("sw_c"), parameters.at("sw_beta"), parameters.at("sw_gamma")},
             parameters.at("flip_limit")),
        encoder_(parameters.at("encoder"), parameters.at("timesteps")) {
    if (!parameters.contains("pool")) return;
    const Grid pool(parameters.at("pool"));
    pooling_.emplace(magnets_, pool.columns, pool.rows);
  }

  void configure(const squarc::Genes& genes, const squarc::Context& /*context*/) {
    // The schema leaves each encoder only the genes that it uses.
    const auto gene_or = [&](const char* name, double otherwise) { return genes.has(name) ? genes[name] : otherwise; };
    const double phi = gene_or("phi", 0);
    encoder_.configure({gene_or("H0", genes["H"]), genes["H"]}, {gene_or("phi0", phi), phi});
    if (genes.has("thresholds")) {
      ice_.configure(genes["alpha"], genes.array("thresholds"));
    } else {
      const auto seed = static_cast<std::uint64_t>(genes["seed"]);
      ice_.configure(genes["alpha"], draw_thresholds(magnets_.size(), genes["hc"], genes["disorder"], seed));
    }
  }

  void reset() { ice_.reset(); }

  void step(std::span<const double> input, std::span<double> output) {
    for (const Vector2 field : encoder_.cycle(input[0])) ice_.relax(field);
    read(ice_.spins(), output);
  }

  // A bit for each magnet, whether or not the outputs are pooled.
  [[nodiscard]] std::size_t snapshot_length() const { return (magnets_.size() + 7) / 8; }

  void save(std::span<unsigned char> bytes) const {
    const auto spins = ice_.spins();
    std::ranges::fill(bytes, 0);
    for (std::size_t magnet = 0; magnet < spins.size(); ++magnet) {
      bytes[magnet / 8] |= static_cast<unsigned>(spins[magnet] > 0) << (magnet % 8);
    }
  }

  void restore(std::span<const unsigned char> bytes) {
    restored_.resize(magnets_.size());
    for (std::size_t magnet = 0; magnet < restored_.size(); ++magnet) {
      restored_[magnet] = (bytes[magnet / 8] & (1U << (magnet % 8))) == 0 ? -1 : 1;
    }
    ice_.set_spins(restored_);
  }

  void read_rest(std::span<double> output) const { read(std::vector<std::int8_t>(magnets_.size(), 1), output); }

  void locate(std::span<double> places) const {
    constexpr double arrow_length = 0.8;  // lattice spacings
    for (std::size_t channel = 0; 4 * channel < places.size(); ++channel) {
      const Vector2 at = pooling_ ? pooling_->centres()[channel] : magnets_[channel].position;
      const Vector2 axis = pooling_ ? Vector2{} : direction(magnets_[channel].degrees);
      std::ranges::copy(std::array{at.x, at.y, arrow_length * axis.x, arrow_length * axis.y}, &places[4 * channel]);
    }
  }

 private:
  void read(std::span<const std::int8_t> spins, std::span<double> output) const {
    if (pooling_) {
      pooling_->average(spins, output);
    } else {
      std::ranges::copy(spins, output.begin());
    }
  }

  std::vector<Magnet> magnets_;
  Ice ice_;
  FieldEncoder encoder_;
  std::optional<Pooling> pooling_;
  std::vector<std::int8_t> restored_;  // scratch
};

}  // namespace
}  // namespace spin_ice

// Results are the same with every vector instruction set, so it names no platform.
SQUARC_PLUGIN(squarc::substrate<spin_ice::SpinIce>(
    {"spin_ice", "1", "Artificial spin ice: coupled nanomagnets in a driving field", spin_ice::schema}))
