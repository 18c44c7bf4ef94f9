// A material on the electrode board, through a serial port.
#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "array.hpp"
#include "board.hpp"
#include "squarc/substrate.hpp"

namespace electrodes {
namespace {

using squarc::InputError;
using squarc::Json;

constexpr const char* own_schema = R"json({
"required": ["port"],
"properties": {
  "port": {"type": "string",
    "description": "Absolute path of the board's serial port. One under /dev/serial/by-id survives replugging"},
  "sample_rate": {"type": "number", "minimum": 5, "maximum": 1329, "default": 250, "unit": "Hz",
    "description": "Steps each second: at most 1050 with 16 electrodes, and 298 with 64"},
  "rest_time": {"type": "number", "minimum": 0, "maximum": 3600, "default": 0.1, "unit": "s",
    "description": "How long every electrode is grounded before each signal"},
  "timeout": {"type": "number", "minimum": 0.5, "maximum": 600, "default": 5, "unit": "s",
    "description": "How long to wait for the board. Opening the port restarts it, which takes a second or two"},
  "retries": {"type": "integer", "minimum": 0, "maximum": 100, "default": 3,
    "description": "Times that one signal is played again after a fault, before the run stops"}
}})json";

constexpr double ticks_per_second = 1e6 / board::microseconds_per_tick;

Clock::duration duration(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

BoardSettings read_settings(const Json& parameters) {
  const std::filesystem::path port = parameters.at("port").get<std::string>();
  if (!port.is_absolute()) throw InputError("'port' must be an absolute path, such as /dev/ttyACM0.");
  std::error_code error;
  const std::filesystem::path device = std::filesystem::weakly_canonical(port, error);
  if (error) throw InputError(fmt::format("cannot follow '{}': {}. Correct 'port'.", port.string(), error.message()));

  const std::uint8_t size = parameters.at("size");
  const double rate = parameters.at("sample_rate");
  const double highest_rate = std::floor(ticks_per_second / board::shortest_period_ticks(size));
  if (rate > highest_rate) {
    throw InputError(fmt::format("the board samples {} electrodes at {:.0f} Hz at most. Lower 'sample_rate' or 'size'.",
                                 size, highest_rate));
  }
  return {device, static_cast<std::uint16_t>(std::lround(ticks_per_second / rate)),
          duration(parameters.at("rest_time")), duration(parameters.at("timeout")), parameters.at("retries")};
}

class ElectrodeBoard : public ElectrodeArray {
 public:
  static squarc::Description describe(const Json& parameters) {
    squarc::Description description = ElectrodeArray::describe(parameters);
    description.exclusive_resource = read_settings(parameters).port;
    return description;
  }

  ElectrodeBoard(const Json& parameters, std::size_t /*inputs*/)
      : ElectrodeArray(parameters, std::make_unique<Board>(read_settings(parameters))) {}
};

const char* schema() {
  static const std::string text = with_shared_schema(own_schema);
  return text.c_str();
}

}  // namespace
}  // namespace electrodes

SQUARC_PLUGIN(squarc::substrate<electrodes::ElectrodeBoard>(
    {"electrode_board", "1", "A material on the electrode board, through a serial port", electrodes::schema()}))
