// board_simulator IMAGE CONDUCTANCES DESCRIPTOR: the firmware and its chips, behind a pseudo-terminal's master.
//
// While electrodes are off ground, the board's clock stops whenever it is `lead` past the host's last byte. So a host
// that the machine holds up never looks silent or slow. While they are grounded, the firmware has no deadline.
//
// Each line of standard input is a command, and is answered with a line of JSON that says what the chips have seen:
//   at PLAY STEP FAULT   once that step of that play (from 1) has begun; of every play, if PLAY is 0
//   advance MS           lets that much time pass, whatever the host does
//   mend                 forgets the faults, and ends a pause or a stall
//   report
#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <utility>

#include "mega.hpp"

namespace {

constexpr std::uint64_t lead = 50 * cycles_per_ms;

struct Fault {
  std::size_t play = 0;
  std::size_t step = 0;
  std::string name;
  std::size_t struck_in = 0;  // the last play
};

// One direction of the serial line.
struct Wire {
  void pass(std::string& bytes) {
    if (bytes.empty()) return;
    if (std::exchange(corrupt, false)) bytes[bytes.size() / 2] ^= 0x10;
    if (std::exchange(lose_byte, false)) bytes.erase(bytes.size() / 2, 1);
    if (lose_frame) std::erase_if(bytes, [this](char byte) { return in_lost_frame(byte); });
  }

  bool in_lost_frame(char byte) {
    const bool lost = losing;
    if (byte == 0 && lose_frame) {
      losing = !lost;
      lose_frame = !lost;
    }
    return lost;
  }

  bool corrupt = false;
  bool lose_byte = false;
  bool lose_frame = false;
  bool losing = false;
};

std::string describe(const Play& play) {
  std::vector<std::uint64_t> periods(play.steps.size());
  std::adjacent_difference(play.steps.begin(), play.steps.end(), periods.begin());
  periods.erase(periods.begin());
  return fmt::format(R"({{"roles": "{}", "periods": {}, "reading_from": {}, "reading_to": {}}})", play.roles, periods,
                     play.earliest_reading, play.latest_reading);
}

class Simulator {
 public:
  Simulator(const std::string& image, const Conductances& conductances, int terminal)
      : chips_(conductances), mega_(image, chips_), terminal_(terminal) {
    ::fcntl(terminal_, F_SETFL, O_NONBLOCK);
  }

  void serve() {
    for (std::string line;;) {
      std::array<pollfd, 2> watched{{{STDIN_FILENO, POLLIN, 0}, {terminal_, POLLIN, 0}}};
      ::poll(watched.data(), watched.size(), busy() && !held() ? 0 : 20);
      if (watched[0].revents != 0) {
        if (!std::getline(std::cin, line)) return;
        obey(std::istringstream(line));
      }
      listen();
      if (!held()) run_for(busy() ? cycles_per_ms / 2 : 20 * cycles_per_ms);
    }
  }

 private:
  [[nodiscard]] bool held() const { return paused_ || (!chips_.grounded() && !stalled_ && mega_.cycle() >= horizon_); }

  [[nodiscard]] bool busy() const {
    return !chips_.grounded() || !mega_.to_board.empty() || mega_.cycle() < awake_until_;
  }

  void obey(std::istringstream words) {
    std::string command;
    words >> command;
    if (command == "at") {
      Fault& fault = faults_.emplace_back();
      words >> fault.play >> fault.step >> fault.name;
    } else if (std::uint64_t milliseconds = 0; command == "advance" && words >> milliseconds) {
      for (; milliseconds > 0; --milliseconds) {
        listen();
        run_for(cycles_per_ms);
      }
    } else if (command == "mend") {
      faults_.clear();
      paused_ = stalled_ = false;
    }
    std::vector<std::string> plays;
    std::ranges::transform(chips_.plays(), std::back_inserter(plays), describe);
    std::cout << fmt::format(
                     R"({{"grounded": {}, "paused": {}, "highest_volts": {}, "violations": {}, "plays": [{}]}})",
                     chips_.grounded(), paused_, chips_.highest_volts(),
                     std::vector(chips_.violations().begin(), chips_.violations().end()), fmt::join(plays, ","))
              << '\n'
              << std::flush;
  }

  void listen() {
    std::string bytes(4096, 0);
    const ssize_t count = ::read(terminal_, bytes.data(), bytes.size());
    if (count <= 0 || stalled_) return;
    bytes.resize(static_cast<std::size_t>(count));
    down_.pass(bytes);
    mega_.to_board.insert(mega_.to_board.end(), bytes.begin(), bytes.end());
    horizon_ = std::max(horizon_, mega_.cycle() + lead);
  }

  void run_for(std::uint64_t cycles) {
    if (!mega_.to_board.empty()) horizon_ = std::max(horizon_, mega_.cycle() + lead);
    if (!mega_.to_board.empty() || !chips_.grounded()) awake_until_ = mega_.cycle() + (10 * cycles_per_ms);
    mega_.run_for(cycles);
    std::string bytes = std::exchange(mega_.to_host, {});
    up_.pass(bytes);
    if (!stalled_ && !bytes.empty()) std::ignore = ::write(terminal_, bytes.data(), bytes.size());
    if (chips_.grounded()) return;
    const std::size_t play = chips_.plays().size();
    for (Fault& fault : faults_) {
      const bool due = (fault.play == 0 || fault.play == play) && chips_.plays().back().steps.size() >= fault.step;
      if (due && std::exchange(fault.struck_in, play) != play) actions_.at(fault.name)();
    }
  }

  void hang() {
    mega_.delay_spi(10000 * cycles_per_ms);
    horizon_ = mega_.cycle() + (200 * cycles_per_ms);
  }

  Chips chips_;
  Mega mega_;
  int terminal_;
  std::uint64_t horizon_ = 0;
  std::uint64_t awake_until_ = 0;
  Wire up_;
  Wire down_;
  bool paused_ = false;
  bool stalled_ = false;
  std::vector<Fault> faults_;
  std::map<std::string, std::function<void()>> actions_{
      {"corrupt_to_host", [this] { up_.corrupt = true; }},
      {"corrupt_to_board", [this] { down_.corrupt = true; }},
      {"lose_byte_to_host", [this] { up_.lose_byte = true; }},
      {"lose_byte_to_board", [this] { down_.lose_byte = true; }},
      {"lose_frame_to_host", [this] { up_.lose_frame = true; }},
      {"lose_frame_to_board", [this] { down_.lose_frame = true; }},
      {"reset", [this] { mega_.reset(); }},
      {"hang", [this] { hang(); }},
      {"delay", [this] { mega_.delay_spi(10 * cycles_per_ms); }},
      {"outputs_lose_power", [this] { chips_.power_cycle_outputs(); }},
      {"inputs_lose_power", [this] { chips_.power_cycle_inputs(); }},
      {"pause", [this] { paused_ = true; }},
      {"stall", [this] { stalled_ = true; }},
      {"unplug", [this] { ::close(std::exchange(terminal_, -1)); }},
  };
};

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  Conductances conductances{};
  std::ifstream file(arguments.at(2));
  for (Volts& row : conductances) {
    for (double& siemens : row) file >> siemens;
  }
  Simulator(arguments.at(1), conductances, std::stoi(arguments.at(3))).serve();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
