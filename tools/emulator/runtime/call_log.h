// Tells the server of the HIP calls that order work, and of the packets that each call writes.
#pragma once

#include <stdbool.h>

#include "tools/emulator/runtime/server.h"

// Returns false if no check needs the log.
bool OpenCallLog(void);

void Note(const struct Entry* entry);

// The number of the HIP call that this thread is in, or 0.
extern __thread uint64_t current_call;

uint64_t NewCall(void);
uint64_t LatestCall(void);
uint64_t ThisThread(void);

void NotePackets(const struct Queue* queue, uint64_t first, uint64_t count);
