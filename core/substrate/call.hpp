#pragma once

#include <string>

#include "core/plugins/component.hpp"
#include "squarc/errors.hpp"
#include "squarc/substrate.h"

namespace squarc {

// Calls a function of a substrate's C table, and returns what it sent. A status becomes an exception.
template <class Function, class... Arguments>
std::string call(const Component& component, Function function, Arguments... arguments) {
  struct Reply : squarc_reply {
    std::string text;
  };
  Reply reply{{[](squarc_reply* self, const char* text) { static_cast<Reply*>(self)->text = text ? text : ""; }}, {}};
  const int status = function(arguments..., &reply);
  if (status == SQUARC_OK) return std::move(reply.text);
  const std::string reason = reply.text.empty() ? "the substrate gave no reason" : reply.text;
  if (status == SQUARC_BAD_INPUT) component.place.fail(reason);
  if (status == SQUARC_CANDIDATE_FAILED) throw CandidateFailure(reason);
  throw std::runtime_error(component.place.text() + ": the substrate reports a fault: " + reason);
}

}  // namespace squarc
