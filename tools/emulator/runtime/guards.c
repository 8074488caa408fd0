#include "tools/emulator/runtime/guards.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/emulator/runtime/call_log.h"
#include "tools/emulator/runtime/faults.h"

enum { kPage = 4096, kOpen = PROT_READ | PROT_WRITE, kMostLoans = 256, kNoLoan = -1 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread bool locked, trusted;

static _Atomic bool allowed, guarding;
static _Atomic bool lifted;  // Some of the guarded pages are open.
static _Atomic uint64_t hints;
static struct Range guards[kMostGuards], loans[kMostLoans];
static _Atomic size_t guard_count;
static int loan_count;
static uint64_t changes;  // Of the guards.

// The thread that takes it holds the mutex.
static struct {
  struct Range pages[8];  // Each with the protection that it gets back.
  int page_count;
  uint8_t *address, bytes, shown[8], actual[8];
} step;

static void Lock(void) {
  locked = true;
  pthread_mutex_lock(&mutex);
}

static void Unlock(void) {
  pthread_mutex_unlock(&mutex);
  locked = false;
}

// Registered memory may be a file that cannot be written. Any other failure only leaves pages open.
static void Protect(struct Range range, int protection) {
  int error = errno;
  if (mprotect((void*)range.address, range.size, protection) != 0 && errno == EACCES)
    mprotect((void*)range.address, range.size, protection & PROT_READ);
  errno = error;
}

static bool Overlap(struct Range a, struct Range b) {
  return a.size && b.size && a.address < b.address + b.size && b.address < a.address + a.size;
}

static struct Range PagesOf(uint64_t address, uint64_t size) {
  uint64_t start = address / kPage * kPage;
  return (struct Range){start, (address + size + kPage - 1) / kPage * kPage - start};
}

static const struct Range* GuardOn(struct Range range) {
  for (size_t i = 0; i < guard_count; ++i) {
    if (Overlap(guards[i], range)) return &guards[i];
  }
  return NULL;
}

static void Lift(struct Range range) {
  for (size_t i = 0; i < guard_count; ++i) {
    if (!Overlap(guards[i], range)) continue;
    uint64_t start = range.address > guards[i].address ? range.address : guards[i].address;
    uint64_t end = range.address + range.size, limit = guards[i].address + guards[i].size;
    Protect((struct Range){start, (end < limit ? end : limit) - start}, kOpen);
    lifted = true;
  }
}

static void Close(struct Range guard) {
  for (int i = 0; i < loan_count; ++i) {
    if (Overlap(guard, loans[i])) {
      lifted = true;
      return;
    }
  }
  Protect(guard, guard.protection);
}

static void CloseAll(void) {
  if (guard_count) CatchFaults();
  lifted = false;
  for (size_t i = 0; i < guard_count; ++i) Close(guards[i]);
}

static void Replace(const struct Range* ranges, size_t count) {
  if (count == guard_count && (!count || memcmp(ranges, guards, count * sizeof *ranges) == 0))
    return;
  for (size_t i = 0; i < guard_count; ++i) Protect(guards[i], kOpen);
  ++changes;
  if ((guard_count = count)) memcpy(guards, ranges, count * sizeof *ranges);
  CloseAll();
}

// The server has waited already. This only lets other threads have a turn at it.
static void Pause(void) { usleep(20); }

static void Ask(struct Message request) {
  for (bool again = true; again && guarding;) {
    Lock();
    struct Message reply = Call(request);
    if (!(again = reply.header.words[0]) && guarding) {
      hints = reply.header.words[1];
      Replace(reply.payload, reply.header.payload_size / sizeof *guards);
    }
    Unlock();
    free((void*)reply.payload);
    if (again) Pause();
  }
}

void AllowGuards(void) { allowed = true; }

bool IsGuarding(void) { return guarding; }

static void OpenAllInChild(void) {
  pthread_mutex_init(&mutex, NULL);
  allowed = guarding = false;
  Replace(NULL, 0);
}

static void PrepareForForks(void) { pthread_atfork(NULL, NULL, OpenAllInChild); }

void StartGuarding(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!allowed) return;
  pthread_once(&once, PrepareForForks);
  guarding = true;
  hints &= ~kGuardsCoverAll;
}

void StopGuarding(void) {
  if (!guarding) return;
  Lock();
  allowed = guarding = false;
  Replace(NULL, 0);
  Unlock();
}

void UpdateGuards(void) {
  if (guard_count || hints) Ask((struct Message){{kGuard}});
  RestoreGuards();
}

