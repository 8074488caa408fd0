#include "tools/emulator/runtime/events.h"

#include <stdlib.h>

#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/wire.h"

static int events;

struct Update {
  void* address;
  uint64_t old_value, new_value;
};

static int Exchange(const struct Update* u, uint64_t size) {
  if (size == 8)
    return __sync_bool_compare_and_swap((uint64_t*)u->address, u->old_value, u->new_value);
  return __sync_bool_compare_and_swap((uint32_t*)u->address, (uint32_t)u->old_value,
                                      (uint32_t)u->new_value);
}

static _Noreturn void* Serve(void* unused) {
  TrustThisThread();
  for (;;) {
    struct Message event = Receive(events);  // Of any other event than kExchange, we have died.
    const struct Update* updates = event.payload;
    uint64_t made = 0, count = event.header.payload_size / sizeof *updates;
    while (made < count && Exchange(&updates[made], event.header.words[0])) ++made;
    free((void*)updates);
    Send(events, (struct Message){{.words = {made}}});
  }
}

void ServeEvents(int socket) {
  events = socket;
  StartThread(Serve);
}
