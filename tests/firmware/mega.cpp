#include "mega.hpp"

#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace {

// Addresses in the data space.
enum Register : std::uint8_t {
  ddra = 0x21,
  porta = 0x22,
  ddrc = 0x27,
  portc = 0x28,
  spcr = 0x4C,
  spsr = 0x4D,
  spdr = 0x4E,
  ucsr0a = 0xC0,
  ubrr0 = 0xC4
};
constexpr std::uint8_t spi_done = 0x80;
constexpr std::uint64_t cycles_per_serial_byte = 10 * cycles_per_ms / 500;  // at 500 kbaud

Mega& mega(void* self) { return *static_cast<Mega*>(self); }

avr_uart_t* find_uart(avr_t* avr) {
  for (avr_io_t* io = avr->io_port; io != nullptr; io = io->next) {
    if (io->irq_ioctl_get == AVR_IOCTL_UART_GETIRQ('0')) return reinterpret_cast<avr_uart_t*>(io);
  }
  throw std::logic_error("no UART");
}

}  // namespace

Mega::Mega(const std::string& image, Chips& chips) : avr_(avr_make_mcu_by_name("atmega2560")), chips_(&chips) {
  avr_global_logger_set([](avr_t*, int, const char*, va_list) {});
  elf_firmware_t firmware{};
  if (elf_read_firmware(image.c_str(), &firmware) != 0) throw std::runtime_error("cannot read " + image);
  avr_init(avr_);
  firmware.frequency = 1000 * cycles_per_ms;
  avr_load_firmware(avr_, &firmware);
  avr_->sleep = [](avr_t*, avr_cycle_count_t) {};
  uart_ = find_uart(avr_);
  uart_->flags = 0;
  avr_irq_register_notify(
      uart_->io.irq + UART_IRQ_OUTPUT,
      [](avr_irq_t*, std::uint32_t byte, void* self) { mega(self).to_host += static_cast<char>(byte); }, this);
  auto& data_register = avr_->io[AVR_DATA_TO_IO(spdr)];
  data_register.w = {this,
                     [](avr_t*, avr_io_addr_t, std::uint8_t byte, void* self) { mega(self).start_transfer(byte); }};
  data_register.r = {this, [](avr_t*, avr_io_addr_t, void* self) { return mega(self).spi_answer_; }};
}

std::uint64_t Mega::cycle() const { return avr_->cycle; }

void Mega::reset() {
  avr_reset(avr_);
  follow_pins();
}

void Mega::start_transfer(std::uint8_t byte) {
  const unsigned control = avr_->data[spcr];
  constexpr std::array<std::uint64_t, 4> dividers{4, 16, 64, 128};
  const std::uint64_t cycles = (8 * dividers.at(control & 3U) >> (avr_->data[spsr] & 1U)) + 1;
  spi_answer_ = chips_->transfer(byte, (control & 0x7CU) == 0x54);  // enabled, high bit first, master, mode 1
  avr_->data[spsr] &= ~spi_done;
  const auto finish = [](avr_t* avr, avr_cycle_count_t, void*) -> avr_cycle_count_t {
    avr->data[spsr] |= spi_done;
    return 0;
  };
  avr_cycle_timer_register(avr_, cycles + std::exchange(spi_delay_, 0), finish, nullptr);
}

// A pin that is not an output shows the level of its resistor.
void Mega::follow_pins() {
  const std::uint8_t* data = avr_->data;
  const std::uint32_t registers = data[ddra] | (data[porta] << 8U) | (data[ddrc] << 16U) | (data[portc] << 24U);
  if (std::exchange(registers_, registers) == registers) return;
  const auto level = [data](Register port, Register direction, std::uint8_t resting) {
    return static_cast<std::uint8_t>((data[port] & data[direction]) | (resting & ~data[direction]));
  };
  chips_->set_pins(level(porta, ddra, Chips::resting_selects), level(portc, ddrc, Chips::resting_control), cycle());
}

// simavr counts a parity bit that is not there.
void Mega::feed_uart() {
  const bool at_500_kbaud = avr_->data[ubrr0] == 1 && (avr_->data[ucsr0a] & 2U) == 0;
  if (at_500_kbaud) uart_->cycles_per_byte = cycles_per_serial_byte;
  next_byte_ = cycle() + cycles_per_serial_byte;
  if (to_board.empty()) return;
  if (at_500_kbaud) avr_raise_irq(uart_->io.irq + UART_IRQ_INPUT, to_board.front());
  to_board.pop_front();
}

void Mega::run_for(std::uint64_t cycles) {
  const std::uint64_t end = cycle() + cycles;
  const auto wake = [](avr_t*, avr_cycle_count_t, void*) -> avr_cycle_count_t { return 0; };
  while (cycle() < end) {
    if (cycle() >= next_byte_) {
      feed_uart();
      avr_cycle_timer_register(avr_, to_board.empty() ? end - cycle() : cycles_per_serial_byte, wake, nullptr);
    }
    const int state = avr_run(avr_);
    if (state == cpu_Done || state == cpu_Crashed) throw std::runtime_error("the firmware has crashed");
    follow_pins();
  }
}
