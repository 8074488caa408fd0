#include "tools/emulator/runtime/connection.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/emulator/runtime/modules.h"

// Address space only: pages are backed when used. It is far larger than the device's memory, so
// that a freed address stays invalid for long.
static const uint64_t kArenaSize = UINT64_C(256) << 30;
static const uint64_t kFatalStatus = UINT64_MAX;
static const size_t kHeaderSize = offsetof(struct Message, payload);
enum { kFailureExitStatus = 70, kServerSocketFd = 3, kServerArenaFd = 4 };

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct Machine machine;
static int server = -1;
static int forked;

void Die(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  fputs("rules_rocm emulator: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  _exit(kFailureExitStatus);
}

void* NewZeroed(size_t size) {
  void* memory = calloc(1, size ? size : 1);
  if (!memory) Die("out of host memory");
  return memory;
}

void Lock(void) { pthread_mutex_lock(&mutex); }
void Unlock(int* unused) { pthread_mutex_unlock(&mutex); }

static void Transfer(void* data, size_t size, int sending) {
  for (char* next = data; size > 0;) {
    ssize_t done = sending ? send(server, next, size, MSG_NOSIGNAL) : recv(server, next, size, 0);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) Die("the server has ended; any message above says why");
    next += done;
    size -= done;
  }
}

static struct Message Exchange(struct Message request) {
  if (forked) Die("HIP cannot be used in a child that was forked after its first use; spawn one");
  struct Message reply = {0};
  Transfer(&request, kHeaderSize, 1);
  Transfer((void*)request.payload, request.payload_size, 1);
  Transfer(&reply, kHeaderSize, 0);
  if (reply.payload_size) {
    reply.payload = NewZeroed(reply.payload_size + 1);
    Transfer((void*)reply.payload, reply.payload_size, 0);
  }
  if (reply.code == kFatalStatus) Die("%s", (const char*)reply.payload);
  return reply;
}

static int Checked(int result, const char* what) {
  if (result < 0) Die("cannot %s: %s", what, strerror(errno));
  return result;
}

static char* MapArena(int protection, int flags, int fd) {
  void* address = mmap(NULL, kArenaSize, protection, flags | MAP_NORESERVE, fd, 0);
  if (address == MAP_FAILED) Die("cannot reserve 256 GiB of addresses (ulimit -v): %m");
  return address;
}

// Moves a descriptor clear of the numbers that the server expects.
static int Renumber(int fd) {
  int moved = Checked(fcntl(fd, F_DUPFD_CLOEXEC, kServerArenaFd + 1), "copy a descriptor");
  close(fd);
  return moved;
}

static void SpawnServer(int socket, int arena) {
  Dl_info library;
  if (!dladdr((void*)SpawnServer, &library)) Die("cannot find the library's own path");
  const char* slash = strrchr(library.dli_fname, '/');
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*semulator_server",
           slash ? (int)(slash + 1 - library.dli_fname) : 0, library.dli_fname);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, kServerSocketFd);
  posix_spawn_file_actions_adddup2(&actions, arena, kServerArenaFd);
  int error = posix_spawn(NULL, path, &actions, NULL, (char*[]){path, NULL}, environ);
  if (error) Die("cannot start %s, which belongs beside the library: %s", path, strerror(error));
  posix_spawn_file_actions_destroy(&actions);
}

static void LeaveServerToParent(void) {
  forked = 1;
  close(server);
  // The thread that may have held the lock does not exist in the child.
  mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

const struct Machine* TheMachine(void) {
  LOCKED();
  if (server >= 0) return &machine;

  int sockets[2];
  Checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets), "make a socket pair");
  int theirs = Renumber(sockets[1]);
  int arena = Renumber(Checked(memfd_create("device memory", MFD_CLOEXEC), "make device memory"));
  Checked(ftruncate(arena, kArenaSize), "size device memory");
  machine.arena_size = kArenaSize;
  machine.arena = MapArena(PROT_READ | PROT_WRITE, MAP_SHARED, arena);
  machine.device_arena = MapArena(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  madvise(machine.arena, kArenaSize, MADV_DONTDUMP);
  SpawnServer(theirs, arena);
  close(theirs);
  close(arena);
  server = sockets[0];
  pthread_atfork(NULL, NULL, LeaveServerToParent);

  const void* code = FirstRegisteredCode();
  struct Message reply = Exchange((struct Message){
      kStart,
      {kArenaSize, (uintptr_t)machine.device_arena, (uintptr_t)machine.arena},
      code ? CodeSize(code) : 0,
      code,
  });
  machine.device_count = reply.words[0];
  snprintf(machine.target, sizeof machine.target, "%s", (const char*)reply.payload);
  free((void*)reply.payload);
  return &machine;
}

struct Message Call(struct Message request) {
  LOCKED();
  TheMachine();
  return Exchange(request);
}
