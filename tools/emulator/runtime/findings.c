#include "tools/emulator/runtime/findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/server.h"

static struct Message StartCase(const char* name) {
  return Call((struct Message){{kStartCase, {0}, strlen(name)}, name});
}

char* TellTestCase(void) { return machine.agents ? (char*)StartCase(TestCase()).payload : NULL; }

static void FailForFindings(int status, void* unused) {
  if (!machine.agents) return;
  Call((struct Message){{kExit}});
  struct Message reply = StartCase("");
  free((void*)reply.payload);
  if (!reply.header.words[0]) return;
  fflush(NULL);
  _exit(kFailureExitStatus);
}

// A preloaded library starts before the program, so this handler runs after all of the program's.
__attribute__((constructor)) static void WatchExit(void) { on_exit(FailForFindings, NULL); }
