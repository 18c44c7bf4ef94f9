// Plays one signal into the electrodes at a fixed rate, and sends their readings.
// A function that returns a condition other than `armed` has ended the play: the caller must `ground`.
#pragma once

#include "squarc/board/protocol.hpp"

namespace player {

void ground();

// These take the fields of a message, after its tag.
board::Condition arm(board::FrameReader& start, uint8_t tag);
board::Condition enqueue(board::FrameReader& drive);

// Releases the electrodes if the queue is full, or holds the whole signal.
board::Condition begin_when_supplied();
bool playing();

// Whether the clock has called for `work`.
bool due();
board::Condition work();

}  // namespace player
