// Messages on a socket to the server.
#pragma once

#include "tools/emulator/runtime/protocol.h"

struct Message {
  struct Header header;
  const void* payload;
  void* const* stack;
};

void Send(int socket, struct Message message);

// Any payload ends in an extra zero byte, and is the caller's to free. kEnd ends the program here.
struct Message Receive(int socket);
