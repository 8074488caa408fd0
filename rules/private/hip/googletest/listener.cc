// Tells the emulator which case is running, and fails it for a finding. On a GPU it does nothing.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace {

// Returns a line for each finding since the last call, or null.
using SetCase = char* (*)(const char*);

class Listener : public testing::EmptyTestEventListener {
 public:
  explicit Listener(SetCase set_case) : set_case_(set_case) {}

  void OnTestStart(const testing::TestInfo& test) override {
    std::free(set_case_((std::string(test.test_suite_name()) + "." + test.name()).c_str()));
  }

  // googletest calls this before it prints the case's result.
  void OnTestEnd(const testing::TestInfo& test) override {
    char* findings = set_case_("");
    if (findings) ADD_FAILURE_AT(test.file(), test.line()) << "The emulator reports:\n" << findings;
    std::free(findings);
  }

 private:
  SetCase set_case_;
};

bool Listen() {
  void* set_case = dlsym(RTLD_DEFAULT, "rulesRocmEmulatorSetTestCase");
  if (!set_case) return false;
  auto* listener = new Listener(reinterpret_cast<SetCase>(set_case));
  testing::UnitTest::GetInstance()->listeners().Append(listener);
  return true;
}

__attribute__((unused)) const bool listening = Listen();

}  // namespace
