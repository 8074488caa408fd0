// What the checks' findings do to the program: they fail its test case, and change its exit status.
#pragma once

// Tells the server, if it runs, which test case has started. Returns a line for each finding since
// the last call, which the caller frees, or NULL for none.
char* TellTestCase(void);
