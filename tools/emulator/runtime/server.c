#include "tools/emulator/runtime/server.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/emulator/runtime/events.h"
#include "tools/emulator/runtime/process.h"

// Addresses only. There are far more than memory, so that a freed one stays invalid for long.
static const uint64_t kArenaSize = UINT64_C(256) << 30, kDeviceSize = UINT64_C(512) << 30;

struct Machine machine;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int requests, events;
static char *arena, *device_memory;
static int forked;

int IsDeviceAddress(const void* address) {
  return (uintptr_t)address - (uintptr_t)device_memory < kDeviceSize;
}

void RefuseChild(void) {
  if (forked) Die("HIP cannot be used in a child that was forked after its first use; spawn one");
}

struct Message Call(struct Message request) {
  RefuseChild();
  pthread_mutex_lock(&mutex);
  Send(requests, request);
  struct Message reply = Receive(requests);
  pthread_mutex_unlock(&mutex);
  return reply;
}

struct Header CallToAllocate(struct Message request) {
  enum { kDepth = 48 };
  void* stack[kDepth];
  request.header.stack_depth = backtrace(stack, kDepth);
  request.stack = stack;
  return Call(request).header;
}

Status AskForWord(void* word, struct Message request) {
  struct Header reply = Call(request).header;
  if (word && reply.code == kSuccess) memcpy(word, reply.words, sizeof reply.words[0]);
  return reply.code;
}

Status AskForPayload(void* value, struct Message request) {
  struct Message reply = Call(request);
  if (reply.payload) memcpy(value, reply.payload, reply.header.payload_size);
  free((void*)reply.payload);
  return reply.header.code;
}

static char* Reserve(void* address, uint64_t size, int protection, int flags, int file) {
  address = mmap(address, size, protection, flags | MAP_NORESERVE, file, 0);
  if (address == MAP_FAILED)
    Die("cannot reserve %d GiB of addresses (ulimit -v): %m", (int)(size >> 30));
  madvise(address, size, MADV_DONTDUMP);
  return address;
}

// The runtime's clean-up would wait for threads and a server that the child does not have.
static void SkipCleanUp(int status, void* unused) {
  fflush(NULL);
  _exit(status);
}

static void LeaveServerToParent(void) {
  if (forked++) return;
  close(requests);
  close(events);
  // What the child writes must not reach the parent's queues and signals.
  Reserve(arena, kArenaSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, machine.arena_file);
  on_exit(SkipCleanUp, NULL);
}

// Returns our end, and puts the server's in `theirs`.
static int Connect(int* theirs) {
  int ends[2];
  Checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket pair");
  *theirs = ends[1];
  return ends[0];
}

// `files` is indexed by the descriptors that the server expects, from kRequestsFD to kMemoryFD.
static void Spawn(int* files) {
  Dl_info library;
  if (!dladdr((void*)Spawn, &library)) Die("cannot find the library's own path");
  const char* slash = strrchr(library.dli_fname, '/');
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*semulator_server",
           slash ? (int)(slash + 1 - library.dli_fname) : 0, library.dli_fname);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = kRequestsFD; fd <= kMemoryFD; ++fd) {
    int original = files[fd];
    files[fd] = Checked(fcntl(original, F_DUPFD_CLOEXEC, kMemoryFD + 1), "copy a descriptor");
    if (fd != kArenaFD) close(original);
    posix_spawn_file_actions_adddup2(&actions, files[fd], fd);
  }
  int error = posix_spawn(NULL, path, &actions, NULL, (char*[]){path, NULL}, environ);
  if (error) Die("cannot start %s, which belongs beside the library: %s", path, strerror(error));
  posix_spawn_file_actions_destroy(&actions);
  for (int fd = kRequestsFD; fd <= kMemoryFD; ++fd) close(files[fd]);
}

static int PrintPath(struct dl_phdr_info* object, size_t size, void* list) {
  if (*object->dlpi_name) {
    fputs(object->dlpi_name, list);
  } else {
    char program[PATH_MAX];
    fputs(realpath("/proc/self/exe", program) ? program : "", list);
  }
  fputc(0, list);
  return 0;
}

void StartServer(void) {
  int files[kMemoryFD + 1];
  requests = Connect(&files[kRequestsFD]);
  events = Connect(&files[kEventsFD]);
  files[kMemoryFD] = Checked(open("/proc/self/mem", O_RDWR | O_CLOEXEC), "open /proc/self/mem");
  files[kArenaFD] = machine.arena_file =
      Checked(memfd_create("pinned memory", MFD_CLOEXEC), "make pinned memory");
  Checked(ftruncate(machine.arena_file, kArenaSize), "size pinned memory");
  arena = Reserve(NULL, kArenaSize, PROT_READ | PROT_WRITE, MAP_SHARED, machine.arena_file);
  device_memory = Reserve(NULL, kDeviceSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  Spawn(files);
  pthread_atfork(NULL, NULL, LeaveServerToParent);

  char* paths;
  size_t size;
  FILE* list = open_memstream(&paths, &size);
  if (!list) Die("out of host memory");
  dl_iterate_phdr(PrintPath, list);
  fclose(list);
  struct Header reply =
      Call(
          (struct Message){
              {kStart, {kArenaSize, (uintptr_t)arena, kDeviceSize, (uintptr_t)device_memory}, size},
              paths})
          .header;
  free(paths);
  machine.agents = reply.words[0];
  machine.changes = (struct Changes*)reply.words[1];
  ServeEvents(events);
}
