#include "tools/emulator/runtime/calls.h"

#include <execinfo.h>
#include <pthread.h>
#include <string.h>

#include "tools/emulator/runtime/call_log.h"
#include "tools/emulator/runtime/dispatch_table.h"
#include "tools/emulator/runtime/guards.h"

// No followed function takes a floating-point number, or more words than these.
struct OnStack {
  uint64_t words[10];
};
#define PARAMETERS \
  uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, struct OnStack rest
struct Arguments {
  uint64_t in_registers[6];
  struct OnStack rest;
};

enum { kNone = -1, kDefault = -2, kInConfig = -3 };

struct Function {
  int slot;
  const char* name;
  int role, stream, object, other;
  int (*original)(PARAMETERS);
};

static struct DispatchTable table;
static pthread_key_t thread_end;
static __thread uint32_t unfollowed_call;  // Its id, for hipApiName.

static uint64_t Word(const struct Arguments* arguments, int index) {
  if (index < 0) return 0;
  return index < 6 ? arguments->in_registers[index] : arguments->rest.words[index - 6];
}

// No stream's address is odd.
static uint64_t StreamOfThread(void) { return ThisThread() << 1 | 1; }

static void NoteEndOfThread(void* unused) {
  Note(&(struct Entry){
      .moment = kMomentSucceeded, .role = kRoleDestroyStream, .stream = StreamOfThread()});
  UpdateGuards();
}

static void DescribeStream(const struct Function* f, const struct Arguments* arguments,
                           struct Entry* entry) {
  enum { kGetDevice = 102, kStreamGetDevice = 341, kStreamGetFlags = 342 };
  enum { kLegacy = 1, kPerThread = 2, kWordInConfig = 4 };
  uint64_t stream = Word(arguments, f->stream);
  if (f->stream == kInConfig && Word(arguments, 0))
    stream = ((const uint64_t*)Word(arguments, 0))[kWordInConfig];
  int device = 0, flags = 0;
  if (stream > kPerThread) {
    entry->stream = stream;
    ((int (*)(uint64_t, int*))table.slots[kStreamGetDevice])(stream, &device);
    ((int (*)(uint64_t, int*))table.slots[kStreamGetFlags])(stream, &flags);
  } else {
    ((int (*)(int*))table.slots[kGetDevice])(&device);
    if (stream == kPerThread || strstr(f->name, "_spt")) {
      entry->stream = StreamOfThread();
      pthread_setspecific(thread_end, &thread_end);
    }
  }
  entry->device = device;
  entry->non_blocking = flags & 1;
}

static bool Allocates(int role) { return role >= kRoleAllocate && role <= kRoleCreateHandle; }

static bool Shares(int role) { return role == kRoleAllocateShared || role == kRoleRegister; }

static void TakeStack(struct Entry* entry) {
  entry->stack_depth = backtrace((void**)entry->stack, sizeof entry->stack / sizeof *entry->stack);
}

static int Follow(const struct Function* f, const struct Arguments* arguments) {
  struct Entry entry = {.call = NewCall(),
                        .thread = ThisThread(),
                        .role = f->role,
                        .object = Word(arguments, f->object),
                        .other = Word(arguments, f->other)};
  strncpy((char*)entry.name, f->name, sizeof entry.name - 1);
  if (f->stream != kNone) DescribeStream(f, arguments, &entry);
  bool queues = f->role <= kRoleWriteValue, frees = f->role == kRoleFree || f->role == kRoleReset;
  if (queues || frees || f->role == kRoleFreeToPool) {
    if (!frees) TakeStack(&entry);
    Note(&entry);
  }
  GuardBeforeCall(frees);

  uint64_t outer = current_call;
  current_call = entry.call;
  const uint64_t* w = arguments->in_registers;
  int error = f->original(w[0], w[1], w[2], w[3], w[4], w[5], arguments->rest);
  current_call = outer;
  unfollowed_call = 0;

  entry.moment = error ? kMomentFailed : kMomentSucceeded;
  entry.stack_depth = 0;
  if (!error && Allocates(f->role) && entry.object) {
    entry.object = *(const uint64_t*)entry.object;
    TakeStack(&entry);
  }
  if (!error || queues || f->role == kRoleEndCapture) Note(&entry);
  if (!error && Shares(f->role)) StartGuarding();
  if (queues) {
    GuardQueuedWork(entry.call, f->role >= kRoleAsyncCopy && f->role <= kRoleCallback);
  } else if (!error && f->role >= kRoleWaitForStream) {
    UpdateGuards();
  }
  return error;
}

#define FOLLOW(slot, name, ...)                                                \
  static struct Function name##_row = {slot, #name, __VA_ARGS__};              \
  static int name##_followed(PARAMETERS) {                                     \
    return Follow(&name##_row, &(struct Arguments){{a, b, c, d, e, f}, rest}); \
  }
#include "tools/emulator/runtime/followed.h"
#undef FOLLOW

static const struct {
  struct Function* function;
  void* replacement;
} kFollowed[] = {
#define FOLLOW(slot, name, ...) {&name##_row, (void*)name##_followed},
#include "tools/emulator/runtime/followed.h"
#undef FOLLOW
};
enum { kFollowedCount = sizeof kFollowed / sizeof *kFollowed };

// The runtime calls this once it has started up. Any result but 0 declines the call's details.
static int Trace(uint32_t domain, uint32_t id, void* details) {
  enum { kCalls = 3 };
  if (domain == kCalls && !current_call) unfollowed_call = id;
  return -1;
}

void AdoptAllocation(uint64_t address, uint64_t size) {
  if (current_call || !unfollowed_call) return;
  const char* name = table.name_of_call(unfollowed_call);
  for (int i = 0; i < kFollowedCount; ++i) {
    int role = kFollowed[i].function->role;
    if (strcmp(name, kFollowed[i].function->name) != 0 || !(Allocates(role) || Shares(role)) ||
        Shares(role) == IsDeviceAddress((void*)address)) {
      continue;
    }
    struct Entry entry = {.moment = kMomentSucceeded,
                          .role = role == kRoleAllocateFromPool ? kRoleAllocate : role,
                          .object = address,
                          .other = size};
    strcpy((char*)entry.name, name);
    TakeStack(&entry);
    Note(&entry);
    if (Shares(role)) StartGuarding();
    unfollowed_call = 0;
  }
}

void FollowCalls(const void* inside) {
  // Only the runtime's own call gets further, and it makes one.
  if (table.slots || !FindDispatchTable(inside, &table) || !OpenCallLog()) return;
  pthread_key_create(&thread_end, NoteEndOfThread);
  table.set_tracer(Trace);
  for (int i = 0; i < kFollowedCount; ++i) {
    struct Function* f = kFollowed[i].function;
    if (f->slot >= table.count || !table.slots[f->slot]) continue;
    f->original = table.slots[f->slot];
    __atomic_store_n(&table.slots[f->slot], kFollowed[i].replacement, __ATOMIC_RELEASE);
  }
}
