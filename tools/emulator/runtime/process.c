#include "tools/emulator/runtime/process.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char test_case[1024];  // The lock of stderr guards it.

void NameTestCase(const char* name) {
  flockfile(stderr);
  snprintf(test_case, sizeof test_case, "%s", name);
  funlockfile(stderr);
}

const char* TestCase(void) { return test_case; }

void Die(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  flockfile(stderr);  // Of two threads that die, one speaks.
  fputs("rules_rocm emulator: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  if (*test_case) fprintf(stderr, "rules_rocm emulator: in the test case %s\n", test_case);
  fflush(stderr);
  _exit(kFailureExitStatus);
}

int Checked(int result, const char* what) {
  if (result < 0) Die("cannot %s: %m", what);
  return result;
}

void* NewZeroed(size_t size) {
  void* memory = calloc(1, size ? size : 1);
  if (!memory) Die("out of host memory");
  return memory;
}

void StartThread(void* (*run)(void*)) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  int error = pthread_create(&thread, NULL, run, NULL);
  if (error) Die("cannot start a thread: %s", strerror(error));
  pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
