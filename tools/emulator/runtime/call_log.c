#include "tools/emulator/runtime/call_log.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "tools/emulator/runtime/guards.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct CallLog* ring;
static uint64_t calls, threads;

__thread uint64_t current_call;

bool OpenCallLog(void) {
  bool is_go = dlsym(RTLD_DEFAULT, "_cgo_topofstack") != NULL;
  struct Header reply = Call((struct Message){{kOpenCallLog, {is_go}}}).header;
  ring = (struct CallLog*)reply.words[0];
  if (reply.words[1]) AllowGuards();
  return ring != NULL;
}

void Note(const struct Entry* entry) {
  enum { kCapacity = sizeof ring->entries / sizeof *entry };
  RefuseChild();
  pthread_mutex_lock(&mutex);
  uint64_t written = ring->written;
  if (written - __atomic_load_n(&ring->read, __ATOMIC_ACQUIRE) == kCapacity)
    Call((struct Message){{kReadCallLog}});
  memcpy(&ring->entries[written % kCapacity], entry,
         offsetof(struct Entry, stack) + entry->stack_depth * sizeof *entry->stack);
  __atomic_store_n(&ring->written, written + 1, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&mutex);
}

uint64_t NewCall(void) { return __sync_add_and_fetch(&calls, 1); }

uint64_t LatestCall(void) { return __atomic_load_n(&calls, __ATOMIC_SEQ_CST); }

uint64_t ThisThread(void) {
  static __thread uint64_t number;
  return number ? number : (number = __sync_add_and_fetch(&threads, 1));
}

void NotePackets(const struct Queue* queue, uint64_t first, uint64_t count) {
  enum { kPacketSize = 64 };
  for (uint64_t number = first; current_call && number < first + count; ++number) {
    Note(&(struct Entry){.moment = kMomentClaimed,
                         .call = current_call,
                         .stream = (uintptr_t)queue,
                         .object = number,
                         .other = queue->packets + number % queue->size * kPacketSize});
  }
}
