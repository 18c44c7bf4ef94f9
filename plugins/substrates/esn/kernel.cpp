#include "kernel.hpp"

#include <algorithm>
#include <numbers>
#include <string>

// Panels need vectors of a fixed size, which rules out SVE and RVV.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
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
// It takes half the operations of Highway's own Tanh.
HWY_INLINE Vector tanh(Vector x) {
  const Vector saturation = all(20);
  x = hn::Max(hn::Neg(saturation), hn::Min(saturation, x));
  const Vector rounder = all(0x1.8p52 + 1023);  // a sum with it holds k's exponent field in its low bits
  const Vector shifted = hn::MulAdd(x, all(2 / std::numbers::ln2), rounder);
  const Vector r = hn::NegMulAdd(hn::Sub(shifted, rounder), all(std::numbers::ln2 / 2), x);
  const Vector power = hn::BitCast(doubles, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), shifted)));
  const Vector square = hn::Mul(r, r);
  const Vector odd = hn::Mul(r, hn::MulAdd(hn::MulAdd(square, all(21), all(1260)), square, all(10395)));
  const Vector even = hn::MulAdd(hn::MulAdd(hn::Add(square, all(210)), square, all(4725)), square, all(10395));
  const Vector below = hn::Sub(power, all(1));
  const Vector above = hn::Add(power, all(1));
  return hn::Div(hn::MulAdd(below, even, hn::Mul(above, odd)), hn::MulAdd(above, even, hn::Mul(below, odd)));
}

template <Activation Kind>
HWY_INLINE Vector activate(Vector x) {
  if constexpr (Kind == Activation::tanh) return tanh(x);
  if constexpr (Kind == Activation::sigmoid) return hn::MulAdd(tanh(hn::Mul(x, all(0.5))), all(0.5), all(0.5));
  if constexpr (Kind == Activation::relu) return hn::IfThenZeroElse(hn::Lt(x, all(0)), x);  // keeps NaN
  return x;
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

template <Activation Kind>
void update(const Network& network, State& state, std::span<const double> input) {
  const Vector scale = all(network.weight_scale);
  const Vector leak = all(network.leak);
  const Vector keep = all(1 - network.leak);
  const squarc::MatrixView input_weights = network.input_weights;
  const double* HWY_RESTRICT bias = network.bias.data();
  const double* HWY_RESTRICT sums = state.sums.data();
  double* HWY_RESTRICT x = state.x.data();
  for (std::size_t node = 0, nodes = network.nodes; node < nodes; node += width) {
    Vector drive = load(bias + node);
    for (std::size_t index = 0; index < input.size(); ++index) {
      drive = hn::MulAdd(load(&input_weights.row(index)[node]), all(input[index]), drive);
    }
    const Vector fresh = activate<Kind>(hn::MulAdd(scale, load(sums + node), drive));
    hn::StoreU(hn::MulAdd(leak, fresh, hn::Mul(keep, load(x + node))), doubles, x + node);
  }
}

template <class Packed>
void advance_with(const Packed& weights, const Network& network, State& state, squarc::MatrixView input,
                  double* states) {
  constexpr std::array updates{update<Activation::tanh>, update<Activation::sigmoid>, update<Activation::relu>,
                               update<Activation::identity>};
  const auto update_nodes = updates.at(static_cast<std::size_t>(network.activation));
  for (std::size_t step = 0; step < input.rows; ++step) {
    multiply(weights, state, step % 2 == 1);
    update_nodes(network, state, input.row(step));
    states = std::copy_n(state.x.data(), network.nodes, states);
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
