#include "kernel.hpp"

#include <algorithm>
#include <numbers>
#include <string>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it compiles this file once for each target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace esn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr Doubles doubles;
constexpr std::size_t width = hn::MaxLanes(doubles);

HWY_INLINE Vector all(double value) { return hn::Set(doubles, value); }
HWY_INLINE Vector load(const double* from) { return hn::LoadU(doubles, from); }
HWY_INLINE Vector load(const float* from) {
  return hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<float, Doubles>(), from));
}

// With x = k ln(2)/2 + r and tanh(r) = odd/even (a Padé approximant), the addition formula gives
// tanh(x) = ((2^k - 1) even + (2^k + 1) odd) / ((2^k + 1) even + (2^k - 1) odd). Relative error below 1e-15.
// It takes half the operations of Highway's own Tanh, and comes in two stages so that more vectors are in flight.
struct Reduced {
  Vector r;
  Vector power;  // 2^k
};

HWY_INLINE Reduced reduce(Vector x) {
  x = hn::Max(all(-20), hn::Min(all(20), x));   // tanh(20) rounds to 1
  const Vector rounder = all(0x1.8p52 + 1023);  // a sum with it holds k's exponent field in its low bits
  const Vector shifted = hn::MulAdd(x, all(2 / std::numbers::ln2), rounder);
  return {hn::NegMulAdd(hn::Sub(shifted, rounder), all(std::numbers::ln2 / 2), x),
          hn::BitCast(doubles, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), shifted)))};
}

HWY_INLINE Vector tanh(Reduced x) {
  const Vector square = hn::Mul(x.r, x.r);
  const Vector odd = hn::Mul(x.r, hn::MulAdd(hn::MulAdd(square, all(21), all(1260)), square, all(10395)));
  const Vector even = hn::MulAdd(hn::MulAdd(hn::Add(square, all(210)), square, all(4725)), square, all(10395));
  const Vector below = hn::Sub(x.power, all(1));
  const Vector above = hn::Add(x.power, all(1));
  return hn::Div(hn::MulAdd(below, even, hn::Mul(above, odd)), hn::MulAdd(above, even, hn::Mul(below, odd)));
}

template <std::size_t Vectors, class Stored>
HWY_INLINE void multiply_panel(std::size_t vectors, const Stored* HWY_RESTRICT weights, const double* HWY_RESTRICT x,
                               std::size_t columns, double* HWY_RESTRICT sums) {
  if constexpr (Vectors > 1) {
    if (vectors < Vectors) return multiply_panel<Vectors - 1>(vectors, weights, x, columns, sums);
  }
  std::array<Vector, Vectors> totals;
  for (Vector& total : totals) total = all(0);
  for (std::size_t column = 0; column < columns; ++column, weights += Vectors * width) {
    const Vector source = all(x[column]);
    for (std::size_t index = 0; index < Vectors; ++index) {
      totals[index] = hn::MulAdd(load(weights + (index * width)), source, totals[index]);
    }
  }
  for (std::size_t index = 0; index < Vectors; ++index) hn::StoreU(totals[index], doubles, sums + (index * width));
}

// Going `backwards` on every other step starts with the panels that are still in the cache.
template <class Stored>
void multiply(const DenseWeights<Stored>& weights, State& state, bool backwards) {
  const std::size_t count = weights.panels.size();
  for (std::size_t index = 0; index < count; ++index) {
    const Panel& panel = weights.panels[backwards ? count - 1 - index : index];
    multiply_panel<Panel::most_vectors>(panel.vectors, weights.values.get() + (panel.first_row * weights.columns),
                                        state.x.data(), weights.columns, &state.sums[panel.first_row]);
  }
}

void multiply(const SparseWeights& weights, State& state, bool /*backwards*/) {
  const double* x = state.x.data();
  double* sums = state.sums.data();
  std::size_t next = 0;
  for (const std::size_t end : weights.slice_ends) {
    std::array<double, SparseWeights::slice_rows> totals{};
    for (; next < end; ++next) {
      const SparseWeights::Entry& entry = weights.entries[next];
      for (std::size_t row = 0; row < totals.size(); ++row) totals[row] += entry.weight[row] * x[entry.column[row]];
    }
    for (const double total : totals) *sums++ = total;
  }
}

