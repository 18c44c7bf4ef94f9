#include "board.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "squarc/errors.hpp"

namespace electrodes {
namespace {

using board::Condition;

static_assert(board::drive_code_limit * board::volts_per_drive_code == voltage_limit);
static_assert(board::outputs_per_half == most_driven_in_half);

constexpr std::size_t ticks_between_messages = 20000 / board::microseconds_per_tick;  // far inside the silence limit

const char* explain(Condition condition) {
  switch (condition) {
    case Condition::restarted:
      return "the board was reset";
    case Condition::watchdog_restarted:
      return "the board hung, and its watchdog reset it";
    case Condition::damaged_frame:
    case Condition::out_of_order:
      return "a message to the board was damaged or lost";
    case Condition::host_silent:
    case Condition::starved:
      return "this computer fell behind the board";
    case Condition::missed_sample:
      return "the board missed a sample";
    case Condition::no_output_converter:
      return "the AD5372 does not answer, or has lost power";
    case Condition::no_input_converter:
      return "an ADS8688 does not answer, or has lost power";
    case Condition::bad_message:
    case Condition::over_limit:
    case Condition::too_many_driven:
    case Condition::bad_period:
      return "the board refused a message";
    default:
      return "a message from the board was damaged or lost";
  }
}

board::Role role_for(Connection connection) {
  if (connection == Connection::read) return board::Role::read;
  return connection == Connection::driven ? board::Role::driven : board::Role::grounded;
}

std::int16_t drive_code(double volts) {
  if (std::isnan(volts) || std::abs(volts) > voltage_limit) throw std::logic_error("a voltage is past the limit");
  return static_cast<std::int16_t>(std::lround(volts / board::volts_per_drive_code));
}

}  // namespace

Board::Board(BoardSettings settings) : settings_(std::move(settings)), link_(settings_.port, settings_.timeout) {}

void Board::play(std::span<const Connection> connections, squarc::MatrixView volts, squarc::Matrix& readings) {
  if (volts.rows > board::most_steps) {
    throw squarc::InputError(fmt::format("the board plays at most {} steps. Shorten the signal.", board::most_steps));
  }
  readings.resize(volts.rows, connections.size());
  if (volts.rows == 0) return;
  codes_.resize(volts.values().size());
  std::ranges::transform(volts.values(), codes_.begin(), drive_code);
  for (std::size_t attempts = 1;; ++attempts) {
    try {
      attempt(connections, readings);
      return;
    } catch (const Mishap& mishap) {
      if (attempts > settings_.retries) {
        send_ground();
        throw std::runtime_error(fmt::format("gave up on '{}' at attempt {}: {}. Check the board and its cable.",
                                             link_.path(), attempts, mishap.what()));
      }
      fmt::print(stderr, "{}: {}. Playing the signal again.\n", link_.path(), mishap.what());
    }
  }
}

void Board::attempt(std::span<const Connection> connections, squarc::Matrix& readings) {
  ground_and_rest();
  start(connections, readings.rows());
  const std::size_t driven = codes_.size() / readings.rows();
  std::size_t quiet_ticks = 0;
  sent_ = 0;
  for (std::size_t step = 0; step < readings.rows(); ++step) {
    if (send_codes(step * driven)) quiet_ticks = 0;
    if (quiet_ticks >= ticks_between_messages) {
      send_drive(0);
      quiet_ticks = 0;
    }
    receive_sample(step, connections, readings.row(step));
    quiet_ticks += settings_.period;
  }
  await(Condition::finished);  // the board has checked its converters again
}

void Board::send_ground() {
  link_.resynchronise();
  link_.compose(board::Kind::ground, ++tag_);
  link_.send();
}

// Whatever comes before the answer is the rest of an earlier attempt.
void Board::ground_and_rest() {
  // A board that gave no answer last time may be in its boot loader, where every byte prolongs the wait.
  if (std::exchange(answered_, false)) send_ground();
  const auto deadline = link_.deadline();
  for (Reply reply; reply.kind != Reply::Kind::status || reply.tag != tag_;) {
    reply = next_reply(deadline);
    if (reply.kind == Reply::Kind::status && reply.tag != tag_) {  // the message may have been lost
      link_.compose(board::Kind::ground, tag_);
      link_.send();
    }
  }
  answered_ = true;
  const auto rested = Clock::now() + settings_.rest;
  while (link_.receive(rested)) {
  }
}

void Board::start(std::span<const Connection> connections, std::size_t steps) {
  board::FrameWriter& message = link_.compose(board::Kind::start, ++tag_);
  message.put16(settings_.period);
  message.put16(static_cast<std::uint16_t>(steps >> 16U));
  message.put16(static_cast<std::uint16_t>(steps));
  for (std::size_t electrode = 0; electrode < board::electrode_count; ++electrode) {
    const Connection connection = electrode < connections.size() ? connections[electrode] : Connection::grounded;
    message.put8(static_cast<std::uint8_t>(role_for(connection)));
  }
  link_.send();
  await(Condition::armed);
}

// Fills the board's queue, given how many codes have left it. Returns whether it sent any.
bool Board::send_codes(std::size_t played) {
  const std::size_t before = sent_;
  while (sent_ < codes_.size()) {
    const std::size_t count = std::min<std::size_t>(board::codes_per_drive, codes_.size() - sent_);
    if (sent_ + count > played + board::queue_codes) break;
    send_drive(count);
  }
  return sent_ > before;
}

void Board::send_drive(std::size_t count) {
  board::FrameWriter& message = link_.compose(board::Kind::drive, tag_);
  message.put16(static_cast<std::uint16_t>(sent_));
  for (const std::int16_t code : std::span(codes_).subspan(sent_, count)) {
    message.put16(static_cast<std::uint16_t>(code));
  }
  link_.send();
  sent_ += count;
}

Reply Board::next_reply(Clock::time_point deadline) {
  const auto reply = link_.receive(deadline);
  if (!reply) throw Mishap("the board does not answer");
  return *reply;
}

void Board::await(Condition condition) {
  const auto deadline = link_.deadline();
  Reply reply = next_reply(deadline);
  while (reply.kind == Reply::Kind::status && reply.condition == Condition::idle) reply = next_reply(deadline);
  if (reply.kind != Reply::Kind::status || reply.tag != tag_ || reply.condition != condition) {
    throw Mishap(explain(reply.condition));
  }
}

void Board::receive_sample(std::size_t step, std::span<const Connection> connections, std::span<double> volts) {
  const auto deadline = link_.deadline();
  Reply reply = next_reply(deadline);
  while (reply.kind == Reply::Kind::status && reply.condition == Condition::armed) reply = next_reply(deadline);
  board::FrameReader& fields = link_.fields();
  if (reply.kind != Reply::Kind::sample || reply.tag != tag_ || fields.get16() != static_cast<std::uint16_t>(step) ||
      fields.left() != 2 * std::ranges::count(connections, Connection::read)) {
    throw Mishap(explain(reply.condition));
  }
  for (std::size_t electrode = 0; electrode < connections.size(); ++electrode) {
    const bool read = connections[electrode] == Connection::read;
    volts[electrode] = read ? static_cast<std::int16_t>(fields.get16()) * board::volts_per_reading_code : 0;
  }
}

}  // namespace electrodes
