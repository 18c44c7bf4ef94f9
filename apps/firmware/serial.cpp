#include "serial.hpp"

#include <avr/interrupt.h>

#include "squarc/board/protocol.hpp"

namespace serial {
namespace {

// One side is an interrupt. The indices wrap by themselves, and each has one writer.
class Ring {
 public:
  bool empty() const { return head_ == tail_; }
  bool full() const { return static_cast<uint8_t>(head_ + 1) == tail_; }

  void push(uint8_t byte) {
    const uint8_t head = head_;
    bytes_[head] = byte;
    head_ = head + 1;
  }

  uint8_t pop() {
    const uint8_t tail = tail_;
    const uint8_t byte = bytes_[tail];
    tail_ = tail + 1;
    return byte;
  }

 private:
  board::Array<volatile uint8_t, 256> bytes_;
  volatile uint8_t head_;
  volatile uint8_t tail_;
};

Ring incoming;
Ring outgoing;

}  // namespace

void begin() {
  UCSR0A = 0;  // the boot loader leaves double speed on
  UBRR0 = (F_CPU / 16 / board::baud_rate) - 1;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
}

bool waiting() { return !incoming.empty(); }
uint8_t read() { return incoming.pop(); }

void send(board::FrameWriter& frame) {
  const uint8_t* byte = frame.bytes();
  for (uint8_t left = frame.finish(); left > 0; --left) {
    while (outgoing.full()) {
    }
    outgoing.push(*byte++);
    UCSR0B |= _BV(UDRIE0);
  }
}

// A byte that finds no room is lost, and its frame fails the check.
ISR(USART0_RX_vect) {
  const uint8_t byte = UDR0;
  if (!incoming.full()) incoming.push(byte);
}

ISR(USART0_UDRE_vect) {
  if (outgoing.empty()) {
    UCSR0B &= ~_BV(UDRIE0);
  } else {
    UDR0 = outgoing.pop();
  }
}

}  // namespace serial
