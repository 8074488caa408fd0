// Ending the program, and the threads that this library adds to it.
#pragma once

#include <stddef.h>

enum { kFailureExitStatus = 70 };

// Prints a message, and exits with status 70.
__attribute__((noreturn, format(printf, 1, 2))) void Die(const char* format, ...);

// Makes the messages name a test case, or none if `name` is empty.
void NameTestCase(const char* name);
const char* TestCase(void);

// Dies if a system call's result says that it has failed.
int Checked(int result, const char* what);

void* NewZeroed(size_t size);

// The thread takes none of the program's signals.
void StartThread(void* (*run)(void*));
