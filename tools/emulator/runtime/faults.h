#pragma once

// Handles the faults on guarded pages, in front of any handlers that the program has by now.
void CatchFaults(void);