// Turns the sums W x into the new state, which also goes to `row`. Both are written in whole vectors.
template <Activation Kind>
void update(const Network& network, State& state, std::span<const double> input, double* HWY_RESTRICT row) {
  constexpr bool by_tanh = Kind == Activation::tanh || Kind == Activation::sigmoid;  // sigmoid = (1 + tanh(x/2)) / 2
  const std::size_t nodes = network.nodes;
  const squarc::MatrixView input_weights = network.input_weights;
  const double* HWY_RESTRICT bias = network.bias.data();
  double* HWY_RESTRICT sums = state.sums.data();
  double* HWY_RESTRICT x = state.x.data();

  const Vector scale = all(network.weight_scale);
  const Vector first_input = all(input[0]);
  for (std::size_t node = 0; node < nodes; node += width) {
    Vector drive = hn::MulAdd(load(input_weights.data + node), first_input, load(bias + node));
    for (std::size_t index = 1; index < input.size(); ++index) {
      drive = hn::MulAdd(load(&input_weights.row(index)[node]), all(input[index]), drive);
    }
    drive = hn::MulAdd(scale, load(sums + node), drive);
    if constexpr (by_tanh) {
      const Reduced reduced = reduce(Kind == Activation::sigmoid ? hn::Mul(drive, all(0.5)) : drive);
      drive = reduced.r;
      hn::StoreU(reduced.power, doubles, row + node);
    }
    hn::StoreU(drive, doubles, sums + node);
  }

  const Vector leak = all(network.leak);
  const Vector keep = all(1 - network.leak);
  for (std::size_t node = 0; node < nodes; node += width) {
    Vector fresh = load(sums + node);
    if constexpr (by_tanh) fresh = tanh({fresh, load(row + node)});
    if constexpr (Kind == Activation::sigmoid) fresh = hn::MulAdd(fresh, all(0.5), all(0.5));
    if constexpr (Kind == Activation::relu) fresh = hn::IfThenZeroElse(hn::Lt(fresh, all(0)), fresh);  // keeps NaN
    const Vector next = hn::MulAdd(leak, fresh, hn::Mul(keep, load(x + node)));
    hn::StoreU(next, doubles, x + node);
    hn::StoreU(next, doubles, row + node);
  }
}

template <class Packed>
void advance_with(const Packed& weights, const Network& network, State& state, squarc::MatrixView input,
                  double* states) {
  constexpr std::array updates{update<Activation::tanh>, update<Activation::sigmoid>, update<Activation::relu>,
                               update<Activation::identity>};
  const auto update_nodes = updates.at(static_cast<std::size_t>(network.activation));
  for (std::size_t step = 0; step < input.rows; ++step, states += network.nodes) {
    multiply(weights, state, step % 2 == 1);
    // A row's last vector may run over into rows that are yet to come, but not past the end.
    const bool fits = (input.rows - step) * network.nodes >= state.x.size();
    update_nodes(network, state, input.row(step), fits ? states : state.last_row.data());
    if (!fits) std::copy_n(state.x.data(), network.nodes, states);
  }
}

void advance_target(const Network& network, State& state, squarc::MatrixView input, double* states) {
  std::visit([&](const auto& weights) { advance_with(weights, network, state, input, states); }, network.weights);
}

std::size_t lanes_target() { return width; }

const char* name_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace esn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esn {

HWY_EXPORT(advance_target);
HWY_EXPORT(lanes_target);
HWY_EXPORT(name_target);

void advance(const Network& network, State& state, squarc::MatrixView input, double* states) {
  HWY_DYNAMIC_DISPATCH(advance_target)(network, state, input, states);
}

std::size_t lanes() { return HWY_DYNAMIC_DISPATCH(lanes_target)(); }

const char* vector_platform() {
  static const std::string name = std::string("Highway ") + HWY_DYNAMIC_DISPATCH(name_target)();
  return name.c_str();
}

}  // namespace esn
#endif
