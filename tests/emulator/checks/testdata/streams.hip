// Missing synchronisations, and programs that only look as if they had one.
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <cstring>
#include <thread>
#include <vector>

#include "tests/emulator/checks/testdata/cases.h"

constexpr int kCount = 256;
constexpr size_t kBytes = kCount * sizeof(int);
constexpr auto kAny = hipMemcpyDefault;

__global__ void Produce(int* out, int value) { out[threadIdx.x] = value; }
__global__ void Consume(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void Add(int* sum) { atomicAdd(sum, 1); }
__global__ void Interleave(char* out) { out[2 * threadIdx.x] = 1; }
__global__ void Print(int n) { printf("%d\n", n); }
__global__ void AwaitFlag(volatile int* flag) {
  while (!*flag) __builtin_amdgcn_s_sleep(1);
}

enum Flag { kVolatile, kRelaxed, kRelease, kAdded };
__global__ void Publish(int* data, int* flag, Flag how, int value) {
  *data = 7 * value;
  __threadfence_system();
  if (how == kVolatile) *(volatile int*)flag = value;
  if (how == kRelaxed) __atomic_store_n(flag, value, __ATOMIC_RELAXED);
  if (how == kRelease) __atomic_store_n(flag, value, __ATOMIC_RELEASE);
  if (how == kAdded) atomicAdd_system(flag, 1);
}
__global__ void Echo(volatile int* box, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    while (box[0] != round) __builtin_amdgcn_s_sleep(1);
    box[3] = box[2] + 1;
    __threadfence_system();
    box[1] = round;
  }
}

__device__ int on_device[kCount];
__managed__ int managed_variable;
__global__ void SetVariables() { on_device[0] = managed_variable = 3; }
__global__ void GetVariable(int* out) { *out = on_device[0]; }

#define RUN(kernel, stream, ...) kernel<<<1, kCount, 0, stream>>>(__VA_ARGS__)
#define RUN_ONE(kernel, stream, ...) kernel<<<1, 1, 0, stream>>>(__VA_ARGS__)

