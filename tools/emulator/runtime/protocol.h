// Generated from the Go package protocol.
// clang-format off
#pragma once
#include <stdint.h>

enum { kRequestsFD = 3 };
enum { kEventsFD = 4 };
enum { kArenaFD = 5 };
enum { kMemoryFD = 6 };
enum { kStart = 0 };
enum { kStartCase = 1 };
enum { kSystemInfo = 2 };
enum { kAgentInfo = 3 };
enum { kISAInfo = 4 };
enum { kPoolInfo = 5 };
enum { kLinkInfo = 6 };
enum { kListPools = 7 };
enum { kAllocate = 8 };
enum { kFree = 9 };
enum { kAllowAccess = 10 };
enum { kPin = 11 };
enum { kUnpin = 12 };
enum { kPointerInfo = 13 };
enum { kCopy = 14 };
enum { kManage = 15 };
enum { kUnmanage = 16 };
enum { kManagedInfo = 17 };
enum { kReserve = 18 };
enum { kUnreserve = 19 };
enum { kCreateHandle = 20 };
enum { kRetainHandle = 21 };
enum { kReleaseHandle = 22 };
enum { kMap = 23 };
enum { kUnmap = 24 };
enum { kSetAccess = 25 };
enum { kGetAccess = 26 };
enum { kDefineVariable = 27 };
enum { kLoad = 28 };
enum { kUnload = 29 };
enum { kAllocateSignals = 30 };
enum { kCreateQueue = 31 };
enum { kDestroyQueue = 32 };
enum { kActivity = 33 };
enum { kEnd = 1073741824 };
enum { kExchange = 1073741825 };
struct Header {
  uint64_t code;
  uint64_t words[4];
  uint64_t payload_size;
  uint64_t stack_depth;
};
struct Changes {
  uint32_t count;
  uint32_t sleepers;
};
struct Signal {
  int64_t kind;
  int64_t value;
  uint64_t mailbox;
  uint64_t event_id;
  uint64_t start;
  uint64_t end;
  uint64_t letter;
  uint64_t next_free;
};
struct Queue {
  uint32_t type;
  uint32_t features;
  uint64_t packets;
  uint64_t doorbell;
  uint64_t size;
  uint64_t id;
  uint64_t unused6[2];
  uint64_t write_index;
  uint32_t group_aperture;
  uint32_t private_aperture;
  uint64_t unused10[7];
  uint64_t read_index;
  uint64_t unused12[15];
  struct Signal doorbell_signal;
};
struct Block {
  uint64_t to;
  uint64_t to_row;
  uint64_t to_slice;
  uint64_t from;
  uint64_t from_row;
  uint64_t from_slice;
  uint64_t width;
  uint64_t height;
  uint64_t depth;
};
struct Symbol {
  uint64_t address;
  uint64_t size;
  uint32_t name_offset;
  uint32_t name_length;
  uint32_t is_kernel;
  uint32_t dynamic_stack;
  uint32_t arguments_size;
  uint32_t arguments_alignment;
  uint32_t group_size;
  uint32_t scratch_size;
};
