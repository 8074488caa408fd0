#include "tools/emulator/runtime/wire.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/emulator/runtime/process.h"

static void Transfer(int socket, void* data, size_t size, int sending) {
  for (char* next = data; size > 0;) {
    // Our own send and recv may talk to the server.
    ssize_t done = syscall(sending ? SYS_sendto : SYS_recvfrom, socket, next, size,
                           sending ? MSG_NOSIGNAL : 0, NULL, NULL);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) Die("the server has ended; any message above says why, or else RAM has run out");
    next += done;
    size -= done;
  }
}

void Send(int socket, struct Message message) {
  Transfer(socket, &message.header, sizeof message.header, 1);
  Transfer(socket, (void*)message.payload, message.header.payload_size, 1);
  Transfer(socket, (void*)message.stack, message.header.stack_depth * sizeof *message.stack, 1);
}

struct Message Receive(int socket) {
  struct Message message = {0};
  Transfer(socket, &message.header, sizeof message.header, 0);
  if (message.header.payload_size) {
    message.payload = NewZeroed(message.header.payload_size + 1);
    Transfer(socket, (void*)message.payload, message.header.payload_size, 0);
  }
  if (message.header.code == kEnd) Die("%s", (const char*)message.payload);
  return message;
}
