// Starting up, and what the runtime asks about the agents.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/emulator/runtime/calls.h"
#include "tools/emulator/runtime/findings.h"
#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/process.h"
#include "tools/emulator/runtime/server.h"
#include "tools/emulator/runtime/signals.h"

// Waits for all work that does not itself wait for the program, and returns the count of
// instructions that the program's kernels have run.
uint64_t rulesRocmEmulatorInstructionCount(void) {
  for (;; usleep(1000)) {
    struct Header activity =
        machine.agents ? Call((struct Message){{kActivity}}).header : (struct Header){0};
    if (!activity.words[0]) return activity.words[1];
  }
}

// A fault counts even in a kernel that the program has not waited for.
static void FinishWork(void) { rulesRocmEmulatorInstructionCount(); }

// The kernels that one case leaves running must not fault in the next. Returns what
// TellTestCase does.
char* rulesRocmEmulatorSetTestCase(const char* name) {
  FinishWork();
  NameTestCase(name);
  return TellTestCase();
}

static void Start(void) {
  StartServer();
  free(TellTestCase());
  atexit(FinishWork);
  atexit(StopGuarding);
}

Status hsa_init(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, Start);
  FollowCalls(__builtin_return_address(0));
  return kSuccess;
}

Status hsa_system_get_info(uint32_t attribute, void* value) {
  enum { kTimestamp = 2 };
  if (!machine.agents) return kNotInitialized;  // RCCL asks as soon as it is loaded.
  if (attribute != kTimestamp) return QUERY(value, kSystemInfo, attribute);
  *(uint64_t*)value = Now();
  return kSuccess;
}

Status hsa_iterate_agents(Status (*visit)(Handle, void*), void* data) {
  for (Handle agent = 1; agent <= machine.agents; ++agent)
    RETURN_UNLESS_SUCCESS(visit(agent, data));
  return kSuccess;
}

Status hsa_agent_get_info(Handle agent, uint32_t attribute, void* value) {
  return QUERY(value, kAgentInfo, agent, attribute);
}

Status hsa_agent_iterate_isas(Handle agent, Status (*visit)(Handle, void*), void* data) {
  return visit(agent, data);
}

Status hsa_isa_get_info_alt(Handle isa, uint32_t attribute, void* value) {
  return QUERY(value, kISAInfo, isa, attribute);
}

Status hsa_system_extension_supported(uint16_t extension, uint16_t major, uint16_t minor,
                                      bool* result) {
  *result = false;
  return kSuccess;
}

Status hsa_agent_extension_supported(uint16_t extension, Handle agent, uint16_t major,
                                     uint16_t minor, bool* result) {
  return hsa_system_extension_supported(extension, major, minor, result);
}

Status hsa_system_get_major_extension_table(uint16_t extension, uint16_t major, size_t size,
                                            void* table) {
  return kInvalidArgument;
}

Status hsa_status_string(Status status, const char** text) {
  *text = status == kSuccess ? "success" : "the emulator refused an HSA call";
  return kSuccess;
}
