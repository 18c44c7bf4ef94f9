#pragma once

#include <stdexcept>

namespace squarc {

// The user's input is wrong. The message names the cause and the cure. Exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One configuration gives no result. It is stored as failed, and the run goes on.
struct CandidateFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A recording cannot support a metric. The message is shown in place of a value.
struct Withheld : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace squarc
