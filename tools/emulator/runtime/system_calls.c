// Stands in front of those functions of the C library that guarded pages would break.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/protocol.h"

#undef fread_unlocked
#undef fwrite_unlocked

// A signal handler may make the first call, so the next definition is looked up at the start. Other
// libraries' constructors may come before that.
#define NEXT(name)                                             \
  static void* next_##name;                                    \
  __attribute__((constructor)) static void Find_##name(void) { \
    next_##name = dlsym(RTLD_NEXT, #name);                     \
  }
#define CALL_NEXT(name, ...) \
  ((__typeof__(&name))(next_##name ? next_##name : dlsym(RTLD_NEXT, #name)))(__VA_ARGS__)

// The parameters include `buffer` and `size`.
#define LEND(type, name, kind, count, parameters, ...)   \
  NEXT(name)                                             \
  type name parameters {                                 \
    int loan = LendToSystem(buffer, size * count, kind); \
    type result = CALL_NEXT(name, __VA_ARGS__);          \
    ReturnLoan(loan);                                    \
    return result;                                       \
  }
#define FILLS(name, parameters, ...) LEND(ssize_t, name, kHostWrites, 1, parameters, __VA_ARGS__)
#define DRAINS(name, parameters, ...) LEND(ssize_t, name, kHostReads, 1, parameters, __VA_ARGS__)

// clang-format off
FILLS(read, (int fd, void* buffer, size_t size), fd, buffer, size)
FILLS(__read_chk, (int fd, void* buffer, size_t size, size_t room), fd, buffer, size, room)
FILLS(pread, (int fd, void* buffer, size_t size, off_t at), fd, buffer, size, at)
FILLS(pread64, (int fd, void* buffer, size_t size, off64_t at), fd, buffer, size, at)
FILLS(recv, (int fd, void* buffer, size_t size, int flags), fd, buffer, size, flags)
FILLS(recvfrom, (int fd, void* buffer, size_t size, int flags, __SOCKADDR_ARG peer, socklen_t* length),
      fd, buffer, size, flags, peer, length)
DRAINS(write, (int fd, const void* buffer, size_t size), fd, buffer, size)
DRAINS(pwrite, (int fd, const void* buffer, size_t size, off_t at), fd, buffer, size, at)
DRAINS(pwrite64, (int fd, const void* buffer, size_t size, off64_t at), fd, buffer, size, at)
DRAINS(send, (int fd, const void* buffer, size_t size, int flags), fd, buffer, size, flags)
DRAINS(sendto, (int fd, const void* buffer, size_t size, int flags, __CONST_SOCKADDR_ARG peer, socklen_t length),
       fd, buffer, size, flags, peer, length)

#define STREAM(name, kind, pointer) \
  LEND(size_t, name, kind, count, (pointer buffer, size_t size, size_t count, FILE* file), buffer, size, count, file)
STREAM(fread, kHostWrites, void*)
STREAM(fread_unlocked, kHostWrites, void*)
STREAM(fwrite, kHostReads, const void*)
STREAM(fwrite_unlocked, kHostReads, const void*)
LEND(size_t, __fread_chk, kHostWrites, count, (void* buffer, size_t room, size_t size, size_t count, FILE* file),
     buffer, room, size, count, file)

#define LEND_PARTS(name, kind, parts, count, parameters, ...)                \
  NEXT(name)                                                                 \
  ssize_t name parameters {                                                  \
    size_t lent = IsGuarding() && (size_t)(count) <= UIO_MAXIOV ? count : 0; \
    int loans[lent + 1];                                                     \
    for (size_t i = 0; i < lent; ++i)                                        \
      loans[i] = LendToSystem(parts[i].iov_base, parts[i].iov_len, kind);    \
    ssize_t result = CALL_NEXT(name, __VA_ARGS__);                           \
    for (size_t i = 0; i < lent; ++i) ReturnLoan(loans[i]);                  \
    return result;                                                           \
  }
#define VECTOR(name, kind) \
  LEND_PARTS(name, kind, parts, count, (int fd, const struct iovec* parts, int count), fd, parts, count)
#define VECTOR_AT(name, kind) \
  LEND_PARTS(name, kind, parts, count, (int fd, const struct iovec* parts, int count, off_t at), fd, parts, count, at)
#define MESSAGE(name, kind, pointer) \
  LEND_PARTS(name, kind, m->msg_iov, m->msg_iovlen, (int fd, pointer m, int flags), fd, m, flags)
VECTOR(readv, kHostWrites)
VECTOR(writev, kHostReads)
VECTOR_AT(preadv, kHostWrites)
VECTOR_AT(preadv64, kHostWrites)
VECTOR_AT(pwritev, kHostReads)
VECTOR_AT(pwritev64, kHostReads)
MESSAGE(recvmsg, kHostWrites, struct msghdr*)
MESSAGE(sendmsg, kHostReads, const struct msghdr*)
// clang-format on

// A fault kills a thread that has blocked its signal, as those do that block all.
#define KEEP_FAULTS(name)                                        \
  NEXT(name)                                                     \
  int name(int how, const sigset_t* signals, sigset_t* before) { \
    sigset_t others;                                             \
    if (signals && how != SIG_UNBLOCK) {                         \
      others = *signals;                                         \
      sigdelset(&others, SIGSEGV);                               \
      signals = &others;                                         \
    }                                                            \
    return CALL_NEXT(name, how, signals, before);                \
  }
KEEP_FAULTS(pthread_sigmask)
KEEP_FAULTS(sigprocmask)
