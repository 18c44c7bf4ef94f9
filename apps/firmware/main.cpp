// Firmware of the electrode board, for the Arduino Mega 2560: takes the host's messages, and grounds on any doubt.
#include <avr/interrupt.h>
#include <avr/sleep.h>

#include "converters.hpp"
#include "pins.hpp"
#include "player.hpp"
#include "serial.hpp"

namespace {

using board::Condition;
using board::Kind;

constexpr uint8_t beat_ms = 20;
constexpr uint8_t beats_between_statuses = 100 / beat_ms;
constexpr uint8_t beats_of_silence = board::silence_limit_ms / beat_ms;

// During a play, since the host's last message; otherwise, since the last status.
volatile uint8_t beats;

Condition condition;
uint8_t tag;
board::FrameReader message;
board::FrameWriter status;

void send_status() {
  board::begin_message(status, Kind::status, tag);
  for (const uint8_t letter : board::signature.items) status.put8(letter);
  status.put8(board::protocol_version);
  status.put8(static_cast<uint8_t>(condition));
  serial::send(status);
  beats = 0;
}

// The first fault stands until the next `ground` or `start`.
void note(Condition outcome) {
  if (outcome == Condition::armed || condition > Condition::finished) return;
  if (condition == Condition::armed) player::ground();
  condition = outcome;
  send_status();
}

void obey() {
  const Kind kind = message.left() >= 2 ? static_cast<Kind>(message.get8()) : Kind::none;
  const uint8_t its_tag = message.get8();
  if (kind == Kind::ground || kind == Kind::start) {
    player::ground();
    tag = its_tag;
    condition = kind == Kind::start ? player::arm(message, tag) : Condition::idle;
    send_status();
  } else if (kind != Kind::drive) {
    note(Condition::bad_message);
  } else if (its_tag != tag || condition == Condition::idle) {
    note(Condition::out_of_order);
  } else if (condition == Condition::armed) {
    beats = 0;
    note(player::enqueue(message));
  }
  if (condition == Condition::armed) note(player::begin_when_supplied());
}

// Takes bytes up to the end of a frame, unless the clock calls first.
void listen() {
  board::Arrival arrival = board::Arrival::nothing;
  while (arrival == board::Arrival::nothing && serial::waiting() && !player::due()) {
    arrival = message.take(serial::read());
  }
  if (arrival == board::Arrival::message) obey();
  if (arrival == board::Arrival::damage) note(Condition::damaged_frame);
}

// The instruction after `sei` always runs, so an interrupt cannot slip in before the sleep.
void sleep_until_needed() {
  cli();
  const bool needed = player::due() || serial::waiting();
  if (needed) {
    sei();
  } else {
    sei();
    sleep_cpu();
  }
}

void begin() {
  pins::begin();
  condition = bit_is_set(MCUSR, WDRF) ? Condition::watchdog_restarted : Condition::restarted;
  MCUSR = 0;
  WDTCSR = _BV(WDCE) | _BV(WDE);              // unlocks it for four cycles
  WDTCSR = _BV(WDE) | _BV(WDP1) | _BV(WDP0);  // 125 ms
  player::ground();
  converters::begin();
  serial::begin();
  OCR3A = (1000U * beat_ms / board::microseconds_per_tick) - 1;
  TIMSK3 = _BV(OCIE3A);
  TCCR3B = _BV(WGM32) | _BV(CS31) | _BV(CS30);
  sleep_enable();
  sei();
}

}  // namespace

ISR(TIMER3_COMPA_vect) { beats = beats + 1; }

int main() {
  begin();
  while (true) {
    asm volatile("wdr");  // feeds the watchdog; clang cannot parse <avr/wdt.h>
    if (player::playing() && beats >= beats_of_silence) {
      note(Condition::host_silent);
    } else if (player::due()) {
      note(player::work());
    } else if (!player::playing() && beats >= beats_between_statuses) {
      send_status();
    } else if (serial::waiting()) {
      listen();
    } else {
      sleep_until_needed();
    }
  }
}
