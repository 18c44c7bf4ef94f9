#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/terminal/output.hpp"
#include "core/pipeline/json_file.hpp"
#include "core/substrate/reservoir.hpp"
#include "squarc/variation.hpp"

namespace squarc {
namespace {

constexpr std::size_t chunk_rows = 1024;  // bounds the memory for states

void check_input(MatrixView input, const Substrate& substrate, const Place& place) {
  if (input.columns < substrate.inputs() || input.columns > substrate.most_inputs()) {
    place.fail(
        fmt::format("has {} columns, but the substrate takes from {} to {} inputs. Give a column for each input.",
                    input.columns, substrate.inputs(), substrate.most_inputs()));
  }
  if (input.columns > substrate.inputs()) fmt::print(stderr, "Each of the {} columns is an input.\n", input.columns);
  const std::vector<double>& levels = substrate.device().levels;
  if (levels.empty()) return;
  const auto values = input.values();
  const auto stray =
      std::ranges::find_if(values, [&](double value) { return !std::ranges::binary_search(levels, value); });
  if (stray != values.end()) {
    const auto row = (static_cast<std::size_t>(stray - values.begin()) / input.columns) + 1;
    place.fail(fmt::format("data row {} holds {}, but the substrate takes only {}. Encode the input with those.", row,
                           *stray, fmt::join(levels, ", ")));
  }
}

}  // namespace

void simulate(const std::string& substrate_file, const std::string& input_file, std::uint64_t seed) {
  const Catalogue catalogue = Catalogue::installed();
  const Substrate substrate(resolve_component(read_json_file(substrate_file), "substrate", catalogue, {substrate_file},
                                              std::filesystem::path(substrate_file).parent_path()));
  const Matrix input = read_input_series(input_file);
  check_input(input, substrate, {input_file});

  Random random(derive_seed(seed, "genome"));
  Reservoir reservoir(substrate, input.columns());
  reservoir.configure(random_genome(substrate.layout(), random), derive_seed(seed, "noise"), 0);
  reservoir.reset();

  CsvWriter csv;
  const std::size_t channels = substrate.device().channels;
  for (std::size_t channel = 0; channel < channels; ++channel) csv.raw(fmt::format("x{}", channel));
  csv.end_row();
  const std::size_t rows_at_once = substrate.steppable() ? chunk_rows : input.rows();
  Matrix states;
  for (std::size_t first = 0; first < input.rows(); first += rows_at_once) {
    states.resize(std::min(rows_at_once, input.rows() - first), channels);
    reservoir.run(input.view().slice(first, states.rows()), states.data());
    for (std::size_t row = 0; row < states.rows(); ++row) {
      for (const double value : states.row(row)) csv.number(value);
      csv.end_row();
    }
  }
}

}  // namespace squarc
