// The linear control: channel c is the input of first + c steps ago.
#include <algorithm>

#include "squarc/substrate.hpp"

namespace {

constexpr const char* schema = R"({"properties": {
  "first": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 1, "unit": "steps",
            "description": "The shortest delay; 0 is the input itself"},
  "last": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 10, "unit": "steps",
           "description": "The longest delay"}
}})";

class DelayTaps {
 public:
  static squarc::Description describe(const squarc::Json& parameters) {
    const std::size_t first = parameters.at("first");
    const std::size_t last = parameters.at("last");
    if (last < first) throw squarc::InputError("'last' is below 'first'. Raise 'last' or lower 'first'.");
    return {.outputs = last - first + 1};
  }

  DelayTaps(const squarc::Json& parameters, std::size_t /*inputs*/)
      : first_(parameters.at("first")), history_(parameters.at("last").get<std::size_t>() + 1) {}

  void configure(const squarc::Genes& /*genes*/, const squarc::Context& /*context*/) {}

  void reset() { std::ranges::fill(history_, 0); }

  void step(std::span<const double> input, std::span<double> output) {
    std::shift_right(history_.begin(), history_.end(), 1);
    history_.front() = input.front();
    std::ranges::copy(std::span(history_).subspan(first_), output.begin());
  }

 private:
  std::size_t first_;
  std::vector<double> history_;  // by delay
};

}  // namespace

SQUARC_PLUGIN(squarc::substrate<DelayTaps>({"delay_taps", "1", "Delayed copies of the input: the linear control",
                                            schema}))
