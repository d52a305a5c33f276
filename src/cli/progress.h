/* A line on the terminal that says what a long check is doing. */
#ifndef TROTH_CLI_PROGRESS_H
#define TROTH_CLI_PROGRESS_H

/* Does nothing unless standard error is a terminal. */
void progress_start(void);
void progress_stop(void);

/* The line appears once the same activity has lasted a second. The strings are not copied. */
void progress_begin(const char *activity, const char *subject);

/* Removes the line until the next activity, so that other output does not meet it. */
void progress_end(void);

#endif
