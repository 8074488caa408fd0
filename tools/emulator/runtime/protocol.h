// Generated from the Go package protocol.
// clang-format off
#pragma once
#include <stdint.h>

enum { kRequestsFD = 3 };
enum { kEventsFD = 4 };
enum { kArenaFD = 5 };
enum { kMemoryFD = 6 };
enum { kStart = 0 };
enum { kSystemInfo = 1 };
enum { kAgentInfo = 2 };
enum { kISAInfo = 3 };
enum { kPoolInfo = 4 };
enum { kLinkInfo = 5 };
enum { kListPools = 6 };
enum { kAllocate = 7 };
enum { kFree = 8 };
enum { kAllowAccess = 9 };
enum { kPin = 10 };
enum { kUnpin = 11 };
enum { kPointerInfo = 12 };
enum { kCopy = 13 };
enum { kManage = 14 };
enum { kUnmanage = 15 };
enum { kManagedInfo = 16 };
enum { kReserve = 17 };
enum { kUnreserve = 18 };
enum { kCreateHandle = 19 };
enum { kRetainHandle = 20 };
enum { kReleaseHandle = 21 };
enum { kMap = 22 };
enum { kUnmap = 23 };
enum { kSetAccess = 24 };
enum { kGetAccess = 25 };
enum { kDefineVariable = 26 };
enum { kLoad = 27 };
enum { kUnload = 28 };
enum { kAllocateSignals = 29 };
enum { kCreateQueue = 30 };
enum { kDestroyQueue = 31 };
enum { kActivity = 32 };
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
