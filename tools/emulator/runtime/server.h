// The process that runs this program's kernels.
#pragma once

#include <stddef.h>

#include "tools/emulator/runtime/hsa.h"
#include "tools/emulator/runtime/wire.h"

struct Machine {
  uint64_t agents;  // Their handles count from 1.
  int arena_file;
  struct Changes* changes;
};

extern struct Machine machine;

// Starts the server and fills in the machine.
void StartServer(void);

int IsDeviceAddress(const void* address);

// Dies in a child that was forked after StartServer.
void RefuseChild(void);

// Returns the reply, of which the caller frees any payload.
struct Message Call(struct Message request);

// Makes a request that allocates, and tells the server where in the program that is. It returns the
// reply, which has no payload.
struct Header CallToAllocate(struct Message request);

// These make a request of words alone. The first stores the reply's first word unless it is given
// NULL, and the second copies the reply's payload.
#define ASK(word, code, ...) AskForWord(word, (struct Message){{code, {__VA_ARGS__}}})
#define QUERY(value, code, ...) AskForPayload(value, (struct Message){{code, {__VA_ARGS__}}})
Status AskForWord(void* word, struct Message request);
Status AskForPayload(void* value, struct Message request);
