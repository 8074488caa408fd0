#include "tests/emulator/speed/cpu_time.h"

#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace {

constexpr int kRounds = 5, kCallsInRound = 4;

// Returns 0 for anything in /proc that is not a process.
pid_t ParentOf(const std::filesystem::path& process) {
  std::string line;
  std::getline(std::ifstream(process / "stat"), line);
  std::istringstream after_name(line.substr(line.rfind(')') + 1));
  char state;
  pid_t parent = 0;
  after_name >> state >> parent;
  return parent;
}

pid_t FindServer() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (ParentOf(entry) == getpid()) return std::atoi(entry.path().filename().c_str());
  }
  std::fputs("found no server process; run this program on the emulator\n", stderr);
  std::exit(1);
}

pid_t Server() {
  static const pid_t server = FindServer();
  return server;
}

double PeakMebibytes() {
  std::ifstream status("/proc/" + std::to_string(Server()) + "/status");
  std::string word;
  double kibibytes = 0;
  while (status >> word && word != "VmHWM:") continue;
  status >> kibibytes;
  return kibibytes / 1024;
}

double Now() {
  clockid_t of_server = 0;
  clock_getcpuclockid(Server(), &of_server);
  usleep(2000);  // Linux adds the time of another process's thread only when that one pauses.
  double milliseconds = 0;
  for (clockid_t clock : {of_server, CLOCK_PROCESS_CPUTIME_ID}) {
    timespec time;
    if (clock_gettime(clock, &time) != 0) {
      std::perror("cannot read a process's CPU time");
      std::exit(1);
    }
    milliseconds += time.tv_sec * 1e3 + time.tv_nsec * 1e-6;
  }
  return milliseconds;
}

// A first call warms the caches. Timing several more together hides the cost of the clocks.
double TimeRound(const std::function<void()>& work) {
  work();
  const auto round = [&] {
    for (int call = 0; call < kCallsInRound; ++call) work();
  };
  return CpuMilliseconds(round) / kCallsInRound;
}

}  // namespace

double CpuMilliseconds(const std::function<void()>& work) {
  const double start = Now();
  work();
  return Now() - start;
}

void CompareCpuTimes(const char* name, const std::function<void()>& emulated,
                     const std::function<void()>& native) {
  double emulated_time = INFINITY, native_time = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    emulated_time = std::min(emulated_time, TimeRound(emulated));
    native_time = std::min(native_time, TimeRound(native));
  }
  std::printf("%-10s emulated %8.2f ms, native %6.2f ms, ratio %.3g, server's peak %.0f MiB\n",
              name, emulated_time, native_time, emulated_time / native_time, PeakMebibytes());
}
