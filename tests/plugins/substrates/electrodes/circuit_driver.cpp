// The circuit solver for Python. It reads a JSON request and prints a JSON answer.
//   {"parameters": ...}                      the circuit of electrode_model, and its parameters with their defaults
//   {"circuit", "connections", "volts", ...} the voltages on the electrodes after each step, and the CPU time
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "array.hpp"
#include "housing.hpp"
#include "model_schema.hpp"
#include "transient.hpp"

namespace electrodes {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Junction, from, to, linear, quadratic, cubic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diode, from, to, saturation, thermal, resistance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Circuit, capacitances, junctions, diodes)
NLOHMANN_JSON_SERIALIZE_ENUM(Connection, {{Connection::read, "read"},
                                          {Connection::driven, "driven"},
                                          {Connection::grounded, "grounded"}})

namespace {

using nlohmann::json;

json build(json parameters) {
  const json schema = json::parse(with_shared_schema(model_schema));
  for (const auto& [name, property] : schema.at("properties").items()) {
    if (property.contains("default")) parameters.emplace(name, property.at("default"));
  }
  return {{"circuit", housing_circuit(parameters)}, {"parameters", parameters}};
}

json solve(const json& request) {
  const Circuit circuit = request.at("circuit");
  const std::vector<Connection> connections = request.at("connections");
  const std::vector<std::vector<double>> volts = request.at("volts");
  const double seconds = request.at("seconds");
  std::vector<std::vector<double>> readings;
  const std::clock_t start = std::clock();
  Transient transient(circuit, connections, request.at("tolerance"));
  for (const std::vector<double>& driven : volts) {
    transient.hold(driven, seconds);
    std::vector<double>& row = readings.emplace_back(connections.size());
    for (std::size_t electrode = 0; electrode < row.size(); ++electrode) row[electrode] = transient.voltage(electrode);
  }
  return {{"cpu_seconds", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC}, {"readings", readings}};
}

}  // namespace
}  // namespace electrodes

int main() try {
  const auto request = nlohmann::json::parse(std::cin);
  std::cout << (request.contains("circuit") ? electrodes::solve(request) : electrodes::build(request.at("parameters")));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
