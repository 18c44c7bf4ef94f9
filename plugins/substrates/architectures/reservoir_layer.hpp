#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "squarc/description.hpp"
#include "squarc/driver.hpp"

namespace architectures {

// Gives the state in which a string of bits leaves a substrate that starts from rest (Vibe 3.4.2). So one instance
// serves every module of an architecture, and a deterministic one need not play a string twice.
class ReservoirLayer {
 public:
  ReservoirLayer(squarc::Driver& substrate, const squarc::Description& description);

  // For when the substrate has been configured anew.
  void forget() { known_.clear(); }

  // Valid until the next call. Throws CandidateFailure if it is not finite.
  std::span<const double> respond(std::span<const double> bits);

 private:
  std::span<const double> play(std::span<const double> bits);

  squarc::Driver& substrate_;
  std::size_t channels_;
  bool deterministic_;
  bool steppable_;
  squarc::Matrix states_;
  std::string key_;
  std::unordered_map<std::string, std::vector<double>> known_;
};

}  // namespace architectures