void GuardBeforeCall(bool frees) {
  if (hints & kGuardsAtEntry) {
    void* stack[32];
    int depth = backtrace(stack, sizeof stack / sizeof *stack);
    Ask((struct Message){{kGuard, .stack_depth = depth}, .stack = stack});
  } else if (frees && guard_count) {
    Ask((struct Message){{kGuard}});
  }
}

void GuardQueuedWork(uint64_t call, bool may_have_waited) {
  if (may_have_waited || !(hints & kGuardsCoverAll)) Ask((struct Message){{kGuard, {call}}});
  RestoreGuards();
}

void TrustThisThread(void) { trusted = true; }

void RestoreGuards(void) {
  if (!lifted || !guarding) return;
  Lock();
  CloseAll();
  Unlock();
}

static struct Header AskForVerdict(const struct Touch* t) {
  struct Message request = {
      {kTouch, {t->address, t->size, t->kind | ThisThread() << 8, LatestCall()}, 0, t->stack_depth},
      .stack = t->stack};
  for (;; Pause()) {
    struct Header reply = Call(request).header;
    if (reply.words[0] == kVerdictGuardAnew) Ask((struct Message){{kGuard}});
    if (reply.words[0] != kVerdictAskAgain) return reply;
  }
}

static bool OpenForStep(struct Range page) {
  const struct Range* guard = GuardOn(page);
  if (!guard || step.page_count == sizeof step.pages / sizeof page) return false;
  page.protection = guard->protection;
  step.pages[step.page_count++] = page;
  Protect(page, kOpen);
  return true;
}

static void Swap(const uint8_t* from, const uint8_t* to) {
  for (int i = 0; i < 8; ++i) {
    if (step.bytes >> i & 1) __sync_bool_compare_and_swap(step.address + i, from[i], to[i]);
  }
}

static void ShowOldValue(const struct Header* verdict) {
  step.address = (uint8_t*)verdict->words[1];
  step.bytes = verdict->words[2];
  memcpy(step.shown, &verdict->words[3], sizeof step.shown);
  for (int i = 0; i < 8; ++i) {
    if (step.bytes >> i & 1) step.actual[i] = step.address[i];
  }
  Swap(step.actual, step.shown);
}

enum Outcome JudgeFault(const struct Touch* touch) {
  struct Range page = PagesOf(touch->address, 1);
  if (locked) return step.page_count && OpenForStep(page) ? kOpenedForStep : kNotGuarded;
  static __thread uint64_t changes_at_last_fault;
  bool judged = !trusted && !current_call;
  Lock();
  const struct Range* guard = GuardOn(page);
  if (guard && !judged) Lift(*guard);
  // Another thread may just have removed the guard.
  bool may_pass_now = guard || changes_at_last_fault != changes;
  changes_at_last_fault = changes;
  Unlock();
  if (!guard || !judged) return may_pass_now ? kOpened : kNotGuarded;

  struct Header verdict = AskForVerdict(touch);
  Lock();
  if (verdict.words[0] == kVerdictStep && OpenForStep(page)) {
    ShowOldValue(&verdict);
    return kOpenedForStep;
  }
  if (verdict.words[0] != kVerdictStep) Lift(PagesOf(verdict.words[1], verdict.words[2]));
  Unlock();
  return kOpened;
}

void EndStep(void) {
  Swap(step.shown, step.actual);
  for (int i = 0; i < step.page_count; ++i) Close(step.pages[i]);
  step.page_count = step.bytes = 0;
  Unlock();
}

int LendToSystem(const void* buffer, size_t size, int kind) {
  if (!guarding || locked || !size) return kNoLoan;
  int error = errno, loan = 0;
  struct Range pages = PagesOf((uintptr_t)buffer, size);
  Lock();
  while (loan < loan_count && loans[loan].size) ++loan;
  if (loan == kMostLoans) {
    loan = kNoLoan;
  } else {
    loan_count += loan == loan_count;
    loans[loan] = pages;
  }
  bool judged = GuardOn(pages) && !trusted && !current_call;
  Lift(pages);
  Unlock();
  if (judged) {
    void* stack[32];
    int depth = backtrace(stack, sizeof stack / sizeof *stack);
    AskForVerdict(&(struct Touch){(uintptr_t)buffer, size, kind | kHostCallsSystem, stack, depth});
  }
  errno = error;
  return loan;
}

void ReturnLoan(int loan) {
  if (loan == kNoLoan) return;
  Lock();
  bool was_guarded = GuardOn(loans[loan]);
  loans[loan].size = 0;
  if (was_guarded) CloseAll();
  Unlock();
}
