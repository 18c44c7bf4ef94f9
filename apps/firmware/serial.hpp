// The serial line to the host, buffered both ways.
#pragma once

#include "squarc/board/frame.hpp"

namespace serial {

void begin();
bool waiting();
uint8_t read();  // only when a byte is waiting

// Finishes the frame and queues it, which waits for room.
void send(board::FrameWriter& frame);

}  // namespace serial
