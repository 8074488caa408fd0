// Measures CPU time, which a busy machine disturbs far less than wall time.
#ifndef RULES_ROCM_TESTS_EMULATOR_SPEED_CPU_TIME_H_
#define RULES_ROCM_TESTS_EMULATOR_SPEED_CPU_TIME_H_

#include <functional>

// The CPU time of one call of work, in this process and its children. The emulator's server is one
// of those, once a HIP call has started it.
double CpuMilliseconds(const std::function<void()>& work);

// Prints a row with the least time of each over some rounds, their ratio, and the most RAM
// that the server has had so far.
void CompareCpuTimes(const char* name, const std::function<void()>& emulated,
                     const std::function<void()>& native);

#endif  // RULES_ROCM_TESTS_EMULATOR_SPEED_CPU_TIME_H_
