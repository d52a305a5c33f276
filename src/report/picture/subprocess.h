/* Runs another program as a filter, with no shell. */
#ifndef TROTH_REPORT_PICTURE_SUBPROCESS_H
#define TROTH_REPORT_PICTURE_SUBPROCESS_H

#include "base/text.h"

typedef enum { FILTER_DONE, FILTER_MISSING, FILTER_FAILED, FILTER_TOO_SLOW } FilterStatus;

/* Looks for `arguments[0]` on the PATH, and adds what it prints to `output`. However this call
 * ends, the program does not outlive it for longer than the output's arena. */
FilterStatus subprocess_filter(char *const arguments[], const char *input, double seconds,
                               Text *output);

#endif
