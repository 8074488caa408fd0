// Queues, which lie in memory that the server shares.
#include "tools/emulator/runtime/call_log.h"
#include "tools/emulator/runtime/server.h"

// The server reports a queue's faults itself, so `on_error` is never called.
Status hsa_queue_create(Handle agent, uint32_t size, uint32_t type, void* on_error, void* data,
                        uint32_t scratch_hint, uint32_t lds_hint, struct Queue** queue) {
  return ASK(queue, kCreateQueue, agent, size, type);
}

Status hsa_queue_destroy(struct Queue* queue) { return ASK(NULL, kDestroyQueue, (uintptr_t)queue); }

uint64_t hsa_queue_add_write_index_screlease(struct Queue* queue, uint64_t count) {
  uint64_t first = __sync_fetch_and_add(&queue->write_index, count);
  NotePackets(queue, first, count);
  return first;
}

uint64_t hsa_queue_load_write_index_relaxed(const struct Queue* queue) {
  return __atomic_load_n(&queue->write_index, __ATOMIC_SEQ_CST);
}

uint64_t hsa_queue_load_read_index_scacquire(const struct Queue* queue) {
  return __atomic_load_n(&queue->read_index, __ATOMIC_SEQ_CST);
}

uint64_t hsa_queue_load_read_index_relaxed(const struct Queue* queue) {
  return hsa_queue_load_read_index_scacquire(queue);
}