hipStream_t Stream(unsigned flags = hipStreamNonBlocking) {
  hipStream_t stream;
  CHECK_HIP(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

hipEvent_t Record(hipStream_t stream) {
  hipEvent_t event;
  CHECK_HIP(hipEventCreate(&event));
  CHECK_HIP(hipEventRecord(event, stream));
  return event;
}

int* Device(size_t count = kCount) {
  int* memory = Zeros<int>(count);
  CHECK_HIP(hipStreamSynchronize(nullptr));
  return memory;
}

int* Pinned(size_t count = kCount) {
  int* memory;
  CHECK_HIP(hipHostMalloc(&memory, count * sizeof(int)));
  return static_cast<int*>(std::memset(memory, 0, count * sizeof(int)));
}

int* Managed() {
  int* memory;
  CHECK_HIP(hipMallocManaged(&memory, kBytes));
  return static_cast<int*>(std::memset(memory, 0, kBytes));
}

int* Registered(size_t count, size_t skipped) {
  void* pages = mmap(nullptr, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int* memory = static_cast<int*>(pages) + skipped;
  CHECK_HIP(hipHostRegister(memory, count * sizeof(int), hipHostRegisterDefault));
  return memory;
}

volatile int seen;
void Use(const int* value) { seen = *value; }
void Wait(hipStream_t stream) { CHECK_HIP(hipStreamSynchronize(stream)); }

// `between` may order the two.
void HandOver(hipStream_t a, hipStream_t b, std::function<void(hipStream_t, hipStream_t)> between) {
  int *data = Device(), *out = Device();
  RUN(Produce, a, data, 1);
  between(a, b);
  RUN(Consume, b, data, out);
}
void Nothing(hipStream_t, hipStream_t) {}

// `between` may wait.
void Download(std::function<void(hipStream_t)> between, size_t count = kCount) {
  int *data = Device(count), *host = Pinned(count);
  hipStream_t stream = Stream();
  CHECK_HIP(hipMemcpyAsync(host, data, count * sizeof(int), kAny, stream));
  between(stream);
  for (size_t i = 0; i < count; ++i) Use(host + i);
}

hipGraphExec_t Capture(hipStream_t stream, std::function<void()> work) {
  hipGraph_t graph;
  hipGraphExec_t executable;
  CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  work();
  CHECK_HIP(hipStreamEndCapture(stream, &graph));
  CHECK_HIP(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}

void Poll(int* box, Flag how) {
  hipStream_t stream = Stream();
  for (int round = 1; round <= 3; ++round) {
    RUN_ONE(Publish, stream, box + 1, box, how, round);
    if (round == 2) usleep(20000);  // The flag is there at the first look.
    while (__atomic_load_n(box, __ATOMIC_ACQUIRE) != round) {
    }
    CHECK(box[1] == 7 * round);
  }
}

void Raise(void* flag) { static_cast<std::atomic<bool>*>(flag)->store(true); }

void WriteAndReadBack(int* buffer, size_t bytes) {
  FILE* file = std::tmpfile();
  CHECK(std::fwrite(buffer, 1, bytes, file) == bytes && std::fflush(file) == 0);
  CHECK(write(fileno(file), buffer, bytes) == ssize_t(bytes));
  CHECK(pread(fileno(file), buffer, bytes, 0) == ssize_t(bytes));
  std::rewind(file);
  CHECK(std::fread(buffer, 1, bytes, file) == bytes);
  std::fclose(file);
}

const Cases kBetweenStreams = {
    {"no event", [] { HandOver(Stream(), Stream(), Nothing); }},
    {"finished by then", [] { HandOver(Stream(), Stream(), [](auto, auto) { usleep(50000); }); }},
    {"two blocking streams", [] { HandOver(Stream(0), Stream(0), Nothing); }},
    {"null and non-blocking", [] { HandOver(nullptr, Stream(), Nothing); }},
    {"own stream of a thread", [] { HandOver(hipStreamPerThread, Stream(0), Nothing); }},
    {"waits for another stream",
     [] { HandOver(Stream(), Stream(), [](auto, auto b) { Wait(b); }); }},
    {"one hardware queue",
     [] {
       setenv("GPU_MAX_HW_QUEUES", "1", 1);
       HandOver(Stream(), Stream(), Nothing);
     }},
    {"event recorded too early",
     [] {
       hipStream_t a = Stream();
       hipEvent_t event = Record(a);
       HandOver(a, Stream(), [&](auto, auto b) { CHECK_HIP(hipStreamWaitEvent(b, event, 0)); });
     }},
    {"consumer runs first",
     [] {
       int *flag = Pinned(), *data = Device(), *out = Device();
       hipStream_t a = Stream(), b = Stream();
       RUN_ONE(AwaitFlag, a, flag);
       RUN(Produce, a, data, 1);
       RUN(Consume, b, data, out);
       usleep(50000);
       *(volatile int*)flag = 1;
     }},
    {"in a loop",
     [] {
       int *data = Device(), *out = Device();
       hipStream_t a = Stream(), b = Stream();
       for (int i = 0; i < 100; ++i) {
         RUN(Produce, a, data, i);
         RUN(Consume, b, data, out);
       }
     }},
    {"overwritten while read",
     [] {
       int *data = Device(), *out = Device();
       hipStream_t a = Stream(), b = Stream();
       RUN(Consume, a, data, out);
       CHECK_HIP(hipMemsetAsync(data + 5, 0, 4, b));
     }},
    {"large copy",
     [] {
       int *data = Device(1 << 20), *out = Device(), *host = Pinned(1 << 20);
       CHECK_HIP(hipMemcpyAsync(data, host, 4 << 20, kAny, Stream()));
       RUN(Consume, Stream(), data + 1000000, out);
     }},
    {"copy from pageable memory",
     [] {
       int *data = Device(), *out = Device(), host[kCount] = {};
       CHECK_HIP(hipMemcpyAsync(data, host, kBytes, kAny, Stream()));
       RUN(Consume, Stream(), data, out);
     }},
    {"blocking copy on the null stream",
     [] {
       int* data = Device();
       RUN(Produce, Stream(), data, 1);
       Read(data);
     }},
    {"memset returns early",
     [] {
       hipStream_t stream = Stream();
       RUN(Add, stream, Zeros<int>(1));
     }},
    {"variable",
     [] {
       int* out = Device();
       RUN_ONE(SetVariables, Stream());
       RUN_ONE(GetVariable, Stream(), out);
     }},
    {"graph",
     [] {
       int *data = Device(), *out = Device();
       hipStream_t a = Stream();
       CHECK_HIP(hipGraphLaunch(Capture(a, [&] { RUN(Produce, a, data, 1); }), a));
       RUN(Consume, Stream(), data, out);
     }},
    {"freed on another stream",
     [] {
       int* data;
       hipStream_t a = Stream(), b = Stream();
       CHECK_HIP(hipMallocAsync(&data, kBytes, a));
       RUN(Produce, a, data, 1);
       CHECK_HIP(hipFreeAsync(data, b));
     }},
    {"two devices",
     [] {
       int *data = Pinned(), *out = Pinned();
       RUN(Produce, nullptr, data, 1);
       CHECK_HIP(hipSetDevice(1));
       RUN(Consume, nullptr, data, out);
     }},

    {"ok one stream",
     [] {
       hipStream_t stream = Stream();
       HandOver(stream, stream, Nothing);
     }},
    {"ok event",
     [] {
       for (int pause : {0, 20000}) {
         HandOver(Stream(), Stream(), [&](auto a, auto b) {
           hipEvent_t event = Record(a);
           usleep(pause);
           CHECK_HIP(hipStreamWaitEvent(b, event, 0));
           CHECK_HIP(hipEventDestroy(event));
         });
       }
     }},
    {"ok event of a launch",
     [] {
       int *data = Device(), *out = Device(), value = 1;
       hipStream_t a = Stream(), b = Stream();
       hipEvent_t stop = Record(b);
       void* arguments[] = {&data, &value};
       CHECK_HIP(hipExtLaunchKernel((void*)Produce, 1, kCount, arguments, 0, a, nullptr, stop, 0));
       CHECK_HIP(hipStreamWaitEvent(b, stop, 0));
       RUN(Consume, b, data, out);
     }},
    {"ok null stream",
     [] {
       HandOver(nullptr, Stream(0), Nothing);
       HandOver(Stream(0), nullptr, Nothing);
       HandOver(hipStreamPerThread, nullptr, Nothing);
       HandOver(Stream(0), Stream(0), [](auto, auto) { Record(nullptr); });
     }},
    {"ok host waits", [] { HandOver(Stream(), Stream(), [](auto a, auto) { Wait(a); }); }},
    {"ok disjoint and read only",
     [] {
       int *in = Device(), *out = Device(2 * kCount);
       char* bytes = reinterpret_cast<char*>(Device());
       for (int i : {0, 1}) {
         hipStream_t stream = Stream();
         RUN(Consume, stream, in, out + i * kCount);
         RUN(Interleave, stream, bytes + i);
       }
     }},
    {"ok rectangles",
     [] {
       int *data = Device(1 << 16), *host = Pinned(1 << 16);
       for (int x : {0, 100})
         CHECK_HIP(hipMemcpy2DAsync(data + x, 1024, host, 1024, 400, 256, kAny, Stream()));
     }},
    {"ok atomics",
     [] {
       int* sum = Managed();
       RUN(Add, Stream(), sum);
       RUN(Add, Stream(), sum);
       __atomic_fetch_add(sum, 1, __ATOMIC_RELAXED);
     }},
    {"ok buffers of the runtime",
     [] {
       std::vector<int> host(1 << 18);
       for (int i = 0; i < 6; ++i) {
         hipStream_t stream = Stream();
         CHECK_HIP(hipMemcpyAsync(Device(1 << 18), host.data(), 1 << 20, kAny, stream));
         RUN_ONE(Print, stream, i);
       }
     }},
    {"ok pool",
     [] {
       hipMemPool_t pool;
       uint64_t keep = UINT64_MAX;
       CHECK_HIP(hipDeviceGetDefaultMemPool(&pool, 0));
       CHECK_HIP(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &keep));
       hipStream_t streams[] = {Stream(), Stream()};
       for (int i = 0; i < 40; ++i) {
         int* data;
         hipStream_t stream = streams[i / 3 % 2];
         CHECK_HIP(hipMallocAsync(&data, kBytes, stream));
         RUN(Produce, stream, data, i);
         RUN(Add, stream, data);
         CHECK_HIP(hipFreeAsync(data, stream));
         usleep(i % 4 * 300);
       }
     }},
    {"ok graph with branches",
     [] {
       int *data = Device(), *left = Device(), *right = Device(), *host = Pinned();
       hipStream_t a = Stream(), b = Stream();
       hipGraphExec_t graph = Capture(a, [&] {
         RUN(Produce, a, data, 1);
         CHECK_HIP(hipStreamWaitEvent(b, Record(a), 0));
         RUN(Consume, a, data, left);
         RUN(Consume, b, data, right);
         CHECK_HIP(hipStreamWaitEvent(a, Record(b), 0));
         CHECK_HIP(hipMemcpyAsync(host, right, kBytes, kAny, a));
       });
       for (hipStream_t stream : {a, b, a}) {
         CHECK_HIP(hipGraphLaunch(graph, stream));
         Wait(stream);
         CHECK(host[9] == 2);
       }
     }},
    {"ok stream values",
     [] {
       void* signal;
       CHECK_HIP(hipExtMallocWithFlags(&signal, 8, hipMallocSignalMemory));
       *static_cast<uint64_t*>(signal) = 0;
       for (void* flag : {signal, (void*)Device(), (void*)Pinned()}) {
         HandOver(Stream(), Stream(), [&](auto a, auto b) {
           CHECK_HIP(hipStreamWriteValue32(a, flag, 1, 0));
           CHECK_HIP(hipStreamWaitValue32(b, flag, 1, hipStreamWaitValueEq, ~0u));
         });
       }
     }},
    {"ok flag between kernels",
     [] {
       int *flag = Device(), *more = Device();
       HandOver(Stream(), Stream(), [&](auto a, auto b) {
         RUN_ONE(Publish, a, more, flag, kVolatile, 1);
         RUN_ONE(AwaitFlag, b, flag);
       });
     }},
    {"ok threads",
     [] {
       std::vector<std::thread> threads;
       for (int t = 0; t < 4; ++t) {
         threads.emplace_back([t] {
           sigset_t all;
           sigfillset(&all);
           pthread_sigmask(SIG_BLOCK, &all, nullptr);
           int *host = Pinned(), *data = Device();
           hipStream_t stream = t % 2 ? hipStreamPerThread : Stream();
           for (int i = 0; i < 30; ++i) {
             host[3] = i;
             CHECK_HIP(hipMemcpyAsync(data, host, kBytes, kAny, stream));
             RUN(Consume, stream, data, host);
             Wait(stream);
             CHECK(host[3] == i + 1);
             WriteAndReadBack(host, kBytes);
           }
         });
       }
       for (std::thread& thread : threads) thread.join();
     }},
};

const Cases kWithTheHost = {
    {"early read", [] { Download([](auto) {}); }},
    {"early read of much", [] { Download([](auto) {}, 1 << 20); }},
    {"early read after a pause", [] { Download([](auto) { usleep(50000); }); }},
    {"early read after the wrong wait", [] { Download([](auto) { Wait(nullptr); }); }},
    {"early read of managed memory",
     [] {
       int* out = Managed();
       RUN(Produce, nullptr, out, 1);
       for (int i = 0; i < kCount; ++i) Use(out + i);
     }},
    {"early read of a sum",
     [] {
       int* sum = Managed();
       RUN(Add, nullptr, sum);
       Use(sum);
     }},
    {"early read of a variable",
     [] {
       RUN_ONE(SetVariables, nullptr);
       Use(&managed_variable);
     }},
    {"early read of registered memory",
     [] {
       int* out = Registered(1024, 0);
       RUN(Produce, nullptr, out, 1);
       Use(out + 100);
     }},
    {"early read by the system",
     [] {
       int* out = Pinned();
       RUN(Produce, nullptr, out, 1);
       CHECK(write(fileno(std::tmpfile()), out, kBytes) == kBytes);
     }},
    {"buffer reused",
     [] {
       int *host = Pinned(), *data = Device();
       for (int i = 0; i < 5; ++i) {
         std::memset(host, i, kBytes);
         CHECK_HIP(hipMemcpyAsync(data, host, kBytes, kAny, nullptr));
       }
     }},
    {"part of a registered page reused",
     [] {
       int *data = Device(), *host = Registered(kCount, 4);
       CHECK_HIP(hipMemcpyAsync(data, host, kBytes, kAny, nullptr));
       host[8] = 1;
     }},

    {"ok each way to wait",
     [] {
       Download(Wait);
       Download([](auto) { CHECK_HIP(hipDeviceSynchronize()); });
       Download([](auto s) { CHECK_HIP(hipEventSynchronize(Record(s))); });
       Download([](auto s) { CHECK_HIP(hipStreamDestroy(s)); });
       Download([](auto) { CHECK_HIP(hipFree(Device())); });
       Download([](auto s) {
         while (hipStreamQuery(s) != hipSuccess) {
         }
       });
       Download([](auto s) {
         for (hipEvent_t event = Record(s); hipEventQuery(event) != hipSuccess;) {
         }
       });
       Download([](auto s) {
         int pageable;
         CHECK_HIP(hipMemcpyAsync(&pageable, Device(), sizeof pageable, kAny, s));
       });
       Download([](auto s) {
         std::atomic<bool> done = false;
         CHECK_HIP(hipLaunchHostFunc(s, Raise, &done));
         while (!done) std::this_thread::yield();
       });
       Download([](auto s) { std::thread(Wait, s).join(); });
     }},
    {"ok blocking copy",
     [] {
       int *out = Managed(), *data = Device();
       RUN(Produce, nullptr, out, 1);
       Read(data);
       CHECK(out[0] == 1);
     }},
    {"ok host functions",
     [] {
       int* box = Pinned();
       hipStream_t stream = Stream();
       auto work = [&] {
         RUN(Consume, stream, box, box);
         CHECK_HIP(hipLaunchHostFunc(stream, [](void* p) { *static_cast<int*>(p) *= 2; }, box));
         RUN(Consume, stream, box, box);
       };
       work();
       CHECK_HIP(hipGraphLaunch(Capture(stream, work), stream));
       Wait(stream);
       CHECK(box[0] == 9);
     }},
    {"ok beside unfinished work",
     [] {
       int *host = Pinned(3 * kCount), *other = Pinned(1 << 16);
       RUN(Consume, Stream(), host, host + kCount);
       for (int i = 0; i < kCount; ++i) host[2 * kCount + i] = other[i * 256] = host[i] + 5;
       WriteAndReadBack(host + 2 * kCount, kBytes);
       RUN(Produce, Stream(), Device(), 1);
       WriteAndReadBack(other, 4 << 16);
       CHECK(host[3 * kCount - 1] == 5);
     }},
    {"ok polling",
     [] {
       for (Flag how : {kVolatile, kRelaxed, kRelease, kAdded}) {
         Poll(Pinned(), how);
         Poll(Managed(), how);
       }
     }},
    {"ok polling with a query",
     [] {
       int* box = Pinned();
       RUN_ONE(Publish, nullptr, box + 1, box, kVolatile, 1);
       while (!*(volatile int*)box && hipStreamQuery(nullptr) == hipErrorNotReady) {
       }
       CHECK(box[1] == 7);
     }},
    {"ok dialogue with a kernel",
     [] {
       volatile int* box = Pinned();
       RUN_ONE(Echo, nullptr, box, 20);
       CHECK(hipStreamQuery(nullptr) == hipErrorNotReady);
       for (int round = 1; round <= 20; ++round) {
         box[2] = round * 3;
         box[0] = round;
         while (box[1] != round) std::this_thread::yield();
         CHECK(box[3] == round * 3 + 1);
       }
     }},
    {"ok child and signal handler",
     [] {
       static sigjmp_buf escape;
       int* host = Pinned();
       auto before = signal(SIGSEGV, [](int) { siglongjmp(escape, 1); });
       int* device = Device();
       RUN(Produce, nullptr, host, 1);
       if (!sigsetjmp(escape, 1)) Use(device), std::abort();
       pid_t child = fork();
       if (child == 0) Use(host), _exit(0);
       int status;
       CHECK(waitpid(child, &status, 0) == child && status == 0);
       Wait(nullptr);
       signal(SIGSEGV, before);
     }},
    {"ok registered memory",
     [] {
       for (size_t skipped : {0, 4}) {
         int *host = Registered(2048, skipped), *data = Device();
         for (int i = 0; i < 3; ++i) {
           host[0] = i;
           CHECK_HIP(hipMemcpyAsync(data, host, kBytes, kAny, nullptr));
           RUN(Consume, nullptr, data, host + 1024);
           host[kCount] = i;
           Wait(nullptr);
           CHECK(host[1024] == i + 1);
         }
         Poll(host + 16, kVolatile);
         CHECK_HIP(hipHostUnregister(host));
       }
     }},
};

int main(int argc, char** argv) {
  Cases cases = kBetweenStreams;
  cases.insert(kWithTheHost.begin(), kWithTheHost.end());
  return RunCases(argc, argv, cases);
}
