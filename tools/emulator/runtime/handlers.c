// Functions that the runtime wants called when a signal reaches a value. One thread calls them all,
// oldest first.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/signals.h"

struct Handler {
  Handle signal;
  enum Condition condition;
  int64_t reference;
  bool (*call)(int64_t value, void* data);  // It returns whether to go on watching.
  void* data;
  struct Handler* next;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct Handler *first, **end = &first;

static void Append(struct Handler* handler) {
  handler->next = NULL;
  pthread_mutex_lock(&mutex);
  *end = handler;
  end = &handler->next;
  pthread_mutex_unlock(&mutex);
}

static bool IsDue(const struct Handler* h) {
  return Holds(hsa_signal_load_relaxed(h->signal), h->condition, h->reference);
}

static struct Handler* TakeDue(void) {
  pthread_mutex_lock(&mutex);
  struct Handler** found = NULL;
  // An older one may fall due while we look at later ones, so we look again up to what we found.
  for (struct Handler** link = &first; *link && link != found;) {
    if (IsDue(*link)) {
      found = link;
      link = &first;
    } else {
      link = &(*link)->next;
    }
  }
  struct Handler* due = found ? *found : NULL;
  if (due && !(*found = due->next)) end = found;
  pthread_mutex_unlock(&mutex);
  return due;
}

static _Noreturn void* Watch(void* unused) {
  TrustThisThread();
  for (;; RestoreGuards()) {
    uint32_t count = ChangeCount();
    struct Handler* due = TakeDue();
    if (!due) {
      SleepUnlessChanged(count, UINT64_MAX);
    } else if (due->call(hsa_signal_load_relaxed(due->signal), due->data)) {
      Append(due);
    } else {
      free(due);
    }
  }
}

static void StartWatching(void) { StartThread(Watch); }

Status hsa_amd_signal_async_handler(Handle signal, enum Condition condition, int64_t reference,
                                    bool (*call)(int64_t, void*), void* data) {
  RefuseChild();
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, StartWatching);
  struct Handler* handler = NewZeroed(sizeof *handler);
  *handler = (struct Handler){signal, condition, reference, call, data};
  Append(handler);
  NotifyOfChange();
  return kSuccess;
}
