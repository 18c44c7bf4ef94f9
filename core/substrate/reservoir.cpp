#include "core/substrate/reservoir.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/substrate/call.hpp"
#include "squarc/random.hpp"

namespace squarc {
namespace {

// Adding 1 to an exponent of all ones carries into the sign bit. Unlike isfinite in a loop, this vectorises.
bool all_finite(std::span<const double> values) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52U;
  std::uint64_t carries = 0;
  for (const double value : values) carries |= (std::bit_cast<std::uint64_t>(value) & exponent) + (1ULL << 52U);
  return carries >> 63U == 0;
}

// In /tmp whatever TMPDIR says, because every user and job of this machine must meet at the same file.
FileLock lock_resource(const std::string& resource) {
  const std::string path = fmt::format("/tmp/squarc-{:016x}.lock", derive_seed(0, resource));
  auto lock = FileLock::try_file(path);
  if (!lock) throw std::runtime_error("'" + resource + "' is in use by another squarc process. Wait for it to end.");
  return std::move(*lock);
}

}  // namespace

Reservoir::Reservoir(const Substrate& substrate, std::size_t inputs)
    : substrate_(substrate), inputs_(inputs), genes_(substrate.genes_.fixed_values()) {
  if (substrate.is_hardware()) resource_lock_.emplace(lock_resource(substrate.exclusive_resource_));
  call(substrate.component_, substrate.table_->open, &Substrate::host, substrate.parameters_.c_str(), inputs,
       &instance_);
}

Reservoir::~Reservoir() { substrate_.table_->close(instance_); }

void Reservoir::configure(const Genome& genome, std::uint64_t noise_seed, std::uint64_t evaluation) {
  substrate_.genes_.express(genome, genes_);
  const squarc_context context{sizeof(squarc_context), noise_seed, evaluation};
  call(substrate_.component_, substrate_.table_->configure, instance_, genes_.data(), genes_.size(), &context);
}

void Reservoir::reset() { call(substrate_.component_, substrate_.table_->reset, instance_); }

void Reservoir::run(MatrixView input, double* states) {
  call(substrate_.component_, substrate_.table_->run, instance_, input.rows, input.data, states);
  if (!all_finite({states, input.rows * substrate_.device().channels})) {
    throw CandidateFailure("the states are not finite");
  }
}

}  // namespace squarc
