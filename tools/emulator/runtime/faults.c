#include "tools/emulator/runtime/faults.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#include "tools/emulator/runtime/guards.h"
#include "tools/emulator/runtime/protocol.h"

enum { kTrapFlag = 0x100, kWriteFault = 2, kKernelMaskSize = 8 };

static __thread bool stepping;
static __thread char mask_before_step[kKernelMaskSize];

static void PassOn(struct sigaction* earlier, int signal, siginfo_t* info, void* context) {
  struct sigaction action = *earlier;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    sigaction(signal, &(struct sigaction){.sa_handler = action.sa_handler}, NULL);
    if (signal != SIGSEGV || info->si_code <= 0) raise(signal);  // A fault comes again by itself.
    return;
  }
  if (action.sa_flags & SA_RESETHAND) earlier->sa_handler = SIG_DFL;
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

// It has a lock prefix, or is an exchange.
static bool IsAtomic(const uint8_t* code) {
  for (; *code == 0x66 || *code == 0x67 || (*code & 0xf0) == 0x40; ++code) {
  }
  return *code == 0xf0 || *code == 0x86 || *code == 0x87;
}

// No other handler may run between the fault and the trap.
static void BeginStep(ucontext_t* context) {
  if (stepping) return;
  stepping = true;
  context->uc_mcontext.gregs[REG_EFL] |= kTrapFlag;
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGSEGV);
  sigdelset(&others, SIGTRAP);
  memcpy(mask_before_step, &context->uc_sigmask, kKernelMaskSize);
  memcpy(&context->uc_sigmask, &others, kKernelMaskSize);
}

static void FinishStep(ucontext_t* context) {
  stepping = false;
  context->uc_mcontext.gregs[REG_EFL] &= ~kTrapFlag;
  memcpy(&context->uc_sigmask, mask_before_step, kKernelMaskSize);
  EndStep();
}

static enum Outcome Judge(uint64_t address, const greg_t* registers) {
  enum { kDepth = 36 };
  uint8_t* pc = (uint8_t*)registers[REG_RIP];
  if (address - (uintptr_t)pc < 16) return kNotGuarded;  // The instruction itself is out of reach.
  void* stack[kDepth];
  int depth = backtrace(stack, kDepth), first = 0;
  while (first < depth && stack[first] != pc) ++first;
  if (first == depth) first = 0, depth = 1;
  stack[first] = pc + 1;  // The others are return addresses, which lie after their calls.
  int kind = !(registers[REG_ERR] & kWriteFault) ? kHostReads
             : IsAtomic(pc)                      ? kHostUpdates
                                                 : kHostWrites;
  return JudgeFault(&(struct Touch){address, 1, kind, stack + first, depth - first});
}

static bool IsOurs(int signal, siginfo_t* info, ucontext_t* context) {
  enum Outcome outcome = kNotGuarded;
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR) {
    int error = errno;
    outcome = Judge((uintptr_t)info->si_addr, context->uc_mcontext.gregs);
    errno = error;
  }
  if (outcome == kOpenedForStep) BeginStep(context);
  if (outcome != kNotGuarded) return true;
  if (!stepping) return false;
  FinishStep(context);
  return signal == SIGTRAP;
}

// The program may put a handler in front of ours, call ours from there, and put ours back later. So
// each handler that we stand in front of gets a function of its own.
enum { kFronts = 8 };
static struct sigaction earlier[2][kFronts];

#define FRONT(n)                                                     \
  static void Front##n(int signal, siginfo_t* info, void* context) { \
    if (!IsOurs(signal, info, context))                              \
      PassOn(&earlier[signal == SIGTRAP][n], signal, info, context); \
  }
FRONT(0)
FRONT(1)
FRONT(2)
FRONT(3)
FRONT(4)
FRONT(5)
FRONT(6)
FRONT(7)
static void (*const kFront[kFronts])(int, siginfo_t*, void*) = {Front0, Front1, Front2, Front3,
                                                                Front4, Front5, Front6, Front7};

static void Catch(int signal, int* used) {
  struct sigaction action, *behind = earlier[signal == SIGTRAP];
  sigaction(signal, NULL, &action);
  int n = 0;
  while (n < *used && action.sa_sigaction != kFront[n] && action.sa_handler != behind[n].sa_handler)
    ++n;
  if (n == kFronts) --n;
  if (action.sa_sigaction != kFront[n]) {
    behind[n] = action;
  } else if (action.sa_flags & SA_SIGINFO) {
    return;
  }
  *used += n == *used;
  // Go and the sanitizers need their own stacks.
  action.sa_flags = (behind[n].sa_flags & (SA_ONSTACK | SA_NODEFER)) | SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = kFront[n];
  sigaction(signal, &action, NULL);
}

void CatchFaults(void) {
  static int for_faults, for_traps;
  Catch(SIGSEGV, &for_faults);
  Catch(SIGTRAP, &for_traps);
}
