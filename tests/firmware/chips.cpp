#include "chips.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace {

enum Pin : std::uint8_t { shift_in = 1, sclk = 2, pclk = 4, rclk = 8, oe = 16, sync_n = 32, ldac = 64, clr = 128 };

constexpr std::uint64_t cycles_at_20_khz = 800;

}  // namespace

std::uint8_t Ad5372::transfer(std::uint8_t byte) {
  word_ = (word_ << 8U) | byte;
  return ++bytes_ <= 3 ? static_cast<std::uint8_t>(answer_ >> (8 * (3 - bytes_))) : 0;
}

bool Ad5372::deselect() {
  const std::uint32_t mode = word_ >> 22U;
  const std::uint32_t address = (word_ >> 16U) & 0x3FU;
  const auto data = static_cast<std::uint16_t>(word_);
  answer_ = 0;
  if (bytes_ != 3) return false;
  if (mode == 3 && address >= 8 && address < 40) {
    inputs_.at(address - 8) = data;
  } else if (mode == 0 && (address == 2 || address == 3)) {
    offsets_.at(address - 2) = data & 0x3FFFU;
  } else if (mode == 0 && address == 5 && (data == 0x8100 || data == 0x8180)) {
    answer_ = offsets_.at(data == 0x8100 ? 0 : 1);
  } else {
    return word_ == 0;
  }
  return true;
}

// 4 * reference * (code - 4 * offset) / 2^16, with 5 V. The first offset serves the first 8 outputs.
double Ad5372::volts(std::size_t output) const {
  return 20.0 * (outputs_.at(output) - (4 * offsets_.at(output < 8 ? 0 : 1))) / 65536;
}

void Ads8688::select(double volts) {
  const double full_scale = 20.48 / (1U << ranges_.at(channel_));
  code_ = static_cast<std::uint16_t>(std::clamp(std::round(65536 * volts / full_scale) + 32768, 0.0, 65535.0));
  command_ = 0;
  bytes_ = 0;
}

std::uint8_t Ads8688::transfer(std::uint8_t byte) {
  if (++bytes_ <= 2) {
    command_ = static_cast<std::uint16_t>((command_ << 8U) | byte);
    return 0;
  }
  if (range_index() < ranges_.size()) {
    if ((command_ & 0x100U) != 0) ranges_.at(range_index()) = command_ & 0x3U;
    return ranges_.at(range_index());
  }
  return static_cast<std::uint8_t>(bytes_ == 3 ? code_ >> 8U : code_);
}

bool Ads8688::deselect() {
  if (range_index() < ranges_.size()) return bytes_ == 3;
  channel_ = (command_ >> 10U) & 7U;
  return bytes_ == 4 && (command_ & 0xE3FFU) == 0xC000;
}

Chips::Chips(const Conductances& conductances) : conductances_(conductances) {
  std::mt19937 random(1);
  for (std::size_t bit = 0; bit < crosspoints_.size(); ++bit) crosspoints_[bit] = random() % 2 == 0;
  for (std::size_t bit = 0; bit < off_ground_.size(); ++bit) off_ground_[bit] = random() % 2 == 0;
  shifted_ = ~crosspoints_;
}

bool Chips::grounded() const { return (control_ & oe) != 0 || off_ground_.none(); }

void Chips::require(bool holds, const char* violation) {
  if (!holds) violations_.insert(violation);
}

std::uint8_t Chips::transfer(std::uint8_t byte, bool mode_1) {
  const auto selected = static_cast<std::uint8_t>(~selects_);
  const bool to_outputs = (control_ & sync_n) == 0;
  require(mode_1, "SPI in the wrong mode");
  require(std::popcount(selected) + (to_outputs ? 1 : 0) == 1, "not one chip selected");
  if (to_outputs) return outputs_.transfer(byte);
  return selected == 0 ? 0xFF : inputs_.at(std::countr_zero(selected)).transfer(byte);
}

