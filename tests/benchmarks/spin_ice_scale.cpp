// CPU time per flip and peak memory of one pinwheel diamond array, on Vibe's settings and random bits.
// Prints a row of the table of spin_ice_rate.py. Arguments: the size, and the disorder.
#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <string>

#include "plugins/substrates/spin_ice/encoder.hpp"
#include "plugins/substrates/spin_ice/ice.hpp"
#include "plugins/substrates/spin_ice/thresholds.hpp"
#include "squarc/random.hpp"

namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// getrusage would count the peak of the process that started this one.
std::size_t peak_mebibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

void measure(std::size_t size, double disorder) {
  const auto magnets = spin_ice::lattice("pinwheel_diamond", size, size);
  spin_ice::Ice ice(magnets, 10, {0.41, 1, 1.5, 3.9}, 100);
  ice.configure(1.02e-3, spin_ice::draw_thresholds(magnets.size(), 0.2, disorder, 1));
  spin_ice::FieldEncoder encoder(spin_ice::Encoding::angle_triangle, 20);
  encoder.configure({0.078, 0.078}, {7, 97});

  squarc::Random random(1);
  std::size_t flips = 0;
  std::size_t bits = 0;
  const double start = cpu_seconds();
  while (cpu_seconds() < start + 1) {
    for (const std::size_t end = bits + (1'000'000 / magnets.size()) + 1; bits < end; ++bits) {
      for (const spin_ice::Vector2 field : encoder.cycle(random.chance(0.5) ? 1 : -1)) flips += ice.relax(field);
    }
  }
  const double seconds = cpu_seconds() - start;
  fmt::print("| {} | {} | {} | {:.0f} | {:.2f} | {} |\n", magnets.size(), disorder, flips / bits, seconds / flips * 1e9,
             start, peak_mebibytes());
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  measure(std::stoul(arguments[1]), std::stod(arguments[2]));
}
