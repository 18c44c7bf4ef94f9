// Timer 1 marks two moments in each step. At its start an interrupt loads the staged outputs, free of jitter; then the
// last readings are sent and the next outputs staged. Shortly before its end the electrodes are read.
#include "player.hpp"

#include <avr/interrupt.h>
#include <util/delay_basic.h>

#include "converters.hpp"
#include "pins.hpp"
#include "serial.hpp"
#include "switches.hpp"

namespace player {
namespace {

using board::Array;
using board::Condition;
using board::Role;

// The time set aside for reading, with the serial interrupts at their busiest.
constexpr uint16_t ticks_per_reading = 5;
constexpr uint16_t spare_ticks = 64;

struct Plan {
  uint8_t tag;
  uint16_t period;  // ticks
  uint32_t steps;
  switches::Roles roles;
  uint8_t driven;
  uint8_t read;
  Array<uint8_t, 2 * board::outputs_per_half> outputs;           // of each driven electrode
  Array<converters::InputFrame, board::electrode_count> frames;  // that give each reading
};

struct Progress {
  uint32_t codes_to_come;
  uint16_t codes_received;  // modulo 2^16
  uint16_t queue_head;
  uint16_t queue_tail;
  uint16_t queued;
  uint32_t step;
  bool playing;
};

Plan plan;
Progress progress;
Array<int16_t, board::queue_codes> queue;
Array<uint16_t, board::electrode_count> readings;
board::FrameWriter sample;

volatile bool step_began;
volatile bool reading_due;
volatile bool step_done;
volatile bool missed;

// The host names no output. Each driven electrode gets the next free one of its half, so none can share a line.
bool assign_outputs(switches::Crosspoints& crosspoints) {
  Array<uint8_t, 2> taken{};
  for (uint8_t electrode = 0; electrode < board::electrode_count; ++electrode) {
    if (plan.roles[electrode] != Role::driven) continue;
    const uint8_t half = electrode / (board::electrode_count / 2);
    if (taken[half] == board::outputs_per_half) return false;
    crosspoints[electrode] = 1U << taken[half];
    plan.outputs[plan.driven++] = (half * board::outputs_per_half) + taken[half]++;
  }
  return true;
}

// Each reading's frame names the next electrode that is read on the same chip, going round.
void assign_frames() {
  for (uint8_t electrode = 0; electrode < board::electrode_count; ++electrode) {
    if (plan.roles[electrode] != Role::read) continue;
    const uint8_t first_of_chip = electrode - (electrode % converters::inputs_per_chip);
    uint8_t next = electrode;
    do {
      next = first_of_chip + ((next + 1U) % converters::inputs_per_chip);
    } while (plan.roles[next] != Role::read);
    plan.frames[plan.read++] = converters::frame_before(next);
  }
}

Condition check_converters(Condition if_sound) {
  if (!converters::outputs_prepared()) return Condition::no_output_converter;
  for (uint8_t electrode = 0; electrode < board::electrode_count; ++electrode) {
    if (plan.roles[electrode] == Role::read && !converters::input_prepared(electrode)) {
      return Condition::no_input_converter;
    }
  }
  return if_sound;
}

void read_electrodes() {
  for (uint8_t index = 0; index < plan.read; ++index) readings[index] = converters::read_input(plan.frames[index]);
}

void send_readings() {
  board::begin_message(sample, board::Kind::sample, plan.tag);
  sample.put16(static_cast<uint16_t>(progress.step));
  for (uint8_t index = 0; index < plan.read; ++index) sample.put16(readings[index]);
  serial::send(sample);
}

Condition stage_outputs(uint32_t step) {
  if (step == plan.steps) return Condition::armed;
  if (progress.queued < plan.driven) return Condition::starved;
  progress.queued -= plan.driven;
  for (uint8_t index = 0; index < plan.driven; ++index) {
    converters::stage_output(plan.outputs[index], queue[progress.queue_tail]);
    if (++progress.queue_tail == board::queue_codes) progress.queue_tail = 0;
  }
  // An AD5372 that has restarted has another offset, and would drive these codes past the limit.
  return converters::outputs_prepared() ? Condition::armed : Condition::no_output_converter;
}

void start_clock() {
  OCR1A = plan.period - 1;
  OCR1B = plan.period - spare_ticks - (ticks_per_reading * plan.read);
  TCNT1 = 0;
  TIFR1 = _BV(OCF1A) | _BV(OCF1B);
  TIMSK1 = _BV(OCIE1A) | _BV(OCIE1B);
  TCCR1A = 0;
  TCCR1B = _BV(WGM12) | _BV(CS11) | _BV(CS10);  // restarts at OCR1A; 16 MHz / 64
}

}  // namespace

void ground() {
  TIMSK1 = 0;
  TCCR1B = 0;
  pins::raise(pins::switch_disable);
  pins::lower(pins::output_enable);
  switches::route({}, {});
  progress = {};
  step_began = reading_due = step_done = missed = false;
}

Condition arm(board::FrameReader& start, uint8_t tag) {
  if (start.left() != 6 + board::electrode_count) return Condition::bad_message;
  plan = {};
  plan.tag = tag;
  plan.period = start.get16();
  plan.steps = static_cast<uint32_t>(start.get16()) << 16U;
  plan.steps |= start.get16();
  if (plan.steps == 0 || plan.steps > board::most_steps) return Condition::bad_message;
  for (Role& role : plan.roles.items) {
    role = static_cast<Role>(start.get8());
    if (role > Role::driven) return Condition::bad_message;
  }
  switches::Crosspoints crosspoints{};
  if (!assign_outputs(crosspoints)) return Condition::too_many_driven;
  assign_frames();
  // With nothing driven, a sample has one more reading than the bound allows for.
  const uint8_t in_use = plan.read + (plan.driven == 0 ? 1 : plan.driven);
  if (plan.period < board::shortest_period_ticks(in_use) || plan.period > board::longest_period_ticks) {
    return Condition::bad_period;
  }

  switches::route(plan.roles, crosspoints);
  converters::prepare_outputs();
  for (uint8_t electrode = 0; electrode < board::electrode_count; ++electrode) {
    if (plan.roles[electrode] == Role::read) converters::prepare_input(electrode);
  }
  progress.codes_to_come = plan.steps * plan.driven;
  return check_converters(Condition::armed);
}

Condition enqueue(board::FrameReader& drive) {
  if (drive.left() < 2 || drive.left() % 2 != 0) return Condition::bad_message;
  if (drive.get16() != progress.codes_received) return Condition::out_of_order;
  const uint8_t count = drive.left() / 2;
  if (count > board::codes_per_drive || count > progress.codes_to_come ||
      count > board::queue_codes - progress.queued) {
    return Condition::bad_message;
  }
  uint16_t head = progress.queue_head;
  for (uint8_t index = 0; index < count; ++index) {
    const auto code = static_cast<int16_t>(drive.get16());
    if (code > board::drive_code_limit || code < -board::drive_code_limit) return Condition::over_limit;
    queue[head] = code;
    if (++head == board::queue_codes) head = 0;
  }
  progress.queue_head = head;
  progress.queued += count;
  progress.codes_received += count;
  progress.codes_to_come -= count;
  return Condition::armed;
}

Condition begin_when_supplied() {
  const bool full = progress.queued > board::queue_codes - board::codes_per_drive;
  if (progress.playing || (progress.codes_to_come > 0 && !full)) return Condition::armed;
  progress.playing = true;
  read_electrodes();  // leaves each chip at its first channel
  const Condition staged = stage_outputs(0);
  if (staged != Condition::armed) return staged;
  pins::raise(pins::output_enable);  // while it is low, the AD5372 ignores a load
  pins::pulse_low(pins::output_load);
  _delay_loop_1(255);  // 48 microseconds, for the outputs to settle
  pins::lower(pins::switch_disable);
  start_clock();
  return stage_outputs(1);
}

bool playing() { return progress.playing; }
bool due() { return step_began || reading_due || missed; }

Condition work() {
  if (missed) return Condition::missed_sample;
  if (step_began) {
    step_began = false;
    send_readings();
    if (++progress.step == plan.steps) {
      ground();
      return check_converters(Condition::finished);
    }
    return stage_outputs(progress.step + 1);
  }
  if (reading_due) {
    reading_due = false;
    read_electrodes();
    step_done = true;
  }
  return Condition::armed;
}

ISR(TIMER1_COMPA_vect) {
  if (step_done && !missed) {
    pins::pulse_low(pins::output_load);
    step_done = false;
    step_began = true;
  } else {
    missed = true;
  }
}

ISR(TIMER1_COMPB_vect) { reading_due = true; }

}  // namespace player
