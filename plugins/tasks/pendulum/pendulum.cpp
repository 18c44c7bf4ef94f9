// Vibe's balancing task (7.4): imitate a regulator, then take its place.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "schema.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/numerics/kernels.hpp"
#include "squarc/plugin.hpp"
#include "teacher.hpp"

namespace pendulum {
namespace {

using squarc::Figure;
using squarc::Json;

std::string variable_name(const Cart& cart, std::size_t variable) {
  const bool is_rate = variable >= cart.coordinates();
  const std::size_t link = variable % cart.coordinates();
  if (link == 0) return is_rate ? "speed" : "position";
  return (is_rate ? "rate" : "angle") + std::to_string(link);
}

// The states of a closed-loop trial until it ends or falls, and the force applied in each.
struct Trace {
  std::vector<State> states;
  std::vector<double> forces;
};

void draw(const Cart& cart, const Trace& trace, std::vector<Figure>& figures) {
  Figure places{"Shortest balancing trial", "time (s)", "m or rad"};
  Figure rates{"Speeds in that trial", "time (s)", "m/s or rad/s"};
  std::vector<double> times(trace.states.size());
  for (std::size_t step = 0; step < times.size(); ++step) times[step] = step * cart.period;
  for (std::size_t variable = 0; variable < cart.variables(); ++variable) {
    squarc::Series series{.name = variable_name(cart, variable), .x = times};
    for (const State& state : trace.states) series.y.push_back(state[variable]);
    (variable < cart.coordinates() ? places : rates).series.push_back(std::move(series));
  }
  figures.push_back(std::move(places));
  figures.push_back(std::move(rates));
  figures.push_back({"Force in that trial", "time (s)", "N", {{.name = "force", .x = times, .y = trace.forces}}});
}

Teacher teacher_of(const Json& parameters) {
  const Cart cart{parameters.at("links"), parameters.at("length"), parameters.at("mass"), parameters.at("gravity"),
                  parameters.at("period")};
  return {cart,
          Regulator(cart, parameters.at("force_cost")),
          {parameters.at("train_position"), parameters.at("train_angle")},
          parameters.at("keep")};
}

class Pendulum : public squarc::DatasetTask {
 public:
  explicit Pendulum(const Json& parameters)
      : teacher_(teacher_of(parameters)),
        splits_{0, parameters.at("train"), parameters.at("validation"), parameters.at("test")},
        test_start_{parameters.at("test_position"), parameters.at("test_angle")},
        steps_(std::lround(parameters.at("duration").get<double>() / teacher_.cart.period)),
        hold_(parameters.at("hold")) {}

 private:
  [[nodiscard]] squarc::Dataset make(std::uint64_t seed) const override {
    squarc::Dataset data{splits_, teacher_.demonstrate(splits_, seed), {splits_.rows(), 1}, {}};
    data.form = {.outputs = {"force"}, .independent_rows = true, .hold = hold_, .closed_loop = true};
    data.examined = {"balanced", "seconds_upright"};
    const squarc::ColumnSummary summary = squarc::summarise_columns(splits_.train_rows(data.inputs));
    for (const double peak : summary.peaks) {
      data.form.columns.push_back({variable_name(teacher_.cart, data.form.columns.size()), -peak, peak});
    }
    squarc::scale_inputs(data.inputs, data.form.columns);
    // For the state as it is played. The force for an unclipped one could not be learnt, and would mislead validation.
    for (std::size_t row = 0; row < splits_.rows(); ++row) {
      State state{};
      std::ranges::transform(data.inputs.row(row), summary.peaks, state.begin(), std::multiplies<>());
      data.targets(row, 0) = teacher_.regulator.force(state);
    }
    return data;
  }

  std::vector<double> examine(const squarc::Trained& trained, std::vector<Figure>* figures) const override {
    const Cart& cart = teacher_.cart;
    const std::size_t trials = std::size_t{1} << cart.coordinates();
    double balanced = 0;
    double seconds = 0;
    Trace shortest;
    for (std::size_t signs = 0; signs < trials; ++signs) {
      State start{};
      for (std::size_t index = 0; index < cart.coordinates(); ++index) {
        start[index] = (index == 0 ? test_start_.cart : test_start_.angle) * ((signs >> index) % 2 == 0 ? 1 : -1);
      }
      Trace trace = balance(trained, start);
      const std::size_t survived = trace.states.size() - 1;
      if (survived == steps_) ++balanced;
      seconds += survived * cart.period;
      if (signs == 0 || trace.states.size() < shortest.states.size()) shortest = std::move(trace);
    }
    if (figures) draw(cart, shortest, *figures);
    return {balanced / trials, seconds / trials};
  }

  [[nodiscard]] Trace balance(const squarc::Trained& trained, State state) const {
    const Cart& cart = teacher_.cart;
    squarc::Matrix input(1, cart.variables());
    squarc::Matrix force;
    Trace trace;
    while (trace.states.size() <= steps_ && !cart.has_fallen(state)) {
      std::copy_n(state.begin(), cart.variables(), input.data());
      squarc::scale_inputs(input, trained.form.columns);
      squarc::predict(trained.model, trained.subject.run(input), force);
      trace.states.push_back(state);
      trace.forces.push_back(force(0, 0));
      state = cart.advance(state, force(0, 0));
    }
    return trace;
  }

  Teacher teacher_;
  squarc::Splits splits_;
  Offsets test_start_;
  std::size_t steps_;  // of a closed-loop trial
  std::size_t hold_;
};

}  // namespace
}  // namespace pendulum

SQUARC_PLUGIN(squarc::component<squarc::Task, pendulum::Pendulum>(
    {"pendulum", "1", "Imitate a regulator, then balance inverted pendulums on a cart", pendulum::schema,
     squarc::blas_platform()}))
