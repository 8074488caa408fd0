// Protects the pinned, managed and registered pages that work may use until the host has waited for
// it. The server says which they are, and judges each access that faults.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Nothing is guarded until the server has allowed it and the program has such memory.
void AllowGuards(void);
void StartGuarding(void);
void StopGuarding(void);
bool IsGuarding(void);

// For each followed HIP call.
void GuardBeforeCall(bool frees);
void GuardQueuedWork(uint64_t call, bool may_have_waited);
void UpdateGuards(void);

// What the runtime and its callbacks do on this thread is not judged. They lift the guards that
// they meet, until RestoreGuards.
void TrustThisThread(void);
void RestoreGuards(void);

struct Touch {
  uint64_t address, size;
  int kind;
  void* const* stack;
  int stack_depth;
};

enum Outcome { kNotGuarded, kOpened, kOpenedForStep };

// After kOpenedForStep the thread runs one instruction, which may fault again, and calls EndStep.
enum Outcome JudgeFault(const struct Touch* touch);
void EndStep(void);

// A system call fails on a guarded page, so its buffer is judged first and stays open until the
// loan is returned.
int LendToSystem(const void* buffer, size_t size, int kind);
void ReturnLoan(int loan);