void Chips::set_pins(std::uint8_t selects, std::uint8_t control, std::uint64_t cycle) {
  const bool in_reset = selects == resting_selects && control == resting_control && (control_ & clr) != 0;
  for (std::size_t chip = 0; selects != selects_ && chip < inputs_.size(); ++chip) {
    if ((((selects ^ selects_) >> chip) & 1U) == 0) continue;
    Ads8688& input = inputs_.at(chip);
    if (((selects >> chip) & 1U) != 0) {
      require(input.deselect() || in_reset, "a bad frame for an ADS8688");
      continue;
    }
    input.select(volts_.at((8 * chip) + input.channel()));
    if (grounded()) continue;
    Play& play = plays_.back();
    play.earliest_reading = std::min(play.earliest_reading, cycle - play.steps.back());
    play.latest_reading = std::max(play.latest_reading, cycle - play.steps.back());
  }
  selects_ = selects;
  if ((control & ~control_ & sync_n) != 0) require(outputs_.deselect() || in_reset, "a bad word for the AD5372");
  if (control != control_) set_control(control, cycle);
  if (selects != resting_selects || (control & sync_n) == 0) return;
  if (std::exchange(outputs_fail_, false)) outputs_ = {};
  if (std::exchange(inputs_fail_, false)) inputs_ = {};
}

void Chips::set_control(std::uint8_t control, std::uint64_t cycle) {
  const bool was_grounded = grounded();
  const unsigned rose = control & ~control_;
  const unsigned fell = control_ & ~control;
  control_ = control;
  if ((rose & sclk) != 0) clock_bit(cycle);
  if ((fell & pclk) != 0) latch_crosspoints(cycle);
  if ((rose & rclk) != 0) off_ground_ = (shifted_ & decltype(shifted_)(UINT64_MAX)).to_ullong();
  if ((fell & sync_n) != 0) outputs_.select();
  const bool loaded = (fell & ldac) != 0 && (control & clr) != 0;
  if (loaded) outputs_.load();
  if (((rose | fell) & (pclk | rclk | oe | clr)) != 0 || loaded) settle();
  if (grounded()) return;
  if (was_grounded) plays_.push_back({roles_, {}});
  if (was_grounded || loaded) plays_.back().steps.push_back(cycle);
}

void Chips::clock_bit(std::uint64_t cycle) {
  shifted_ <<= 1;
  shifted_[0] = (control_ & shift_in) != 0;
  fresh_bits_ = cycle - last_clock_ > cycles_at_20_khz ? 1 : fresh_bits_ + 1;
  last_clock_ = cycle;
}

// The first bit of 256, for Y15 and X15, has travelled furthest.
void Chips::latch_crosspoints(std::uint64_t cycle) {
  require(fresh_bits_ >= shifted_.size() && cycle - last_clock_ <= cycles_at_20_khz, "crosspoint bits have decayed");
  crosspoints_ = shifted_;
  for (std::size_t electrode = 0; electrode < electrode_count; ++electrode) {
    require(feeds(electrode).count() <= 1, "outputs joined");
  }
}

std::bitset<16> Chips::feeds(std::size_t electrode) const {
  std::bitset<16> outputs;
  for (std::size_t x = 0; x < outputs.size(); ++x) outputs[x] = crosspoints_[(16 * electrode) + x];
  return outputs;
}

void Chips::settle() {
  roles_.assign(electrode_count, 'g');
  volts_ = {};
  for (std::size_t electrode = 0; electrode < electrode_count; ++electrode) {
    const std::bitset<16> outputs = feeds(electrode);
    const bool enabled = (control_ & clr) != 0;
    require(outputs.count() <= 1 || !enabled, "outputs joined");
    if (grounded() || !off_ground_[electrode]) continue;
    roles_[electrode] = outputs.none() ? 'r' : 'd';
    if (outputs.none() || !enabled) continue;
    volts_[electrode] = outputs_.volts((16 * (electrode / 32)) + std::countr_zero(outputs.to_ulong()));
    highest_volts_ = std::max(highest_volts_, std::abs(volts_[electrode]));
  }
  // Gauss-Seidel: no current gathers at a floating electrode.
  for (double change = 1; change > 1e-7;) {
    change = 0;
    for (std::size_t electrode = 0; electrode < electrode_count; ++electrode) {
      if (roles_[electrode] != 'r') continue;
      const Volts& row = conductances_[electrode];
      const double before = std::exchange(volts_[electrode], 0);
      volts_[electrode] =
          std::transform_reduce(row.begin(), row.end(), volts_.begin(), 0.0) / std::reduce(row.begin(), row.end());
      change = std::max(change, std::abs(volts_[electrode] - before));
    }
  }
}
